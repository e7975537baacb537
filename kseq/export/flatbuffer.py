"""Reading a converted model into objects, and writing it back small and with kseq's metadata."""

import json
from typing import Any

import flatbuffers
import numpy as np
from ai_edge_litert import schema_py_generated as schema

from kseq.runtime.metadata import METADATA_NAME

_TYPES = {schema.TensorType.INT32: "int32", schema.TensorType.FLOAT32: "float32"}
_SMALLEST_FILL = 8192  # bytes


def unpack(content: bytes) -> Any:
    """The model, with one buffer for each distinct constant and without debugging names."""
    model = schema.ModelT.InitFromPackedBuf(content)
    model.metadata = []
    for graph in model.subgraphs:
        graph.name = ""
        for tensor in graph.tensors:
            tensor.name, tensor.quantization = "", None
    for signature in model.signatureDefs:
        for port in signature.inputs + signature.outputs:
            model.subgraphs[signature.subgraphIndex].tensors[port.tensorIndex].name = port.name
    _store_constants_once(model)
    return model


def signature_table(model: Any) -> dict[str, Any]:
    """Each signature's inputs and outputs, with their types and shapes."""

    def ports(signature: Any, side: list[Any]) -> dict[str, Any]:
        tensors = model.subgraphs[signature.subgraphIndex].tensors
        return {
            port.name.decode(): {
                "type": _TYPES[tensors[port.tensorIndex].type],
                "shape": tensors[port.tensorIndex].shape.tolist(),
            }
            for port in side
        }

    return {
        each.signatureKey.decode(): {
            "inputs": ports(each, each.inputs),
            "outputs": ports(each, each.outputs),
        }
        for each in model.signatureDefs
    }


def pack(model: Any, metadata: dict[str, Any]) -> bytes:
    _fill_at_run_time(model)
    _store_constants_once(model)
    _store_tables_once(model)
    entry = schema.MetadataT()
    entry.name = METADATA_NAME
    entry.buffer = add_buffer(model, np.frombuffer(json.dumps(metadata).encode(), np.uint8))
    model.metadata.append(entry)
    builder = flatbuffers.Builder(2**20)
    builder.Finish(model.Pack(builder), file_identifier=b"TFL3")
    return bytes(builder.Output())


def _store_constants_once(model: Any) -> None:
    """And drop those that nothing reads, such as float weights that quantized ones replace."""
    old, model.buffers = model.buffers, [schema.BufferT()]
    places: dict[Any, int] = {}
    for graph in model.subgraphs:
        read = {*graph.outputs, *(index for op in graph.operators or [] for index in op.inputs)}
        for index, tensor in enumerate(graph.tensors):
            data, tensor.buffer = old[tensor.buffer].data, 0
            if data is not None and index in read:
                key = (tensor.type, tuple(tensor.shape), data.tobytes())
                tensor.buffer = places[key] = places.get(key) or add_buffer(model, data)


def _fill_at_run_time(model: Any) -> None:
    """The converter stores a large tensor of one value, such as a loop's empty buffer, in full."""
    for graph in model.subgraphs:
        for index, tensor in enumerate(list(graph.tensors)):
            data = model.buffers[tensor.buffer].data
            if tensor.type not in _TYPES or data is None or len(data) < _SMALLEST_FILL:
                continue
            values = data.view(np.int32)
            if tensor.type == schema.TensorType.FLOAT32 and len(tensor.shape) < 3:
                continue  # may be a weight, which a runtime wants constant
            if (values == values[0]).all():
                shape = np.array(tensor.shape, np.int32)
                fill = schema.OperatorT()
                fill.opcodeIndex = opcode(model, schema.BuiltinOperator.FILL, 1)
                fill.inputs = [
                    add_tensor(
                        graph, shape.shape, schema.TensorType.INT32, add_buffer(model, shape)
                    ),
                    add_tensor(graph, (), tensor.type, add_buffer(model, values[:1])),
                ]
                fill.outputs, tensor.buffer = [index], 0
                graph.operators.insert(0, fill)


def _store_tables_once(model: Any) -> None:
    """Signatures differ mostly in size, so most of their tensors and operators are alike."""
    distinct: dict[Any, PackedOnce] = {}

    def shared(table: Any) -> PackedOnce:
        fields = (tuple(v) if isinstance(v, list | np.ndarray) else v for v in vars(table).values())
        return distinct.setdefault((type(table), *fields), PackedOnce(table))

    for graph in model.subgraphs:
        for operator in graph.operators or []:
            operator.builtinOptions = operator.builtinOptions and shared(operator.builtinOptions)
        graph.operators = list(map(shared, graph.operators or []))
        graph.tensors = list(map(shared, graph.tensors))


class PackedOnce:
    """A table that is written to the file once, however many others point to it."""

    def __init__(self, table: Any) -> None:
        self._table = table
        self._offset: int | None = None

    def Pack(self, builder: Any) -> int:
        if self._offset is None:
            self._offset = self._table.Pack(builder)
        return self._offset


class _AlignedBuffer(schema.BufferT):
    """Runtimes use constants in place and need them 16-byte aligned, which `BufferT` ignores."""

    def Pack(self, builder: Any) -> int:
        builder.Prep(16, len(self.data))
        return super().Pack(builder)


def add_buffer(model: Any, data: np.ndarray) -> int:
    buffer = _AlignedBuffer()
    buffer.data = data.reshape(-1).view(np.uint8)
    model.buffers.append(buffer)
    return len(model.buffers) - 1


def opcode(model: Any, kind: int, version: int) -> int:
    for index, code in enumerate(model.operatorCodes):
        if (code.builtinCode, code.version) == (kind, version):
            return index
    code = schema.OperatorCodeT()
    code.builtinCode, code.deprecatedBuiltinCode, code.version = kind, kind, version
    model.operatorCodes.append(code)
    return len(model.operatorCodes) - 1


def add_tensor(
    graph: Any, shape: tuple[int, ...], kind: int, buffer: int = 0, quantization: Any = None
) -> int:
    tensor = schema.TensorT()
    tensor.name, tensor.shape, tensor.type = "", list(shape), kind
    tensor.buffer, tensor.quantization = buffer, quantization
    graph.tensors.append(tensor)
    return len(graph.tensors) - 1
