"""Small layers that the encoder and the decoder both use."""

import random
from operator import attrgetter
from typing import Any

import keras
from keras import ops

from kseq.model.backend import Tensor, gather
from kseq.model.config import ModelConfig


def seeded_dropout(rate: float) -> keras.layers.Dropout:
    """Unseeded, under PyTorch it would draw from a global generator that no checkpoint holds."""
    return keras.layers.Dropout(rate, seed=random.randint(1, 10**9) if rate else None)


def dense(input_width: int, width: int, **kwargs: Any) -> keras.layers.Dense:
    """A `Dense` layer whose weights exist from the start."""
    layer = keras.layers.Dense(width, **kwargs)
    layer.build((None, input_width))
    return layer


def saved_as(attribute: str) -> property:
    """Keras saves a layer under the first name for it in alphabetical order. Assigning this to an
    earlier name keeps that one in every file, so that `attribute` is free to change.
    """
    return property(attrgetter(attribute))


class TokenTable(keras.layers.Layer):
    """One vector for each token: an embedding, an output matrix, or both when tied."""

    def __init__(self, vocabulary_size: int, width: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.width = width
        initializer = keras.initializers.RandomNormal(stddev=width**-0.5)
        self.table = self.add_weight((vocabulary_size, width), initializer, name="table")
        self.built = True

    def embed(self, ids: Tensor) -> Tensor:
        """[B, T] to [B, T, W], with components of about unit size."""
        rows = gather(self.table, ops.reshape(ids, (-1,)), axis=0)
        return ops.reshape(rows, (*ops.shape(ids), self.width)) * self.width**0.5

    def logits(self, features: Tensor) -> Tensor:
        """[..., W] to [..., V]."""
        return ops.matmul(features, ops.transpose(self.table))


class Residual(keras.layers.Layer):
    """What follows each sublayer: dropout, then in a residual model a skip and an RMS norm."""

    def __init__(self, config: ModelConfig, width: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.dropout = seeded_dropout(config.dropout)
        self.scale = self.add_weight((width,), "ones", name="scale") if config.residual else None
        self.built = True

    def call(self, inputs: Tensor, outputs: Tensor, training: bool = False) -> Tensor:
        outputs = self.dropout(outputs, training=training)
        if self.scale is None:
            return outputs
        if inputs.shape[-1] == outputs.shape[-1]:
            outputs = outputs + inputs
        mean_square = ops.mean(ops.square(ops.cast(outputs, "float32")), -1, keepdims=True)
        # The scale comes first. Were it last, TFLite's converter would fold it into the matrix
        # that follows, and so store a tied table twice.
        return outputs * self.scale * ops.cast(ops.rsqrt(mean_square + 1e-6), self.compute_dtype)


Residual.__name__ = "Junction"  # in a file, the layers of a list go by their class's name


class FeedForward(keras.layers.Layer):
    """Two dense layers for each position by itself: depth that adds nothing to a recurrence."""

    junction = saved_as("residual")

    def __init__(self, config: ModelConfig, width: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.inner = dense(width, config.feed_forward * width, activation="relu")
        self.outer = dense(config.feed_forward * width, width)
        self.residual = Residual(config, width)
        self.built = True

    def call(self, inputs: Tensor, training: bool = False) -> Tensor:
        return self.residual(inputs, self.outer(self.inner(inputs)), training=training)
