"""Building a model in a chosen precision."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import keras


@contextmanager
def dtype_policy(name: str) -> Iterator[None]:
    """Layers take Keras's global policy when they are made, and keep it."""
    earlier = keras.config.dtype_policy()
    keras.config.set_dtype_policy(name)
    try:
        yield
    finally:
        keras.config.set_dtype_policy(earlier)


def plain_copy(model: Any) -> Any:
    """The same `Seq2Seq` in float32 on one device, without an optimizer: what gets shipped."""
    with dtype_policy("float32"):
        copy = type(model).from_config(model.get_config())
    copy.set_weights(model.get_weights())
    return copy
