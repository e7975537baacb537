"""From the encoder's final state to the decoder's first."""

from typing import Any

import keras
from keras import ops

from kseq.model.backend import Tensor
from kseq.model.blocks import dense
from kseq.model.cells import CELLS
from kseq.model.config import ModelConfig
from kseq.model.unroll import State


def state_names(config: ModelConfig) -> list[str]:
    """The decoder's state tensors, in order. Each is `decoder_width` wide."""
    parts = CELLS[config.decoder_cell].state_names
    names = [f"{part}{layer}" for layer in range(config.decoder_layers) for part in parts]
    return [*names, "feed"] if config.input_feeding else names


class Bridge(keras.layers.Layer):
    """A plain copy, a learned projection of the context, or zeros when the context is an input."""

    def __init__(self, config: ModelConfig, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.config = config
        self.count = len(state_names(config)) - config.input_feeding
        self.projection = None
        if config.context != "input" and not config.copies_state:
            width = self.count * config.decoder_width
            self.projection = dense(config.encoder_width, width, activation="tanh")
        self.built = True

    def call(self, final_state: State, context: Tensor) -> dict[str, Tensor]:
        zeros = ops.zeros((ops.shape(context)[0], self.config.decoder_width), self.compute_dtype)
        if self.config.context == "input":
            state = [zeros] * self.count
        elif self.projection is None:
            state = list(final_state)
        else:
            state = ops.split(self.projection(context), self.count, axis=-1)
        if self.config.input_feeding:
            state = [*state, zeros]
        return {
            name: tensor[:, None]  # [B, 1, W]: one hypothesis a sentence
            for name, tensor in zip(state_names(self.config), state, strict=True)
        }
