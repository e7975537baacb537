"""Graphs that several signatures call, so that a runtime packs their weights only once.

TensorFlow's converter inlines every function. So a subroutine is converted as a signature of its
own, and each call as a stand-in op that `link` then turns into a real one.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
import tensorflow as tf
from ai_edge_litert import schema_py_generated as schema
from flatbuffers import flexbuffers

from kseq.core.errors import KseqError
from kseq.export.common import trace
from kseq.export.tflite.flatbuffer_edits import add_fill, add_tensor, kind_of, separate_outputs
from kseq.model.backend import Tensors

_Op = schema.BuiltinOperator
_PREFIX = "subroutine_"
_STAND_IN = b"PyFuncStateless"


class Subroutines:
    def __init__(self) -> None:
        self.signatures: dict[str, Any] = {}

    def call(
        self,
        name: str,
        function: Callable[..., Tensors],
        inputs: Tensors,
        wanted: tf.Tensor | None = None,
    ) -> Tensors:
        """`function(**inputs)`, or zeros unless it is `wanted`. One name stands for one graph."""
        name = _PREFIX + name
        if name not in self.signatures:
            specs = {key: tf.TensorSpec.from_tensor(tensor) for key, tensor in inputs.items()}
            with tf.init_scope():
                self.signatures[name] = trace(function, **specs)
        outputs = dict(sorted(self.signatures[name].structured_outputs.items()))
        results = tf.raw_ops.PyFuncStateless(  # the converter keeps it as a custom op
            input=[True if wanted is None else wanted, *(inputs[key] for key in sorted(inputs))],
            token=name,
            Tout=[tensor.dtype for tensor in outputs.values()],
        )
        return {
            key: tf.reshape(result, outputs[key].shape)
            for key, result in zip(outputs, results, strict=True)
        }


def link(model: Any) -> None:
    """Make each stand-in an IF, which is as near as TFLite comes to a call."""
    if foreign := {code.customCode for code in model.operatorCodes} - {None, _STAND_IN}:
        names = b", ".join(sorted(foreign)).decode()
        raise KseqError(f"The model uses ops that TensorFlow Lite does not have: {names}.")
    branches: dict[str, tuple[int, int]] = {}
    for signature in list(model.signatureDefs):
        if (name := signature.signatureKey.decode()).startswith(_PREFIX):
            model.signatureDefs.remove(signature)
            callee = model.subgraphs[signature.subgraphIndex]
            callee.inputs, callee.outputs = _by_name(signature.inputs), _by_name(signature.outputs)
            separate_outputs(model, callee)
            branches[name] = signature.subgraphIndex, len(model.subgraphs)
            model.subgraphs.append(_zeros_like(model, callee))

    for graph in model.subgraphs:
        for call in graph.operators or []:
            if kind_of(model, call) != _Op.CUSTOM:
                continue
            then, otherwise = branches[flexbuffers.Loads(call.customOptions.tobytes())["token"]]
            callee = model.subgraphs[then]
            for ours, theirs in zip(call.outputs, callee.outputs, strict=True):
                result = graph.tensors[ours]
                result.shape, result.shapeSignature = callee.tensors[theirs].shape, None
            call.builtinOptionsType = schema.BuiltinOptions.IfOptions
            call.builtinOptions, call.customOptions = schema.IfOptionsT(then, otherwise), None
    for code in model.operatorCodes:
        if code.builtinCode == _Op.CUSTOM:
            code.builtinCode = code.deprecatedBuiltinCode = _Op.IF
            code.customCode = None


def _zeros_like(model: Any, graph: Any) -> Any:
    """A graph with the same inputs and outputs, which are int32 or float32."""
    blank = schema.SubGraphT(tensors=[], operators=[])
    blank.inputs, blank.outputs = (
        [add_tensor(blank, graph.tensors[port].shape, graph.tensors[port].type) for port in side]
        for side in (graph.inputs, graph.outputs)
    )
    for port in blank.outputs:
        add_fill(model, blank, port, np.zeros(1, np.int32))
    return blank


def _by_name(ports: list[Any]) -> list[int]:
    return [port.tensorIndex for port in sorted(ports, key=lambda port: port.name)]
