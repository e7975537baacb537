"""Batches in the form that the back end's `fit` reads."""

import itertools
from collections.abc import Iterator
from typing import Any

import keras

from kseq.model.backend import TENSORFLOW
from kseq.training.batches import Batch, Batches
from kseq.training.encoded import IdPairs

if TENSORFLOW:
    import tensorflow as tf


def epochs(batches: Batches) -> Any:
    """A dataset of one epoch, which is the next one each time that it is read."""
    if not TENSORFLOW:
        return _PyBatches(batches)
    starts = itertools.count(0, batches.steps)
    dataset = _from_generator(lambda: itertools.islice(batches.stream(next(starts)), batches.steps))
    dataset = dataset.apply(tf.data.experimental.assert_cardinality(batches.steps))
    dataset.kseq_batches = batches
    return dataset


def stream(batches: Batches, first_step: int) -> Any:
    """A dataset of epoch after epoch, from any step."""
    if not TENSORFLOW:
        return batches.stream(first_step)  # a PyDataset may not go on after an epoch ends early
    return _from_generator(lambda: batches.stream(first_step))


def batches_of(data: Any) -> Batches | None:
    """What is behind a dataset, if it comes straight from `epochs`."""
    return getattr(data, "kseq_batches", None)


def is_tf_dataset(data: Any) -> bool:
    return hasattr(data, "as_numpy_iterator")


def count_batches(data: Any) -> int | None:
    """The length of a dataset, by reading it if it does not know. None for other data."""
    if batches := batches_of(data):
        return batches.steps
    if not is_tf_dataset(data) or data.cardinality() == -1:  # infinite
        return None
    return len(data) if data.cardinality() >= 0 else sum(1 for _ in data)


def id_pairs(data: Any) -> Iterator[IdPairs]:
    """One epoch's ids. Nothing, unless `data` has the form of `epochs` and can be read again."""
    elements: Any = ()
    if batches := batches_of(data):
        elements = itertools.islice(batches.stream(0), batches.steps)
    elif is_tf_dataset(data) and data.cardinality() > 0:
        match data.element_spec:
            case ({"source": _}, labels, *_) if len(getattr(labels, "shape", ())) == 2:
                elements = data.as_numpy_iterator()
    for inputs, labels, *_ in elements:
        yield inputs["source"].astype("int32"), labels.astype("int32")


def _from_generator(generator: Any) -> Any:
    ids = tf.TensorSpec((None, None), tf.int32)
    spec = ({"source": ids, "prefix": ids}, ids, tf.TensorSpec((None, None), tf.float32))
    # Every worker makes the same batches, and tf.distribute gives each its share of the rows.
    options = tf.data.Options()
    options.experimental_distribute.auto_shard_policy = tf.data.experimental.AutoShardPolicy.DATA
    return tf.data.Dataset.from_generator(generator, output_signature=spec).with_options(options)


class _PyBatches(keras.utils.PyDataset):
    def __init__(self, batches: Batches) -> None:
        super().__init__()
        self.kseq_batches, self._first_step = batches, 0

    def __len__(self) -> int:
        return self.kseq_batches.steps

    def __getitem__(self, index: int) -> Batch:
        if not 0 <= index < len(self):
            raise IndexError(index)
        return self.kseq_batches.at(self._first_step + index)

    def on_epoch_end(self) -> None:
        self._first_step += len(self)
