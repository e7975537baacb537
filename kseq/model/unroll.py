"""Running a step function along the time axis."""

from collections.abc import Callable
from typing import Any

from keras import ops

from kseq.model.backend import BACKEND, TENSORFLOW, Tensor, gather

State = list[Tensor]
Step = Callable[[Tensor, State], State]

_LONG = 32  # positions


def unroll(
    step: Step,
    inputs: Tensor,
    state: State,
    training: bool,
    steps: Tensor | None = None,
) -> State:
    """Return every state tensor at every position: [B, T, I] and [B, H] give [B, T, H].

    Positions from `steps` on are padding, and what is returned for them is arbitrary.
    """
    if training or inputs.shape[1] is None or not TENSORFLOW:
        by_time = ops.swapaxes(inputs, 0, 1)  # [T, B, I]
        _, history = ops.scan(lambda state, x: (step(x, state),) * 2, state, by_time)
    else:
        history = _unroll_into_buffers(step, inputs, state, steps)
    return [ops.swapaxes(tensor, 0, 1) for tensor in history]


def unroll_drawing(layer: Any, step: Step, inputs: Tensor, state: State, training: bool) -> State:
    """`unroll`, for a step in which `layer` may draw random numbers."""
    if not (training and BACKEND == "jax"):
        return unroll(step, inputs, state, training)
    # Under JAX a loop's body may change no variable, so the seeds go round as state.
    seeds = [each for each in layer.non_trainable_variables if each.name == "seed_generator_state"]
    count = len(state)

    def seeded_step(token: Tensor, carried: State) -> State:
        for seed, value in zip(seeds, carried[count:], strict=True):
            seed.assign(value)
        return [*step(token, carried[:count]), *(seed.value for seed in seeds)]

    history = unroll(seeded_step, inputs, [*state, *(seed.value for seed in seeds)], training)
    for seed, values in zip(seeds, history[count:], strict=True):
        seed.assign(values[:, -1])
    return history[:count]


def _unroll_into_buffers(step: Step, inputs: Tensor, state: State, steps: Tensor | None) -> State:
    """Unlike `scan`, this keeps static shapes static and skips the padding of a fixed buffer."""
    length = inputs.shape[1]
    # Each round rewrites the whole buffer, so a long one is filled two steps at a time.
    stride = 2 if length >= _LONG and length % 2 == 0 else 1
    starts = ops.reshape(ops.arange(0, length, stride, dtype="int32"), (-1, 1, 1))
    shapes = [ops.shape(tensor) for tensor in state]  # each (B, H)
    history = [
        ops.zeros((length // stride, stride * batch, width), tensor.dtype)
        for tensor, (batch, width) in zip(state, shapes, strict=True)
    ]

    def advance(index: Tensor, state: State, history: State) -> tuple[Tensor, State, State]:
        states = []
        for offset in range(stride):
            states.append(state := step(gather(inputs, index + offset, axis=1), state))
        slot = ops.cast(starts == index, state[0].dtype)
        parts = zip(history, *states, strict=True)
        return index + stride, state, [old + slot * ops.concatenate(new) for old, *new in parts]

    end = length if steps is None else steps
    history = ops.while_loop(lambda index, *_: index < end, advance, (0, state, history))[2]
    return [ops.reshape(one, (length, *shape)) for one, shape in zip(history, shapes, strict=True)]
