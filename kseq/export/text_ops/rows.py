"""Moving values along the rows of an integer tensor, in ops that TFLite has built in."""

import tensorflow as tf

from kseq.text.vocabulary import END


def shifted(tensor: tf.Tensor, places: int) -> tf.Tensor:
    """Shift the last axis to the right, or for negative `places` to the left, filling with 0."""
    others = [[0, 0]] * (tensor.shape.rank - 1)
    if places > 0:
        return tf.pad(tensor[..., :-places], [*others, [places, 0]])
    return tf.pad(tensor[..., -places:], [*others, [0, -places]])


def scatter_rows(values: tf.Tensor, columns: tf.Tensor, size: int) -> tf.Tensor:
    """Sum `values` [B, N] into their `columns` of [B, size]; any past the end are dropped."""
    rows = tf.shape(values)[0]
    places = tf.range(rows)[:, None] * (size + 1) + tf.minimum(columns, size)
    flat = tf.scatter_nd(tf.expand_dims(places, 2), values, [rows * (size + 1)])
    return tf.reshape(flat, (rows, size + 1))[:, :size]


def with_end(ids: tf.Tensor) -> tf.Tensor:
    """Zero-padded ids [B, N] to [B, N + 1], with the end token after each row's last."""
    ids = tf.pad(ids, [[0, 0], [0, 1]])
    absent = 1 - tf.minimum(ids, 1)
    return ids + END * (absent - shifted(absent, 1))


def compact(values: tf.Tensor, kept: tf.Tensor, size: int) -> tuple[tf.Tensor, tf.Tensor]:
    """Move each row's kept values to its front: [B, size], and how many there were."""
    counts = tf.cumsum(kept, axis=1)
    return scatter_rows(values * kept, counts - kept, size), counts[:, -1]
