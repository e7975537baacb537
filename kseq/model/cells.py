"""Recurrent cells with fused gates and the input projection kept apart from the recurrence.

Keras's own RNN layers pick cuDNN kernels when they see a GPU, and such a graph runs on no CPU.
"""

from typing import Any, ClassVar

import keras
from keras import ops

from kseq.model.backend import Tensor
from kseq.model.unroll import State, unroll


class Cell(keras.layers.Layer):
    """One recurrent layer. Its state is a list whose first tensor gives its output."""

    gates: ClassVar[int] = 1
    state_names: ClassVar[tuple[str, ...]] = ("h",)
    mixes_state: ClassVar[bool] = True  # through a recurrent matrix

    def __init__(self, input_width: int, width: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.width = width
        fused = self.gates * width
        self.kernel = self.add_weight((input_width, fused), "glorot_uniform", name="kernel")
        if self.mixes_state:
            self.recurrent_kernel = self.add_weight((width, fused), "orthogonal", name="recurrent")
        self.bias = self.add_weight((fused,), "zeros", name="bias")
        self.built = True

    def step(self, inputs: Tensor, state: State) -> State:
        """Advance once: [..., I] and [..., H] give [..., H]."""
        return self.update(self.project(inputs), self.mix(state[0]), state)

    def project(self, inputs: Tensor) -> Tensor:
        return ops.matmul(inputs, self.kernel) + self.bias

    def mix(self, hidden: Tensor) -> Tensor:
        return ops.matmul(hidden, self.recurrent_kernel) if self.mixes_state else hidden

    @staticmethod
    def update(projected: Tensor, mixed: Tensor, state: State) -> State:
        """The part of a step that has no weights, and so can serve two directions at once."""
        return [ops.tanh(projected + mixed)]

    @staticmethod
    def output(hidden: Tensor) -> Tensor:
        return hidden


class GRUCell(Cell):
    gates = 3

    @staticmethod
    def update(projected: Tensor, mixed: Tensor, state: State) -> State:
        input_update, input_reset, input_new = ops.split(projected, 3, axis=-1)
        state_update, state_reset, state_new = ops.split(mixed, 3, axis=-1)
        new = ops.tanh(input_new + ops.sigmoid(input_reset + state_reset) * state_new)
        return [new + ops.sigmoid(input_update + state_update) * (state[0] - new)]


class LSTMCell(Cell):
    gates = 4
    state_names = ("h", "c")

    def __init__(self, input_width: int, width: int, **kwargs: Any) -> None:
        super().__init__(input_width, width, **kwargs)
        self.bias.assign(ops.repeat(ops.array([0.0, 1.0, 0.0, 0.0]), width))  # forget slowly

    @staticmethod
    def update(projected: Tensor, mixed: Tensor, state: State) -> State:
        write, keep, read, new = ops.split(projected + mixed, 4, axis=-1)
        c = ops.sigmoid(keep) * state[1] + ops.sigmoid(write) * ops.tanh(new)
        return [ops.sigmoid(read) * ops.tanh(c), c]


class SSRUCell(Cell):
    """The simpler simple recurrent unit (Kim et al. 2019): a gated running mean of its inputs."""

    gates = 2
    mixes_state = False

    @staticmethod
    def update(projected: Tensor, mixed: Tensor, state: State) -> State:
        keep, new = ops.split(projected, 2, axis=-1)
        return [new + ops.sigmoid(keep) * (state[0] - new)]

    @staticmethod
    def output(hidden: Tensor) -> Tensor:
        return ops.relu(hidden)


CELLS: dict[str, type[Cell]] = {"rnn": Cell, "gru": GRUCell, "lstm": LSTMCell, "ssru": SSRUCell}


def run_cells(
    cells: list[Cell], inputs: list[Tensor], state: State, training: bool, steps: Tensor = None
) -> State:
    """Advance C like cells in one loop, each through its own inputs [B, T, I].

    The cells are stacked along the batch: states are [C * B, H], and results [C * B, T, H].
    """

    def step(projected: Tensor, state: State) -> State:
        hidden = ops.split(state[0], len(cells), axis=0)
        mixed = ops.concatenate([cell.mix(h) for cell, h in zip(cells, hidden, strict=True)], 0)
        return cells[0].update(projected, mixed, state)

    # One large product before the loop is faster than T small ones in it.
    projected = [cell.project(each) for cell, each in zip(cells, inputs, strict=True)]
    return unroll(step, ops.concatenate(projected, axis=0), state, training, steps)
