"""Shrinking the weights of a converted float32 model, in its flatbuffer.

The converter's own quantizer stores a tied embedding twice, repeats every scale in every
signature, and in float16 also rounds the tokenizer's scores and the search's constants.
"""

from typing import Any, NamedTuple

import numpy as np
from ai_edge_litert import schema_py_generated as schema

from kseq.export.flatbuffer import add_buffer

_Op, _Type = schema.BuiltinOperator, schema.TensorType
# The versions that take int8 weights with a scale a row: runtime 2.17 or later.
_INT8_VERSIONS = {_Op.FULLY_CONNECTED: 12, _Op.EMBEDDING_LOOKUP: 4}


class _Use(NamedTuple):
    """An operator's input that is a layer's kernel or a token table."""

    graph: Any
    operator: Any
    port: int

    def read_from(self, tensor: int) -> None:
        self.operator.inputs = list(self.operator.inputs)
        self.operator.inputs[self.port] = tensor


def to_int8(model: Any, table_rows: int) -> None:
    """Dynamic-range quantization: int8 weights with a scale a row, float activations."""
    for weights, uses in _weights(model, table_rows):
        scales = np.maximum(np.abs(weights).max(axis=1) / 127, 1e-12)
        buffer = add_buffer(model, np.round(weights / scales[:, None]).astype(np.int8))
        quantization = _SharedScales(scales)
        for use in uses:
            use.read_from(_add_tensor(use.graph, weights.shape, _Type.INT8, buffer, quantization))
            operator, kind = use.operator, _kind(model, use.operator)
            if kind == _Op.GATHER:  # this op reads the same int8 table and gives floats
                kind, operator.inputs = _Op.EMBEDDING_LOOKUP, operator.inputs[::-1]
                operator.builtinOptionsType, operator.builtinOptions = 0, None
            else:
                operator.builtinOptions.asymmetricQuantizeInputs = True
            operator.opcodeIndex = _opcode(model, kind, _INT8_VERSIONS[kind])


def to_float16(model: Any, table_rows: int) -> None:
    """Store weights as float16, for the runtime to widen."""
    for weights, uses in _weights(model, table_rows):
        buffer = add_buffer(model, weights.astype(np.float16))
        for use in uses:
            widen = schema.OperatorT()
            widen.opcodeIndex = _opcode(model, _Op.DEQUANTIZE, 3)
            widen.inputs = [_add_tensor(use.graph, weights.shape, _Type.FLOAT16, buffer)]
            widen.outputs = [_add_tensor(use.graph, weights.shape, _Type.FLOAT32)]
            use.graph.operators.insert(0, widen)
            use.read_from(widen.outputs[0])


def _weights(model: Any, table_rows: int) -> list[tuple[np.ndarray, list[_Use]]]:
    """Each distinct weight matrix, with the places that use it."""
    found: dict[int, tuple[np.ndarray, list[_Use]]] = {}
    for graph in model.subgraphs:
        for operator in graph.operators or []:
            port = {_Op.GATHER: 0, _Op.FULLY_CONNECTED: 1}.get(_kind(model, operator))
            if port is None:
                continue
            tensor = graph.tensors[operator.inputs[port]]
            matrix = tensor.buffer and tensor.type == _Type.FLOAT32 and len(tensor.shape) == 2
            if matrix and (port == 1 or tensor.shape[0] == table_rows):
                values = model.buffers[tensor.buffer].data.view(np.float32).reshape(tensor.shape)
                found.setdefault(tensor.buffer, (values, []))[1].append(_Use(graph, operator, port))
    return list(found.values())


class _SharedScales(schema.QuantizationParametersT):
    """Written to the file once, however many tensors point to it."""

    def __init__(self, scales: np.ndarray) -> None:
        super().__init__()
        self.scale, self.zeroPoint = scales.astype(np.float32), np.zeros(len(scales), np.int64)
        self._offset: int | None = None

    def Pack(self, builder: Any) -> int:
        if self._offset is None:
            self._offset = super().Pack(builder)
        return self._offset


def _kind(model: Any, operator: Any) -> int:
    return model.operatorCodes[operator.opcodeIndex].builtinCode


def _opcode(model: Any, kind: int, version: int) -> int:
    for index, code in enumerate(model.operatorCodes):
        if (code.builtinCode, code.version) == (kind, version):
            return index
    code = schema.OperatorCodeT()
    code.builtinCode, code.deprecatedBuiltinCode, code.version = kind, kind, version
    model.operatorCodes.append(code)
    return len(model.operatorCodes) - 1


def _add_tensor(
    graph: Any, shape: tuple[int, ...], kind: int, buffer: int = 0, quantization: Any = None
) -> int:
    tensor = schema.TensorT()
    tensor.name, tensor.shape, tensor.type = "", list(shape), kind
    tensor.buffer, tensor.quantization = buffer, quantization
    graph.tensors.append(tensor)
    return len(graph.tensors) - 1
