"""Attention over the encoder's states."""

from typing import Any

import keras
from keras import ops

from kseq.model.backend import Tensor
from kseq.model.blocks import dense
from kseq.model.config import ModelConfig

_HIDDEN = -3e4  # added to the scores of padding; small enough for float16


class AttentionMemory(keras.layers.Layer):
    """The part of attention that depends on the source alone, computed once a sentence."""

    def __init__(self, config: ModelConfig, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.heads = config.attention_heads
        self.keys = dense(config.encoder_width, config.decoder_width, use_bias=False)
        self.values = dense(config.encoder_width, config.decoder_width, use_bias=False)
        self.built = True

    def call(self, states: Tensor, present: Tensor) -> dict[str, Tensor]:
        return {
            "keys": _split_heads(self.keys(states), self.heads),  # [B, heads, S, D]
            "values": _split_heads(self.values(states), self.heads),  # [B, heads, S, D]
            "padding": ((1 - present) * _HIDDEN)[:, None, None, :],  # [B, 1, 1, S]
        }


class Attention(keras.layers.Layer):
    """Answers Q queries a sentence: all target positions in training, all beams in a search."""

    def __init__(self, config: ModelConfig, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        width = config.decoder_width
        self.heads = config.attention_heads
        self.head_width = width // self.heads
        self.query = dense(width, width)
        self.score = None
        if config.attention == "additive":
            self.score = self.add_weight((self.heads, 1, 1, self.head_width), "normal", name="v")
        # Without a residual path, the query has to reach the output through this layer.
        self.joins_query = not config.residual
        self.output_layer = (
            dense(2 * width, width, activation="tanh") if self.joins_query else dense(width, width)
        )
        self.built = True

    def call(self, queries: Tensor, memory: dict[str, Tensor]) -> tuple[Tensor, Tensor]:
        """[B, Q, W] to outputs [B, Q, W] and weights [B, heads, Q, S]."""
        projected = _split_heads(self.query(queries), self.heads)  # [B, heads, Q, D]
        if self.score is None:
            scores = _dot_products(projected, memory["keys"]) * self.head_width**-0.5
        else:
            joint = ops.tanh(projected[:, :, :, None] + memory["keys"][:, :, None])
            scores = ops.sum(joint * self.score, axis=-1)
        weights = ops.softmax(scores + memory["padding"])  # [B, heads, Q, S]
        summary = ops.swapaxes(_weighted_sums(weights, memory["values"]), 1, 2)
        summary = ops.reshape(summary, ops.shape(queries))
        if self.joins_query:
            summary = ops.concatenate([queries, summary], axis=-1)
        return self.output_layer(summary), weights


class CopyGate(keras.layers.Layer):
    """Adds the embedding of the source token that the first head looks at to the features.

    Under a tied table that raises this very token's logit, however rare it is in translations.
    """

    def __init__(self, width: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.gate = self.add_weight((width,), "zeros", name="gate")
        self.bias = self.add_weight((), keras.initializers.Constant(-2), name="bias")
        self.built = True

    def call(self, features: Tensor, weights: Tensor, embedded: Tensor) -> Tensor:
        """Features [B, Q, W], attention [B, heads, Q, S] and the source [B, S, W] to [B, Q, W]."""
        opening = ops.sigmoid(ops.sum(features * self.gate, -1, keepdims=True) + self.bias)
        return features + opening * _weighted_sums(weights[:, 0], embedded)


# A matrix product first rearranges its right side, which for one query costs more than it saves.


def _dot_products(queries: Tensor, keys: Tensor) -> Tensor:
    """[B, heads, Q, D] and [B, heads, S, D] to [B, heads, Q, S]."""
    if queries.shape[2] == 1:
        return ops.expand_dims(ops.sum(queries * keys, axis=3), 2)
    return ops.matmul(queries, ops.swapaxes(keys, 2, 3))


def _weighted_sums(weights: Tensor, values: Tensor) -> Tensor:
    """[..., Q, S] and [..., S, D] to [..., Q, D]."""
    if weights.shape[-2] == 1:
        return ops.sum(ops.swapaxes(weights, -1, -2) * values, axis=-2, keepdims=True)
    return ops.matmul(weights, values)


def _split_heads(tensor: Tensor, heads: int) -> Tensor:
    batch, length, width = ops.shape(tensor)
    if tensor.shape[1] == 1:  # given a transpose, the converter moves the keys' into the loop
        return ops.reshape(tensor, (batch, heads, 1, width // heads))
    return ops.swapaxes(ops.reshape(tensor, (batch, length, heads, width // heads)), 1, 2)
