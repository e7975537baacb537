"""Training against a sample of the vocabulary, as the output layer is half of a step's work."""

from typing import Any

import keras
import numpy as np
import tensorflow as tf

from kseq.core.errors import KseqError
from kseq.text.vocabulary import PAD
from kseq.training import datasets

_DRAWS = 2000  # a token is always in the sample if this many target tokens would hold it once
_LEAST_CHANCE = 0.05


class VocabularySample:
    """Each step scores the batch's own tokens, and each other token with a chance of its own."""

    def __init__(self, target_counts: np.ndarray) -> None:
        expected = _DRAWS * target_counts / target_counts.sum()
        self._chances = np.clip(expected, _LEAST_CHANCE, 1).astype(np.float32)

    @classmethod
    def of(cls, data: Any, vocabulary_size: int) -> "VocabularySample":
        if batches := datasets.batches_of(data):
            return cls(batches.target_counts)
        counts = np.zeros(vocabulary_size)
        for _, labels in datasets.id_pairs(data):
            counts += np.bincount(labels[labels != PAD], minlength=vocabulary_size)
        if not counts.any():
            raise KseqError(
                "sampled_softmax counts the labels first, so it needs a finite dataset."
            )
        return cls(counts)

    def draw(
        self, source: tf.Tensor, labels: tf.Tensor, step: tf.Tensor
    ) -> tuple[tf.Tensor, tf.Tensor, tf.Tensor]:
        """The sampled ids [N], what to add to their logits [N], and the labels' places in them.

        A token drawn with chance q stands for 1 / q tokens, so the softmax's total is unbiased.
        """
        own = tf.concat([tf.reshape(source, [-1]), tf.reshape(labels, [-1]), [0]], axis=0)
        chances = tf.tensor_scatter_nd_max(
            self._chances, own[:, None], tf.ones_like(own, tf.float32)
        )
        seed = tf.stack([tf.cast(step, tf.int32), 0])
        drawn = tf.random.stateless_uniform(self._chances.shape, seed) < chances
        ids = tf.where(drawn)[:, 0]
        places = tf.cumsum(tf.cast(drawn, tf.int32), exclusive=True)  # padding keeps place 0
        return ids, -tf.math.log(tf.gather(chances, ids)), tf.gather(places, labels)

    def train_step(self, model: Any, data: Any) -> dict[str, Any]:
        """A `Seq2Seq`'s `train_step`, with logits for a sample of the vocabulary only."""
        inputs, labels, weights = keras.utils.unpack_x_y_sample_weight(data)
        labels = tf.cast(labels, tf.int32)
        ids, corrections, labels = self.draw(inputs["source"], labels, model.optimizer.iterations)
        decoder = model.network.decoder_layer
        with tf.GradientTape() as tape:
            memory, state = model.network.encode(inputs["source"], training=True)
            features = decoder(inputs["prefix"], state, memory, training=True)["features"]
            rows, biases = decoder.output_rows(ids)
            products = keras.ops.matmul(features, tf.transpose(tf.cast(rows, features.dtype)))
            logits = tf.cast(products, tf.float32) + (biases + corrections)
            scaled = model.optimizer.scale_loss(model.compute_loss(inputs, labels, logits, weights))
        gradients = tape.gradient(scaled, model.trainable_weights)
        dense = [None if each is None else tf.convert_to_tensor(each) for each in gradients]
        model.optimizer.apply(dense, model.trainable_weights)
        return model.compute_metrics(inputs, labels, logits, weights)
