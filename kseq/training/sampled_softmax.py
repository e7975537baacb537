"""Training against a sample of the vocabulary, as the output layer is half of a step's work."""

from typing import Any

import keras
import numpy as np
import tensorflow as tf

_DRAWS = 2000  # a token is always in the sample if this many target tokens would hold it once
_LEAST_CHANCE = 0.05


class VocabularySample:
    """Each step scores the batch's own tokens, and each other token with a chance of its own."""

    def __init__(self, target_counts: np.ndarray) -> None:
        expected = _DRAWS * target_counts / target_counts.sum()
        self._chances = np.clip(expected, _LEAST_CHANCE, 1).astype(np.float32)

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


def sampled_step(
    model: Any, sample: VocabularySample, inputs: Any, labels: tf.Tensor, weights: tf.Tensor
) -> dict[str, Any]:
    """A `Seq2Seq`'s `train_step`, with logits for a sample of the vocabulary only."""
    ids, corrections, labels = sample.draw(inputs["source"], labels, model.optimizer.iterations)
    writer = model._decoding.graphs.writer
    with tf.GradientTape() as tape:
        memory, state = model._decoding.encode(inputs["source"], training=True)
        features = writer(inputs["prefix"], state, memory, training=True)["features"]
        rows, biases = writer.output_rows(ids)
        products = keras.ops.matmul(features, tf.transpose(tf.cast(rows, features.dtype)))
        logits = tf.cast(products, tf.float32) + (biases + corrections)
        loss = model.loss(labels, logits, weights)
        scaled = model.optimizer.scale_loss(loss)
    gradients = tape.gradient(scaled, model.trainable_weights)
    dense = [None if each is None else tf.convert_to_tensor(each) for each in gradients]
    model.optimizer.apply(dense, model.trainable_weights)
    replicas = model.distribute_strategy.num_replicas_in_sync  # each has a part of the loss
    model._loss_tracker.update_state(loss * replicas, tf.shape(labels)[0])
    return model.compute_metrics(inputs, labels, logits, weights)
