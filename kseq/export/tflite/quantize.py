"""Shrinking the weights of a converted float32 model, in its flatbuffer.

The converter's own quantizer stores a tied embedding twice, repeats every scale in every
signature, and in float16 also rounds the tokenizer's scores and the search's constants.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from ai_edge_litert import schema_py_generated as schema

from kseq.export.tflite.flatbuffer import PackedOnce
from kseq.export.tflite.flatbuffer_edits import add_buffer, add_tensor, kind_of, opcode

_Op, _Type = schema.BuiltinOperator, schema.TensorType
# The versions that take integer weights with a scale a row: runtime 2.18 or later.
_VERSIONS = {_Op.FULLY_CONNECTED: 12, _Op.EMBEDDING_LOOKUP: 4, _Op.GATHER: 7}
_INT4_RANGES = np.linspace(0.5, 1, 11, dtype=np.float32)  # shares of a row's peak


class _Use(NamedTuple):
    """An operator's input that is a layer's kernel or a token table."""

    graph: Any
    operator: Any
    port: int

    def read_from(self, tensor: int) -> None:
        self.operator.inputs = list(self.operator.inputs)
        self.operator.inputs[self.port] = tensor


def integer_rows(weights: np.ndarray, bits: int) -> tuple[np.ndarray, np.ndarray]:
    """A matrix as integers of 8 or 4 bits, held in int8, and the scale of each row."""
    peaks = np.maximum(np.abs(weights).max(axis=1, keepdims=True), 1e-10)
    if _stored_type(weights.shape, bits) == _Type.INT8:
        return np.round(weights / (peaks / 127)).astype(np.int8), peaks[:, 0] / 127

    def rounded(scales: np.ndarray) -> np.ndarray:
        return np.clip(np.round(weights / scales), -8, 7)

    # Sixteen levels are so few that it pays to clip a row's outliers.
    trials = [peaks * share / 7 for share in _INT4_RANGES]
    errors = [np.square(rounded(scales) * scales - weights).sum(axis=1) for scales in trials]
    scales = peaks * _INT4_RANGES[np.argmin(errors, axis=0), None] / 7
    return rounded(scales).astype(np.int8), scales[:, 0]


def to_integers(model: Any, tables: list[np.ndarray], bits: int) -> None:
    """Dynamic-range quantization: integer weights with a scale a row, float activations."""
    for weights, uses in _weights(model, tables):
        rows, scales = integer_rows(weights, bits)
        buffer = add_buffer(model, rows)
        quantization = _quantization(scales)
        for use in uses:
            use.read_from(add_tensor(use.graph, weights.shape, _Type.INT8, buffer, quantization))
            operator, kind = use.operator, kind_of(model, use.operator)
            if kind == _Op.GATHER:  # this op reads the same integer table and gives floats
                kind, operator.inputs = _Op.EMBEDDING_LOOKUP, operator.inputs[::-1]
                operator.builtinOptionsType, operator.builtinOptions = 0, None
            else:
                operator.builtinOptions.asymmetricQuantizeInputs = True
            operator.opcodeIndex = _integer_opcode(model, kind)
    unscaled = _quantization(np.ones(1))
    for graph in model.subgraphs:
        _multiply_in_integers(model, graph, unscaled)
    _pack_nibbles(model, bits)


def _pack_nibbles(model: Any, bits: int) -> None:
    """Every int8 tensor holds rows of weights: those of 4 bits go two to a byte."""
    packed: dict[int, int] = {}
    for graph in model.subgraphs:
        for tensor in graph.tensors:
            if tensor.type != _Type.INT8 or _stored_type(tensor.shape, bits) == _Type.INT8:
                continue
            tensor.type = _Type.INT4
            if tensor.buffer and tensor.buffer not in packed:
                values = model.buffers[tensor.buffer].data
                packed[tensor.buffer] = add_buffer(model, values[::2] & 15 | values[1::2] << 4)
            tensor.buffer = packed.get(tensor.buffer, 0)
        for operator in graph.operators:
            is_gather = kind_of(model, operator) == _Op.GATHER
            if is_gather and graph.tensors[operator.inputs[0]].type == _Type.INT4:
                operator.opcodeIndex = _integer_opcode(model, _Op.GATHER)


def _stored_type(shape: Sequence[int], bits: int) -> int:
    """Runtimes need each row of an int4 matrix to be whole bytes."""
    return _Type.INT4 if bits == 4 and shape[-1] % 2 == 0 else _Type.INT8


def _multiply_in_integers(model: Any, graph: Any, unscaled: PackedOnce) -> None:
    """Give a shortlist's integer rows to their product as they are, which TensorFlow cannot say."""
    casts = {
        operator.outputs[0]: operator
        for operator in graph.operators or []
        if kind_of(model, operator) == _Op.CAST
        and graph.tensors[operator.inputs[0]].type == _Type.INT8
    }
    for operator in graph.operators or []:
        is_product = kind_of(model, operator) in (_Op.FULLY_CONNECTED, _Op.BATCH_MATMUL)
        if is_product and (cast := casts.get(operator.inputs[1])):
            graph.tensors[cast.inputs[0]].quantization = unscaled
            operator.inputs = [operator.inputs[0], cast.inputs[0], -1]
            operator.opcodeIndex = _integer_opcode(model, _Op.FULLY_CONNECTED)
            operator.builtinOptionsType = schema.BuiltinOptions.FullyConnectedOptions
            # Inputs are rounded symmetrically: the other way caches sums of rows that change.
            operator.builtinOptions = schema.FullyConnectedOptionsT()
    graph.operators = [each for each in graph.operators or [] if each not in casts.values()]


def to_float16(model: Any, tables: list[np.ndarray]) -> None:
    """Store weights as float16, for the runtime to widen."""
    for weights, uses in _weights(model, tables):
        buffer = add_buffer(model, weights.astype(np.float16))
        for use in uses:
            widen = schema.OperatorT()
            widen.opcodeIndex = opcode(model, _Op.DEQUANTIZE, 3)
            widen.inputs = [add_tensor(use.graph, weights.shape, _Type.FLOAT16, buffer)]
            widen.outputs = [add_tensor(use.graph, weights.shape, _Type.FLOAT32)]
            use.graph.operators.insert(0, widen)
            use.read_from(widen.outputs[0])


def _weights(model: Any, tables: list[np.ndarray]) -> list[tuple[np.ndarray, list[_Use]]]:
    """Each distinct weight matrix, with its uses. Of what is gathered from, only `tables` count."""
    found: dict[int, tuple[np.ndarray, list[_Use]]] = {}
    for graph in model.subgraphs:
        for operator in graph.operators or []:
            port = {_Op.GATHER: 0, _Op.FULLY_CONNECTED: 1}.get(kind_of(model, operator))
            if port is None:
                continue
            tensor = graph.tensors[operator.inputs[port]]
            matrix = tensor.buffer and tensor.type == _Type.FLOAT32 and len(tensor.shape) == 2
            if not matrix:
                continue
            values = model.buffers[tensor.buffer].data.view(np.float32).reshape(tensor.shape)
            if port == 1 or any(np.array_equal(values, table) for table in tables):
                found.setdefault(tensor.buffer, (values, []))[1].append(_Use(graph, operator, port))
    return list(found.values())


def _quantization(scales: np.ndarray) -> PackedOnce:
    table = schema.QuantizationParametersT()
    table.scale, table.zeroPoint = scales.astype(np.float32), np.zeros(len(scales), np.int64)
    return PackedOnce(table)


def _integer_opcode(model: Any, kind: int) -> int:
    return opcode(model, kind, _VERSIONS[kind])
