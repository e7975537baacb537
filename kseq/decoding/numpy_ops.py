"""The TensorFlow functions that the searches use, in NumPy, under the same names."""

from collections.abc import Callable, Sequence
from types import SimpleNamespace
from typing import Any, NamedTuple

import keras
import numpy as np

int32, float32 = np.int32, np.float32
equal, not_equal, maximum, minimum = np.equal, np.not_equal, np.maximum, np.minimum
reduce_all, reduce_any, reduce_max, reduce_sum = np.all, np.any, np.max, np.sum
expand_dims, reshape, squeeze, tile, where = (
    np.expand_dims,
    np.reshape,
    np.squeeze,
    np.tile,
    np.where,
)
constant, pad, shape, size, zeros, zeros_like = (
    np.array,
    np.pad,
    np.shape,
    np.size,
    np.zeros,
    np.zeros_like,
)
cast, clip_by_value, concat, range = np.asarray, np.clip, np.concatenate, np.arange


def argmax(values: np.ndarray, axis: int, output_type: Any) -> np.ndarray:
    return values.argmax(axis).astype(output_type)


def cumsum(values: np.ndarray, axis: int, exclusive: bool = False) -> np.ndarray:
    return values.cumsum(axis) - values * exclusive


def gather(values: Any, indices: Any, axis: int = 0, batch_dims: int = 0) -> np.ndarray:
    if not batch_dims:
        return np.take(values, indices, axis)
    return values[(*np.indices(indices.shape, sparse=True)[:batch_dims], indices)]


def slice(values: np.ndarray, begin: Sequence[int], sizes: Sequence[int]) -> np.ndarray:
    spans = zip(begin, sizes, strict=True)
    return values[tuple(np.s_[start : None if n < 0 else start + n] for start, n in spans)]


def while_loop(condition: Callable[..., Any], body: Callable[..., Any], values: Any) -> Any:
    while condition(*values):
        values = body(*values)
    return values


class _Top(NamedTuple):
    values: np.ndarray
    indices: np.ndarray


def _top_k(values: np.ndarray, count: int) -> _Top:
    indices = np.argsort(-values, kind="stable")[..., :count]  # ties go to the lower index
    return _Top(np.take_along_axis(values, indices, -1), indices)


def _log_softmax(logits: np.ndarray) -> np.ndarray:
    shifted = logits - logits.max(-1, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(-1, keepdims=True))


def _softmax(logits: np.ndarray) -> np.ndarray:
    powers = np.exp(logits - logits.max(-1, keepdims=True))
    return powers / powers.sum(-1, keepdims=True)


def _uniform(shape: Sequence[int], seed: Sequence[int], minval: float) -> np.ndarray:
    return np.random.default_rng([int(part) for part in seed]).uniform(minval, 1, shape)


math = SimpleNamespace(log=np.log, top_k=_top_k)
nest = SimpleNamespace(map_structure=keras.tree.map_structure)
nn = SimpleNamespace(log_softmax=_log_softmax, softmax=_softmax)
random = SimpleNamespace(stateless_uniform=_uniform)
