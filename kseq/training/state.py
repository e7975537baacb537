"""The variables that the next training step depends on."""

from collections.abc import Iterator
from typing import Any

import keras
import numpy as np


def training_state(model: keras.Model) -> list[Any]:
    """Weights, dropout's seeds and the optimizer's moments."""
    measured = set(map(id, model.metrics_variables))
    own = [variable for variable in model.variables if id(variable) not in measured]
    return own + model.optimizer.variables


def named_state(model: Any) -> dict[str, Any]:
    """The same, each under the attributes that lead to it: `encoder/stack/0/cells/1/kernel`.

    Keras's own paths will not do, as they count all the layers that a process has made.
    """
    names: dict[int, str] = {}
    for part in ("encoder", "decoder"):
        for name, variable in _walk(getattr(model.network, f"{part}_layer"), part):
            names.setdefault(id(variable), name)
    # An optimizer's moments are called after the paths of their weights.
    owners = {w.path.replace("/", "_") + "_": names.get(id(w), w.name) for w in model.weights}
    state: dict[str, Any] = {}
    for variable in training_state(model):
        owner = max(filter(variable.name.startswith, owners), key=len, default=None)
        slot = variable.name if owner is None else f"{owners[owner]}/{variable.name[len(owner) :]}"
        name = names.get(id(variable), f"optimizer/{slot}")
        while name in state:  # one optimizer may wrap another
            name += "_inner"
        state[name] = variable
    return state


def is_finite(model: keras.Model) -> bool:
    return all(np.isfinite(weights).all() for weights in model.get_weights())


def _walk(layer: keras.layers.Layer, path: str) -> Iterator[tuple[str, Any]]:
    for attribute in sorted(set(dir(layer)) - set(dir(type(layer)))):
        value = None if attribute.startswith("_") else getattr(layer, attribute)
        items = enumerate(value) if isinstance(value, list) else [(None, value)]
        for index, item in items:
            if isinstance(item, keras.layers.Layer):
                yield from _walk(item, f"{path}/{attribute}" + f"/{index}" * (index is not None))
    for variable in layer.variables:  # those of the layers inside it already have their names
        yield f"{path}/{variable.name}", variable
