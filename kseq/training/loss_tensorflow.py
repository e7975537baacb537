"""The loss's tensor operations, for TensorFlow: a leaner gradient, and `tf.distribute`."""

from typing import Any

import tensorflow as tf


def at_labels(values: tf.Tensor, labels: tf.Tensor) -> tf.Tensor:
    """[B, T, V] and [B, T] to [B, T]."""
    return tf.gather(values, labels, batch_dims=2)


def smoothed_losses(labels: tf.Tensor, logits: tf.Tensor, smoothing: float) -> tf.Tensor:
    # Logits [B, T, V] are by far the largest tensor in training. Automatic differentiation
    # would pass over them three times as often as this gradient does.
    @tf.custom_gradient
    def per_token(logits: tf.Tensor) -> tuple[tf.Tensor, Any]:
        probabilities = tf.nn.softmax(logits)
        spread = at_labels(logits, labels) - tf.reduce_mean(logits, axis=-1)
        losses = -tf.math.log(at_labels(probabilities, labels) + 1e-30) + smoothing * spread

        def gradient(upstream: tf.Tensor) -> tf.Tensor:
            with tf.control_dependencies([losses]):  # lets the next op reuse the buffer
                dense = probabilities - smoothing / tf.cast(tf.shape(logits)[2], tf.float32)
            places = tf.where(tf.ones_like(labels, tf.bool))
            flat = tf.reshape(tf.cast(labels, tf.int64), (-1, 1))
            taken = tf.fill([tf.size(labels)], 1.0 - smoothing)
            dense = tf.tensor_scatter_nd_sub(dense, tf.concat([places, flat], 1), taken)
            return dense * upstream[..., None]

        return losses, gradient

    return per_token(logits)


def sum_over_replicas(value: tf.Tensor) -> tf.Tensor:
    replicas = tf.distribute.get_replica_context()
    return replicas.all_reduce("SUM", value) if replicas else value
