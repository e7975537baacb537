"""Values that follow a run's progress from 0 to 1: the learning rate and the teacher's chance."""

import math
from collections.abc import Callable
from typing import Any

import keras

from kseq.errors import KseqError
from kseq.model.config import ModelConfig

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


class Schedules(keras.callbacks.Callback):
    """Sets both values before each batch. By default, progress is the share of `fit`'s steps."""

    def __init__(self, sets_rate: bool, progress: Callable[[], float] | None = None) -> None:
        super().__init__()
        self._sets_rate, self._progress = sets_rate, progress
        self._peak: float | None = None
        self.steps: int | None = None  # for a dataset that does not know its own length

    def on_train_begin(self, logs: Any = None) -> None:
        if self._sets_rate:
            self._peak = float(self.model.optimizer.learning_rate.numpy())

    def on_epoch_begin(self, epoch: int, logs: Any = None) -> None:
        self._epoch = epoch

    def on_train_batch_begin(self, batch: int, logs: Any = None) -> None:
        if self._peak is not None:
            self.model.optimizer.learning_rate = self._peak * rate_share(self._share_done(batch))
        if self.model.config.scheduled_sampling != "none":
            chance = self.model._decoding.graphs.writer.teacher_chance
            chance.assign(teacher_chance(self.model.config, self._share_done(batch)))

    def on_train_batch_end(self, batch: int, logs: Any = None) -> None:
        self.restore()

    def restore(self) -> None:
        """Between steps the optimizer holds the peak, for a saved model or the next `fit`."""
        if self._peak is not None:
            self.model.optimizer.learning_rate = self._peak

    def _share_done(self, batch: int) -> float:
        if self._progress is not None:
            return min(self._progress(), 1.0)
        steps = self.params["steps"] or self.steps
        if steps is None:
            raise KseqError("The schedule needs the length of an epoch: pass steps_per_epoch.")
        return (self._epoch + (batch + 0.5) / steps) / self.params["epochs"]
