"""Keras callbacks."""

import logging
import math
from collections.abc import Iterable
from typing import Any

import keras
import numpy as np

from kseq.evaluation.scores import evaluate, sides


class ValidationBleu(keras.callbacks.Callback):
    """Adds `val_bleu` to the logs after each epoch. `options` are those of `kseq.evaluate`.

    stop = keras.callbacks.EarlyStopping("val_bleu", mode="max", restore_best_weights=True)
    model.fit(model.dataset(train), epochs=30, callbacks=[ValidationBleu(valid), stop])
    """

    adds_logs = True

    def __init__(self, pairs: Iterable[tuple[str, str]], **options: Any) -> None:
        super().__init__()
        self._pairs, self._options = list(pairs), options
        sides(self._pairs)  # refuses an empty list now, and not after the first epoch

    def on_train_begin(self, logs: Any = None) -> None:
        evaluate(self.model, [("", "")], **self._options)  # a wrong option fails now, not later

    def on_epoch_end(self, epoch: int, logs: Any = None) -> None:
        logs["val_bleu"] = evaluate(self.model, self._pairs, **self._options).bleu


class NanGuard(keras.callbacks.Callback):
    """Stops at a loss that is not finite, and goes back to the last state that gave a good one."""

    _INTERVAL = 100  # batches between copies of the state

    def on_train_begin(self, logs: Any = None) -> None:
        self.tripped = False
        self._good = self._untried = self._copy()

    def on_train_batch_end(self, batch: int, logs: Any = None) -> None:
        if not math.isfinite(logs["loss"]):
            self._go_back()
            return
        # A batch's loss comes before its update, so it vouches for the copy made before it.
        self._good = self._untried
        if batch % self._INTERVAL == 0:
            self._untried = self._copy()

    def on_train_end(self, logs: Any = None) -> None:
        if not all(np.isfinite(weights).all() for weights in self.model.get_weights()):
            self._go_back()

    def _copy(self) -> list[tuple[Any, np.ndarray]]:
        return [(variable, variable.numpy()) for variable in training_state(self.model)]

    def _go_back(self) -> None:
        for variable, value in self._good:
            variable.assign(value)
        self.tripped = self.model.stop_training = True
        logging.getLogger("kseq").warning("The loss is not finite: kept the last good weights.")


def training_state(model: keras.Model) -> list[Any]:
    """All that the next step depends on: weights, dropout's seeds and the optimizer's moments."""
    measured = set(map(id, model.metrics_variables))
    own = [variable for variable in model.variables if id(variable) not in measured]
    return own + model.optimizer.variables
