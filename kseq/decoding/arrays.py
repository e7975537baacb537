"""`xp`, the array library that the searches are written in.

Under TensorFlow it is TensorFlow itself, so that a search becomes a graph and can be exported.
Under JAX and PyTorch the same code runs step by step in NumPy, around a compiled network.
"""

from collections.abc import Callable
from typing import Any

import keras

from kseq.model.backend import BACKEND, TENSORFLOW, to_numpy
from kseq.model.network import Network

if TENSORFLOW:
    import tensorflow as xp
else:
    from kseq.decoding import numpy_ops as xp

__all__ = ["as_graph", "on_arrays", "xp"]

Function = Callable[..., Any]


def on_arrays(network: Network, function: Function) -> Function:
    """Make a function of the network's tensors take and give the arrays of `xp`."""
    if TENSORFLOW:
        return function
    call = _jitted(network, function) if BACKEND == "jax" else _without_gradients(function)

    def converted(*arrays: Any) -> Any:
        tensors = keras.tree.map_structure(keras.ops.convert_to_tensor, arrays)
        return keras.tree.map_structure(to_numpy, call(*tensors))

    return converted


def as_graph(function: Function, example: tuple[Any, ...]) -> Function:
    """Trace a function of `xp` arrays once, for NumPy arguments of any shape like `example`."""
    if not TENSORFLOW:
        return function
    signature = xp.nest.map_structure(
        lambda array: xp.TensorSpec([None] * array.ndim, array.dtype), example
    )
    graph = xp.function(
        lambda *tensors: function(*tensors), input_signature=signature, autograph=False
    )
    return lambda *arrays: xp.nest.map_structure(to_numpy, graph(*arrays))


def _jitted(network: Network, function: Function) -> Function:
    import jax

    @jax.jit  # the weights are arguments, as they change while a model trains
    def stateless(values: list[Any], *tensors: Any) -> Any:
        with keras.StatelessScope(list(zip(network.weights, values, strict=True))):
            return function(*tensors)

    weights = network.weights
    return lambda *tensors: stateless([weight.value for weight in weights], *tensors)


def _without_gradients(function: Function) -> Function:
    import torch

    return torch.no_grad()(function)
