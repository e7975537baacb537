"""Reading a converted model into objects, and writing it back small and with kseq's metadata."""

import json
from typing import Any

import flatbuffers
import numpy as np
from ai_edge_litert import schema_py_generated as schema

from kseq.export.tflite.flatbuffer_edits import (
    add_buffer,
    drop_loop_counters,
    fill_at_run_time,
    tensors_read,
)
from kseq.runtime.tflite_file import BLANK_CHECKSUM, METADATA_NAME, TfliteFile

_TYPES = {schema.TensorType.INT32: "int32", schema.TensorType.FLOAT32: "float32"}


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


def subgraph_table(model: Any) -> dict[str, list[int]]:
    """The subgraphs that each signature can run: its own, and those of its loops and branches."""

    def reached(index: int) -> set[int]:
        options = [op.builtinOptions for op in model.subgraphs[index].operators or []]
        fields = [field for each in options if each for field in vars(each).items()]
        return {index}.union(*(reached(to) for key, to in fields if key.endswith("SubgraphIndex")))

    return {
        each.signatureKey.decode(): sorted(reached(each.subgraphIndex))
        for each in model.signatureDefs
    }


def pack(model: Any, metadata: dict[str, Any]) -> bytes:
    fill_at_run_time(model)
    drop_loop_counters(model)
    _store_constants_once(model)
    _store_tables_once(model)
    entry = schema.MetadataT()
    entry.name = METADATA_NAME
    text = json.dumps({"crc32": BLANK_CHECKSUM} | metadata)
    entry.buffer = add_buffer(model, np.frombuffer(text.encode(), np.uint8))
    model.metadata.append(entry)
    builder = _Builder()
    builder.Finish(model.Pack(builder), file_identifier=b"TFL3")
    return TfliteFile(bytes(builder.Output())).with_checksum()


def _store_constants_once(model: Any) -> None:
    """And drop those that nothing reads, such as float weights that quantized ones replace."""
    old, model.buffers = model.buffers, [schema.BufferT()]
    places: dict[Any, int] = {}
    for graph in model.subgraphs:
        read = tensors_read(graph)
        for index, tensor in enumerate(graph.tensors):
            data, tensor.buffer = old[tensor.buffer].data, 0
            if data is not None and index in read:
                key = (tensor.type, tuple(tensor.shape), data.tobytes())
                tensor.buffer = places[key] = places.get(key) or add_buffer(model, data)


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


class _Builder(flatbuffers.Builder):
    """Writes each distinct vector once: most shapes, zero points and lists of inputs recur."""

    def __init__(self) -> None:
        super().__init__(2**20)
        self._vectors: dict[tuple[str, bytes], int] = {}

    def CreateNumpyVector(self, values: np.ndarray) -> int:
        key = (values.dtype.str, values.tobytes())
        if key not in self._vectors:
            self._vectors[key] = super().CreateNumpyVector(values)
        return self._vectors[key]
