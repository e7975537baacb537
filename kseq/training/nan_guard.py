"""Surviving a loss that is not finite."""

import logging
import math
from typing import Any

import numpy as np

from kseq.training.progress import RunCallback
from kseq.training.state import is_finite, training_state

_INTERVAL = 100  # batches between copies of the state


class NanGuard(RunCallback):
    """Stops at such a loss, and goes back to the last state that gave a good one."""

    stage = 0

    def on_train_begin(self, logs: Any = None) -> None:
        self._good = self._untried = self._copy()

    def on_train_batch_end(self, batch: int, logs: Any = None) -> None:
        if not math.isfinite(logs["loss"]):
            self._go_back()
            return
        # A batch's loss comes before its update, so it vouches for the copy made before it.
        self._good = self._untried
        if batch % _INTERVAL == 0:
            self._untried = self._copy()

    def on_epoch_end(self, epoch: int, logs: Any = None) -> None:
        if not is_finite(self.model):
            self._go_back()

    def _copy(self) -> list[np.ndarray]:
        return [np.array(variable.numpy()) for variable in training_state(self.model)]

    def _go_back(self) -> None:
        for variable, value in zip(training_state(self.model), self._good, strict=True):
            variable.assign(value)
        self.progress.failed = self.model.stop_training = True
        logging.getLogger("kseq").warning("The loss is not finite: kept the last good weights.")
