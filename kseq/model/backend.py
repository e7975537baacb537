"""What the layers do differently on TensorFlow, whose graphs are exported."""

from typing import Any

import keras

Tensor = Any  # a back-end tensor, or a symbolic one while a Functional model is being built
Tensors = dict[str, Tensor]

BACKEND: str = keras.config.backend()
TENSORFLOW = BACKEND == "tensorflow"

if TENSORFLOW:
    from tensorflow import gather  # `ops.take` adds three ops, to wrap negative indices
else:
    gather = keras.ops.take


def to_numpy(tensor: Tensor) -> Any:
    return keras.ops.convert_to_numpy(tensor)
