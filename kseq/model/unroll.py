"""Running a step function along the time axis."""

from collections.abc import Callable
from typing import Any

from keras import ops

from kseq.model.backend import BACKEND, TENSORFLOW, Tensor, gather

State = list[Tensor]
Step = Callable[[Tensor, State], State]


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
    positions = ops.reshape(ops.arange(length, dtype="int32"), (-1, 1, 1))
    history = [ops.zeros((length, *ops.shape(tensor)), tensor.dtype) for tensor in state]

    def advance(index: Tensor, state: State, history: State) -> tuple[Tensor, State, State]:
        state = step(gather(inputs, index, axis=1), state)
        slot = ops.cast(positions == index, state[0].dtype)
        history = [old + slot * new for old, new in zip(history, state, strict=True)]
        return index + 1, state, history

    end = length if steps is None else steps
    return ops.while_loop(lambda index, *_: index < end, advance, (0, state, history))[2]
