"""Values that follow a run's progress from 0 to 1: the learning rate and the teacher's chance."""

import math
import time
from typing import Any

from kseq.core.errors import KseqError
from kseq.model.config import ModelConfig
from kseq.training.progress import RunCallback

_WARM_UP = 0.05
_HOLD = 0.3  # the share of the run after which the rate falls, in a straight line


def rate_share(progress: float) -> float:
    """The share of the peak learning rate."""
    return max(min(progress / _WARM_UP, 1.0, (1 - progress) / (1 - _HOLD)), 0.01)


def teacher_chance(config: ModelConfig, progress: float) -> float:
    """The chance of feeding the reference token. It falls from 1 to `final_teacher_chance`."""
    final = config.final_teacher_chance
    if config.scheduled_sampling == "exponential":
        return final**progress
    if config.scheduled_sampling == "inverse_sigmoid":
        progress = 0.5 + math.tanh(5 * (progress - 0.5)) / (2 * math.tanh(2.5))
    return 1 - (1 - final) * progress


class Schedules(RunCallback):
    """Counts steps and seconds, sets both values before each batch, and ends epochs and the run."""

    stage = 1

    def __init__(self, sets_rate: bool) -> None:
        super().__init__()
        self._sets_rate = sets_rate
        self._peak: float | None = None
        self._clock: float | None = None  # starts after the first step, which traces the graph

    def on_train_begin(self, logs: Any = None) -> None:
        is_needed = self._sets_rate or self.model.config.scheduled_sampling != "none"
        if self.progress.epoch_steps is None and self.params["steps"]:  # arrays, or a PyDataset
            self.progress.count_in_epochs_of(self.params["steps"])
        if is_needed and self.progress.last_step == self.progress.last_second == math.inf:
            raise KseqError("The schedule needs the length of an epoch: pass steps_per_epoch.")
        if self._sets_rate:
            self._peak = float(self.model.optimizer.learning_rate.numpy())

    def on_epoch_begin(self, epoch: int, logs: Any = None) -> None:
        self._first_step, self._ended_early = self.progress.position.step, False

    def on_train_batch_begin(self, batch: int, logs: Any = None) -> None:
        share = self.progress.share
        if self._peak is not None:
            self.model.optimizer.learning_rate = self._peak * rate_share(share)
        if self.model.config.scheduled_sampling != "none":
            chance = self.model.network.decoder_layer.teacher_chance
            chance.assign(teacher_chance(self.model.config, share))

    def on_train_batch_end(self, batch: int, logs: Any = None) -> None:
        progress, now = self.progress, time.monotonic()
        progress.position.step = self._first_step + batch + 1
        progress.position.seconds += now - (self._clock or now)
        self._clock = now
        self.close()
        if progress.validation_is_due and not self.model.stop_training:
            # Stopping is the one way to end an epoch early, as a resumed one must be.
            self._ended_early = progress.share < 1 and batch + 1 != progress.epoch_steps
            self.model.stop_training = self._ended_early or progress.share >= 1

    def on_epoch_end(self, epoch: int, logs: Any = None) -> None:
        if self._ended_early and not self.progress.failed:
            self.model.stop_training = False

    def close(self) -> None:
        """Between steps the optimizer holds the peak, for a saved model or the next `fit`."""
        if self._peak is not None:
            self.model.optimizer.learning_rate = self._peak
