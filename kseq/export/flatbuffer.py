"""Reading a converted model into objects, and writing it back small and with kseq's metadata."""

import json
from typing import Any

import flatbuffers
import numpy as np
from ai_edge_litert import schema_py_generated as schema

from kseq.runtime.metadata import METADATA_NAME

_TYPES = {schema.TensorType.INT32: "int32", schema.TensorType.FLOAT32: "float32"}


def unpack(content: bytes) -> Any:
    """The model, with one buffer for each distinct constant and without debugging names."""
    model = schema.ModelT.InitFromPackedBuf(content)
    old, model.buffers, model.metadata = model.buffers, [schema.BufferT()], []
    places: dict[Any, int] = {}
    for graph in model.subgraphs:
        for tensor in graph.tensors:
            tensor.name, tensor.quantization = "", None
            data = old[tensor.buffer].data
            if data is None:
                tensor.buffer = 0
                continue
            key = (tensor.type, tuple(tensor.shape), data.tobytes())
            if key not in places:
                places[key] = add_buffer(model, data)
            tensor.buffer = places[key]
    for signature in model.signatureDefs:
        for port in signature.inputs + signature.outputs:
            model.subgraphs[signature.subgraphIndex].tensors[port.tensorIndex].name = port.name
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
    _drop_unread_constants(model)
    entry = schema.MetadataT()
    entry.name = METADATA_NAME
    entry.buffer = add_buffer(model, np.frombuffer(json.dumps(metadata).encode(), np.uint8))
    model.metadata.append(entry)
    builder = flatbuffers.Builder(2**20)
    builder.Finish(model.Pack(builder), file_identifier=b"TFL3")
    return bytes(builder.Output())


def _drop_unread_constants(model: Any) -> None:
    """Such as the float weights that quantized ones have replaced."""
    kept = set()
    for graph in model.subgraphs:
        read = {*graph.outputs, *(index for op in graph.operators or [] for index in op.inputs)}
        for index, tensor in enumerate(graph.tensors):
            tensor.buffer *= index in read
            kept.add(tensor.buffer)
    for index in set(range(len(model.buffers))) - kept:
        model.buffers[index] = schema.BufferT()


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
