"""How far a call to `fit` has come, and the base of the callbacks that need to know."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field

import keras
import numpy as np

ENDLESS = 10**9  # epochs

Weights = list[np.ndarray]


@dataclass
class Position:
    """What a checkpoint holds beside the model's and the optimizer's variables."""

    step: int = 0
    seconds: float = 0.0
    history: list[dict[str, float]] = field(default_factory=list)  # a row for each validation
    best_bleu: float = -1.0  # of the model that is kept; for transduction, its exact match
    recent: list[Weights] = field(default_factory=list)  # at the last validations, to average


@dataclass
class Progress:
    """`fit` makes one for each call, and attaches it to its callbacks."""

    epochs: range  # those that `fit` was asked for
    batch_tokens: float | None
    position: Position = field(default_factory=Position)
    epoch_steps: int | None = None  # None for data of unknown length
    last_step: float = math.inf
    last_second: float = math.inf
    validation_steps: float = math.inf  # a longer epoch is also ended this often
    stop_checks: list[Callable[[], bool]] = field(default_factory=list)  # for a resumed run
    failed: bool = False  # the loss stopped being finite

    def count_in_epochs_of(self, steps: int) -> None:
        self.epoch_steps, self.position.step = steps, self.epochs.start * steps
        if self.epochs.stop < ENDLESS:
            self.last_step = max(self.epochs.stop * steps, 1)

    @property
    def share(self) -> float:
        """From 0 to 1, by steps or by time, whichever is further along."""
        steps, seconds = self.position.step, self.position.seconds
        return min(max(steps / self.last_step, seconds / self.last_second), 1.0)

    @property
    def validation_is_due(self) -> bool:
        within = self.position.step % (self.epoch_steps or math.inf)
        return self.share >= 1 or within % self.validation_steps == 0


class RunCallback(keras.callbacks.Callback):
    """Callbacks run in the order of their `stage`; any other callback's is 3."""

    stage = 3
    progress: Progress

    def attach(self, progress: Progress) -> None:
        """Called before `fit` reads any data. The model is set."""
        self.progress = progress

    def close(self) -> None:
        """Called when `fit` ends, even by an exception."""
