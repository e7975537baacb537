"""Changes to the graphs of a model that `flatbuffer.unpack` has read."""

from typing import Any

import numpy as np
from ai_edge_litert import schema_py_generated as schema

_Op, _Type = schema.BuiltinOperator, schema.TensorType
_SMALLEST_FILL = 8192  # bytes


def fill_at_run_time(model: Any) -> None:
    """The converter stores a large tensor of one value, such as a loop's empty buffer, in full."""
    for graph in model.subgraphs:
        for index, tensor in enumerate(list(graph.tensors)):
            data = model.buffers[tensor.buffer].data
            four_bytes = tensor.type in (_Type.INT32, _Type.FLOAT32)
            if not four_bytes or data is None or len(data) < _SMALLEST_FILL:
                continue
            values = data.view(np.int32)
            if tensor.type == _Type.FLOAT32 and len(tensor.shape) < 3:
                continue  # may be a weight, which a runtime wants constant
            if (values == values[0]).all():
                add_fill(model, graph, index, values[:1])


def add_fill(model: Any, graph: Any, index: int, value: np.ndarray) -> None:
    """Have the graph begin by filling one of its tensors with a value of four bytes."""
    tensor = graph.tensors[index]
    fill = schema.OperatorT()
    fill.opcodeIndex = opcode(model, _Op.FILL, 1)
    fill.inputs = [
        _add_shape(model, graph, tensor),
        add_tensor(graph, (), tensor.type, add_buffer(model, value)),
    ]
    fill.outputs, tensor.buffer = [index], 0
    graph.operators.insert(0, fill)


def separate_outputs(model: Any, graph: Any) -> None:
    """Copy each output that repeats another, as an IF writes only one of the two."""
    for place, index in enumerate(graph.outputs):
        if index in graph.outputs[:place]:
            tensor = graph.tensors[index]
            graph.outputs[place] = add_tensor(graph, tensor.shape, tensor.type)
            copy = schema.OperatorT()
            copy.opcodeIndex = opcode(model, _Op.RESHAPE, 1)
            copy.inputs = [index, _add_shape(model, graph, tensor)]
            copy.outputs = [graph.outputs[place]]
            graph.operators.append(copy)


def _add_shape(model: Any, graph: Any, tensor: Any) -> int:
    """A constant that holds the tensor's shape."""
    shape = np.array(tensor.shape, np.int32)
    return add_tensor(graph, shape.shape, _Type.INT32, add_buffer(model, shape))


def drop_loop_counters(model: Any) -> None:
    """TensorFlow counts the rounds of every loop in its first variable, though nothing reads it."""
    for graph in model.subgraphs:
        for loop in graph.operators or []:
            if kind_of(model, loop) != _Op.WHILE:
                continue
            body = model.subgraphs[loop.builtinOptions.bodySubgraphIndex]
            condition = model.subgraphs[loop.builtinOptions.condSubgraphIndex]
            counter, counted = body.inputs[0], body.outputs[0]
            users = [each for each in body.operators if {counter, counted} & {*each.inputs}]
            only_counts = [list(each.outputs) for each in users] == [[counted]]
            copies = ((graph, loop.outputs[0]), (condition, condition.inputs[0]))
            if only_counts and not any(index in tensors_read(one) for one, index in copies):
                body.operators.remove(users[0])
                body.outputs = [counter, *body.outputs[1:]]


def tensors_read(graph: Any) -> set[int]:
    return {*graph.outputs, *(index for each in graph.operators or [] for index in each.inputs)}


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


def kind_of(model: Any, operator: Any) -> int:
    return model.operatorCodes[operator.opcodeIndex].builtinCode
