"""The loss and the metrics. All are means over target tokens, so padding moves none of them."""

from typing import Any

import keras
import tensorflow as tf

from kseq.model.unroll import Tensor
from kseq.text.vocabulary import PAD


@keras.saving.register_keras_serializable("kseq")
class SmoothedCrossEntropy(keras.losses.Loss):
    """Cross-entropy against labels that give a share `smoothing` evenly to all tokens."""

    def __init__(self, smoothing: float = 0.1, name: str = "smoothed_cross_entropy") -> None:
        super().__init__(name=name, dtype="float32")
        self.smoothing = smoothing

    def __call__(self, labels: Tensor, logits: Tensor, sample_weight: Tensor = None) -> Tensor:
        weights = _token_weights(labels, sample_weight)
        total = tf.reduce_sum(weights)
        if replicas := tf.distribute.get_replica_context():
            total = replicas.all_reduce("SUM", total)  # the replicas' gradients are summed
        return tf.math.divide_no_nan(tf.reduce_sum(self.call(labels, logits) * weights), total)

    def call(self, labels: Tensor, logits: Tensor) -> Tensor:
        labels = tf.cast(labels, tf.int32)

        # Logits [B, T, V] are by far the largest tensor in training. Automatic differentiation
        # would pass over them three times as often as this gradient does.
        @tf.custom_gradient
        def per_token(logits: Tensor) -> tuple[Tensor, Any]:
            probabilities = tf.nn.softmax(logits)
            spread = tf.gather(logits, labels, batch_dims=2) - tf.reduce_mean(logits, axis=-1)
            losses = _surprisal(labels, probabilities) + self.smoothing * spread

            def gradient(upstream: Tensor) -> Tensor:
                with tf.control_dependencies([losses]):  # lets the next op reuse the buffer
                    dense = probabilities - self.smoothing / tf.cast(
                        tf.shape(logits)[2], tf.float32
                    )
                places = tf.where(tf.ones_like(labels, tf.bool))
                flat = tf.reshape(tf.cast(labels, tf.int64), (-1, 1))
                taken = tf.fill([tf.size(labels)], 1.0 - self.smoothing)
                dense = tf.tensor_scatter_nd_sub(dense, tf.concat([places, flat], 1), taken)
                return dense * upstream[..., None]

            return losses, gradient

        return per_token(tf.cast(logits, tf.float32))

    def get_config(self) -> dict[str, Any]:
        return {"smoothing": self.smoothing, "name": self.name}


@keras.saving.register_keras_serializable("kseq")
class TokenAccuracy(keras.metrics.Mean):
    """The share of reference tokens that the model ranks first."""

    def __init__(self, name: str = "accuracy", dtype: str = "float32") -> None:
        super().__init__(name=name, dtype=dtype)

    def update_state(self, labels: Tensor, logits: Tensor, sample_weight: Tensor = None) -> None:
        chosen = tf.gather(logits, tf.cast(labels, tf.int32), batch_dims=2)
        right = chosen >= tf.reduce_max(logits, axis=-1)  # several times faster than argmax
        super().update_state(tf.cast(right, tf.float32), _token_weights(labels, sample_weight))


@keras.saving.register_keras_serializable("kseq")
class Perplexity(keras.metrics.Mean):
    """The exponential of the mean cross-entropy, without smoothing."""

    def __init__(self, name: str = "perplexity", dtype: str = "float32") -> None:
        super().__init__(name=name, dtype=dtype)

    def update_state(self, labels: Tensor, logits: Tensor, sample_weight: Tensor = None) -> None:
        surprisal = _surprisal(tf.cast(labels, tf.int32), tf.nn.softmax(logits))
        super().update_state(surprisal, _token_weights(labels, sample_weight))

    def result(self) -> Tensor:
        return tf.exp(super().result())


def _surprisal(labels: Tensor, probabilities: Tensor) -> Tensor:
    return -tf.math.log(tf.gather(probabilities, labels, batch_dims=2) + 1e-30)


def _token_weights(labels: Tensor, sample_weight: Tensor) -> Tensor:
    weights = tf.cast(tf.not_equal(labels, PAD), tf.float32)
    if sample_weight is None:
        return weights
    sample_weight = tf.cast(sample_weight, tf.float32)
    return weights * (sample_weight[:, None] if sample_weight.shape.rank == 1 else sample_weight)
