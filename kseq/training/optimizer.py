"""The default optimizer."""

from collections.abc import Collection
from typing import Any

import keras
from keras import ops

from kseq.model.backend import Tensor
from kseq.training.keras_internals import momentum_of, variable_key

LEARNING_RATE = 5e-3
_MOMENTUM = 0.9
_MATRIX_RATE = 0.22  # the size of a matrix's update, relative to Adam's
# x -> ax + bx^3 + cx^5, four times over, takes every x from 0.001 to 1 to between 0.4 and 1.9.
_QUINTICS = (
    (8.287, -23.596, 17.300),
    (4.107, -2.948, 0.545),
    (3.949, -2.909, 0.552),
    (3.318, -2.488, 0.510),
)


@keras.saving.register_keras_serializable("kseq")
class ScheduledMuon(keras.optimizers.AdamW):
    """Muon for the layers' matrices, and AdamW for token tables and vectors.

    Muon moves a matrix equally far along all of its gradient's directions, which teaches these
    models far more for each example than AdamW alone. Keras's own `Muon` has no hook for the
    cheaper iteration below. `Seq2Seq.fit` moves the rate under the peak given here.
    """

    _table_keys: Collection[Any] = ()

    def set_token_tables(self, tables: list[Any]) -> None:
        self._table_keys = frozenset(variable_key(self, table) for table in tables)

    def update_step(self, gradient: Tensor, variable: Any, learning_rate: Tensor) -> None:
        if len(variable.shape) != 2 or variable_key(self, variable) in self._table_keys:
            super().update_step(gradient, variable, learning_rate)
            return
        momentum = momentum_of(self, variable)
        moved = _MOMENTUM * momentum.value + gradient
        self.assign(momentum, moved)
        size = learning_rate * _MATRIX_RATE * max(variable.shape) ** 0.5
        self.assign_sub(variable, size * orthogonalize(gradient + _MOMENTUM * moved))


def default_optimizer(
    learning_rate: float = LEARNING_RATE, weight_decay: float = 0.01
) -> ScheduledMuon:
    return ScheduledMuon(learning_rate, weight_decay, beta_2=0.98, global_clipnorm=1.0)


def orthogonalize(matrix: Tensor) -> Tensor:
    """The matrix with its singular values moved close to 1, by Newton-Schulz iteration."""
    if matrix.shape[0] > matrix.shape[1]:
        return ops.transpose(orthogonalize(ops.transpose(matrix)))
    matrix /= ops.sqrt(ops.sum(matrix * matrix)) + 1e-7
    # The steps work on the small square Gram matrix, and touch the wide one only once.
    gram, product = matrix @ ops.transpose(matrix), None
    for a, b, c in _QUINTICS:
        step = a * ops.eye(matrix.shape[0]) + b * gram + c * (gram @ gram)
        product = step if product is None else step @ product
        gram = step @ gram @ step
    return product @ matrix
