"""The loss and the metrics. All are means over target tokens, so padding moves none of them."""

from typing import Any

import keras
from keras import ops

from kseq.model.backend import TENSORFLOW, Tensor
from kseq.text.vocabulary import PAD

if TENSORFLOW:
    from kseq.training.loss_tensorflow import at_labels, smoothed_losses, sum_over_replicas
else:
    from kseq.training.loss_portable import at_labels, smoothed_losses, sum_over_replicas


@keras.saving.register_keras_serializable("kseq")
class SmoothedCrossEntropy(keras.losses.Loss):
    """Cross-entropy against labels that give a share `smoothing` evenly to all tokens."""

    def __init__(self, smoothing: float = 0.1, name: str = "smoothed_cross_entropy") -> None:
        super().__init__(name=name, dtype="float32")
        self.smoothing = smoothing

    def __call__(self, labels: Tensor, logits: Tensor, sample_weight: Tensor = None) -> Tensor:
        weights = _token_weights(labels, sample_weight)
        total = sum_over_replicas(ops.sum(weights))  # as the replicas' gradients are summed
        return _ratio(ops.sum(self.call(labels, logits) * weights), total)

    def call(self, labels: Tensor, logits: Tensor) -> Tensor:
        labels, logits = ops.cast(labels, "int32"), ops.cast(logits, "float32")
        return smoothed_losses(labels, logits, self.smoothing)

    def get_config(self) -> dict[str, Any]:
        return {"smoothing": self.smoothing, "name": self.name}


class TokenMeanLoss(keras.metrics.Mean):
    """The logged loss. Keras weighs each batch by its sentences, and this by its tokens."""

    def __init__(self) -> None:
        super().__init__(name="loss")
        self._has_batch = False

    def add_batch(self, loss: Tensor, labels: Tensor, sample_weight: Tensor) -> None:
        """`loss` is this replica's part of the batch's mean."""
        tokens = ops.sum(_token_weights(labels, sample_weight))
        super().update_state(_ratio(loss * sum_over_replicas(tokens), tokens), tokens)
        self._has_batch = True

    def update_state(self, values: Tensor, sample_weight: Tensor = None) -> None:
        if not self._has_batch:  # or this is Keras, about to add the same batch again
            super().update_state(values, sample_weight)
        self._has_batch = False


@keras.saving.register_keras_serializable("kseq")
class TokenAccuracy(keras.metrics.Mean):
    """The share of reference tokens that the model ranks first."""

    def __init__(self, name: str = "accuracy", dtype: str = "float32") -> None:
        super().__init__(name=name, dtype=dtype)

    def update_state(self, labels: Tensor, logits: Tensor, sample_weight: Tensor = None) -> None:
        chosen = at_labels(logits, ops.cast(labels, "int32"))
        right = chosen >= ops.max(logits, axis=-1)  # several times faster than argmax
        super().update_state(*_by_token(ops.cast(right, "float32"), labels, sample_weight))


@keras.saving.register_keras_serializable("kseq")
class Perplexity(keras.metrics.Mean):
    """The exponential of the mean cross-entropy, without smoothing."""

    def __init__(self, name: str = "perplexity", dtype: str = "float32") -> None:
        super().__init__(name=name, dtype=dtype)

    def update_state(self, labels: Tensor, logits: Tensor, sample_weight: Tensor = None) -> None:
        chances = at_labels(ops.softmax(logits), ops.cast(labels, "int32"))
        super().update_state(*_by_token(-ops.log(chances + 1e-30), labels, sample_weight))

    def result(self) -> Tensor:
        return ops.exp(super().result())


def _ratio(total: Tensor, count: Tensor) -> Tensor:
    return total / ops.where(count > 0, count, 1.0)  # a replica's share of a batch may be empty


def _by_token(values: Tensor, labels: Tensor, sample_weight: Tensor) -> tuple[Tensor, Tensor]:
    """Values [B, T] and their weights, flat. Keras would average each row, padding included."""
    return ops.reshape(values, (-1,)), ops.reshape(_token_weights(labels, sample_weight), (-1,))


def _token_weights(labels: Tensor, sample_weight: Tensor) -> Tensor:
    weights = ops.cast(ops.not_equal(labels, PAD), "float32")
    if sample_weight is None:
        return weights
    sample_weight = ops.cast(sample_weight, "float32")
    return weights * (sample_weight[:, None] if len(sample_weight.shape) == 1 else sample_weight)
