"""Shrinking the weights of a converted float32 model, in its flatbuffer.

The converter's own quantizer stores a tied embedding twice, repeats every scale in every
signature, and in float16 also rounds the tokenizer's scores and the search's constants.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from ai_edge_litert import schema_py_generated as schema

_Op, _Type = schema.BuiltinOperator, schema.TensorType
# The versions that take int8 weights with a scale a row: runtime 2.17 or later.
_INT8_VERSIONS = {_Op.FULLY_CONNECTED: 12, _Op.EMBEDDING_LOOKUP: 4}


def to_int8(model: Any, table_rows: int) -> None:
    """Dynamic-range quantization: int8 weights with a scale a row, float activations."""
    shared: dict[int, _SharedScales] = {}
    for _, operator, tensor in list(_weight_uses(model, table_rows)):
        if tensor.buffer not in shared:
            weights = _read(model, tensor)
            scales = np.maximum(np.abs(weights).max(axis=1) / 127, 1e-12)
            _write(model, tensor, np.round(weights / scales[:, None]).astype(np.int8))
            shared[tensor.buffer] = _SharedScales(scales)
        tensor.type, tensor.quantization = _Type.INT8, shared[tensor.buffer]
        kind = _kind(model, operator)
        if kind == _Op.GATHER:  # this op reads the same int8 table and gives floats
            kind, operator.inputs = _Op.EMBEDDING_LOOKUP, operator.inputs[::-1]
            operator.builtinOptionsType, operator.builtinOptions = 0, None
        else:
            operator.builtinOptions.asymmetricQuantizeInputs = True
        operator.opcodeIndex = _opcode(model, kind, _INT8_VERSIONS[kind])


def to_float16(model: Any, table_rows: int) -> None:
    """Store weights as float16; the runtime widens them once, when it loads the model."""
    halved = set()
    for graph, _, tensor in list(_weight_uses(model, table_rows)):
        if tensor.buffer == 0:  # met before, through another operator
            continue
        if tensor.buffer not in halved:
            _write(model, tensor, _read(model, tensor).astype(np.float16))
            halved.add(tensor.buffer)
        stored = schema.TensorT()
        stored.shape, stored.type, stored.buffer = tensor.shape, _Type.FLOAT16, tensor.buffer
        widen = schema.OperatorT()
        widen.opcodeIndex = _opcode(model, _Op.DEQUANTIZE, 3)
        widen.inputs, widen.outputs = [len(graph.tensors)], [graph.tensors.index(tensor)]
        tensor.buffer = 0
        graph.tensors.append(stored)
        graph.operators.insert(0, widen)


def _weight_uses(model: Any, table_rows: int) -> Iterator[tuple[Any, Any, Any]]:
    """Each graph, operator and constant matrix that is a layer's kernel or a token table."""
    for graph in model.subgraphs:
        for operator in graph.operators or []:
            kind = _kind(model, operator)
            if kind not in (_Op.FULLY_CONNECTED, _Op.GATHER):
                continue
            tensor = graph.tensors[operator.inputs[int(kind == _Op.FULLY_CONNECTED)]]
            constant = model.buffers[tensor.buffer].data is not None
            matrix = constant and tensor.type == _Type.FLOAT32 and len(tensor.shape) == 2
            if matrix and (kind == _Op.FULLY_CONNECTED or tensor.shape[0] == table_rows):
                yield graph, operator, tensor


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


def _read(model: Any, tensor: Any) -> np.ndarray:
    return np.frombuffer(model.buffers[tensor.buffer].data, np.float32).reshape(tensor.shape)


def _write(model: Any, tensor: Any, values: np.ndarray) -> None:
    model.buffers[tensor.buffer].data = values.reshape(-1).view(np.uint8)
