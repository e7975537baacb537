"""Recurrent cells with fused gates and the input projection kept apart from the recurrence.

Keras's own RNN layers pick cuDNN kernels when they see a GPU, and such a graph runs on no CPU.
"""

from typing import Any, ClassVar

import keras
from keras import ops

from kseq.model.unroll import State, Tensor, unroll


class Cell(keras.layers.Layer):
    """One recurrent layer. Its state is a list whose first tensor is also its output."""

    gates: ClassVar[int] = 1
    state_names: ClassVar[tuple[str, ...]] = ("h",)

    def __init__(self, input_width: int, width: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.width = width
        fused = self.gates * width
        self.kernel = self.add_weight((input_width, fused), "glorot_uniform", name="kernel")
        self.recurrent_kernel = self.add_weight((width, fused), "orthogonal", name="recurrent")
        self.bias = self.add_weight((fused,), "zeros", name="bias")
        self.built = True

    def step(self, inputs: Tensor, state: State) -> State:
        """Advance once: [..., I] and [..., H] give [..., H]."""
        return self.update(self.project(inputs), state)

    def project(self, inputs: Tensor) -> Tensor:
        return ops.matmul(inputs, self.kernel) + self.bias

    def zero_state(self, batch: Tensor) -> State:
        return [ops.zeros((batch, self.width), self.compute_dtype) for _ in self.state_names]

    def update(self, projected: Tensor, state: State) -> State:
        return [ops.tanh(projected + ops.matmul(state[0], self.recurrent_kernel))]


class GRUCell(Cell):
    gates = 3

    def update(self, projected: Tensor, state: State) -> State:
        (h,) = state
        recurrent = ops.matmul(h, self.recurrent_kernel)
        input_update, input_reset, input_new = ops.split(projected, 3, axis=-1)
        state_update, state_reset, state_new = ops.split(recurrent, 3, axis=-1)
        new = ops.tanh(input_new + ops.sigmoid(input_reset + state_reset) * state_new)
        return [new + ops.sigmoid(input_update + state_update) * (h - new)]


class LSTMCell(Cell):
    gates = 4
    state_names = ("h", "c")

    def __init__(self, input_width: int, width: int, **kwargs: Any) -> None:
        super().__init__(input_width, width, **kwargs)
        self.bias.assign(ops.repeat(ops.array([0.0, 1.0, 0.0, 0.0]), width))  # forget slowly

    def update(self, projected: Tensor, state: State) -> State:
        h, c = state
        gates = projected + ops.matmul(h, self.recurrent_kernel)
        write, keep, read, new = ops.split(gates, 4, axis=-1)
        c = ops.sigmoid(keep) * c + ops.sigmoid(write) * ops.tanh(new)
        return [ops.sigmoid(read) * ops.tanh(c), c]


CELLS: dict[str, type[Cell]] = {"rnn": Cell, "gru": GRUCell, "lstm": LSTMCell}


def run_cells(
    cells: list[Cell], inputs: list[Tensor], state: State, training: bool, steps: Tensor = None
) -> State:
    """Advance like cells in one loop, each through its own inputs [B, T, I].

    `state` is the cells' states end to end, and so is the result, at every position: [B, T, H].
    """
    size = len(cells[0].state_names)

    def step(projected: Tensor, state: State) -> State:
        parts = ops.split(projected, len(cells), axis=-1)
        return [
            tensor
            for index, cell in enumerate(cells)
            for tensor in cell.update(parts[index], state[index * size : (index + 1) * size])
        ]

    # One large product before the loop is faster than T small ones in it.
    projected = [cell.project(each) for cell, each in zip(cells, inputs, strict=True)]
    return unroll(step, ops.concatenate(projected, axis=-1), state, training, steps)
