"""The loss's tensor operations, for JAX and PyTorch."""

from keras import ops

from kseq.model.backend import Tensor


def at_labels(values: Tensor, labels: Tensor) -> Tensor:
    """[B, T, V] and [B, T] to [B, T]."""
    return ops.take_along_axis(values, labels[..., None], axis=-1)[..., 0]


def smoothed_losses(labels: Tensor, logits: Tensor, smoothing: float) -> Tensor:
    expected = (1 - smoothing) * at_labels(logits, labels) + smoothing * ops.mean(logits, axis=-1)
    return ops.logsumexp(logits, axis=-1) - expected


def sum_over_replicas(value: Tensor) -> Tensor:
    """These back ends show a step the whole batch."""
    return value
