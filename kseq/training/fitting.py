"""`compile` and `fit`: Keras's own, with defaults that suit translation."""

import logging
from collections.abc import Iterable, Sequence
from typing import Any

import keras
import tensorflow as tf

from kseq.errors import KseqError
from kseq.training.callbacks import NanGuard
from kseq.training.loss import Perplexity, SmoothedCrossEntropy, TokenAccuracy
from kseq.training.optimizer import ScheduledMuon, default_optimizer
from kseq.training.sampled_softmax import VocabularySample, sampled_step
from kseq.training.schedules import Schedules
from kseq.training.shortlist import IdPairs, Shortlist, learn_shortlist

_RATE_SETTERS = (keras.callbacks.LearningRateScheduler, keras.callbacks.ReduceLROnPlateau)


class Fitting(keras.Model):
    _sample: VocabularySample | None = None  # set by a run with `sampled_softmax`
    _shortlist: Shortlist | None = None

    def compile(
        self, optimizer: Any = None, loss: Any = None, metrics: Any = None, **kwargs: Any
    ) -> None:
        """As in Keras. Left out: scheduled Muon, smoothed loss, accuracy and perplexity."""
        kwargs.setdefault("jit_compile", False)  # XLA would compile again for every batch shape
        super().compile(
            optimizer=default_optimizer() if optimizer is None else optimizer,
            loss=SmoothedCrossEntropy() if loss is None else loss,
            metrics=[TokenAccuracy(), Perplexity()] if metrics is None else metrics,
            **kwargs,
        )

    def compile_from_config(self, config: dict[str, Any]) -> None:
        """Keras leaves this to any model that has its own `compile`."""
        self.compile(**keras.saving.deserialize_keras_object(config))
        self._build_training_state()

    def fit(self, x: Any = None, *args: Any, callbacks: Any = None, **kwargs: Any) -> Any:
        """As in Keras. The default optimizer's rate warms up and decays over this call's steps."""
        if _is_text(x) or _is_text(kwargs.get("validation_data")):
            raise KseqError("fit takes batches, not text: pass model.dataset(pairs).")
        self._assert_compile_called("fit")
        callbacks = list(callbacks or [])
        schedules = next((one for one in callbacks if isinstance(one, Schedules)), None)
        if schedules is None:  # otherwise a run is in charge, and calls `fit` many times
            self._learn_shortlist(_id_pairs(x))
            optimizer = getattr(self.optimizer, "inner_optimizer", self.optimizer)
            users_rate = any(isinstance(one, _RATE_SETTERS) for one in callbacks)
            schedules = Schedules(isinstance(optimizer, ScheduledMuon) and not users_rate)
            schedules.steps = None if kwargs.get("steps_per_epoch") else _count_if_unknown(x)
            callbacks.insert(0, schedules)
        if not any(isinstance(one, NanGuard) for one in callbacks):
            callbacks.insert(0, NanGuard())
        # Callbacks that add to the logs go first, for EarlyStopping and the like to see them.
        callbacks.sort(key=lambda one: not getattr(one, "adds_logs", False))
        self._build_training_state()
        kwargs.setdefault("shuffle", not isinstance(x, tf.data.Dataset))
        try:
            return super().fit(x, *args, callbacks=callbacks, **kwargs)
        finally:
            schedules.restore()

    def train_on_batch(self, *args: Any, **kwargs: Any) -> Any:
        self._shortlist = None  # it would not hold what this batch teaches
        return super().train_on_batch(*args, **kwargs)

    def _learn_shortlist(self, batches: Iterable[IdPairs]) -> None:
        """Call before training on `batches`."""
        output_bias = self._decoding.graphs.writer.output_bias.numpy()
        earlier = self._shortlist
        if earlier is None and output_bias.any():  # trained before, on pairs that a list would miss
            return
        self._shortlist = learn_shortlist(batches, len(output_bias), earlier)
        if earlier is not None and self._shortlist is None:
            message = (
                "The shortlist does not cover these pairs: a .tflite will be slower without it."
            )
            logging.getLogger("kseq").warning(message)

    def _build_training_state(self) -> None:
        with self.distribute_strategy.scope():
            if not self.optimizer.built:
                self.optimizer.build(self.trainable_variables)

    # The next three mend stock `fit` under MultiWorkerMirroredStrategy, in Keras 3.15.

    def _maybe_symbolic_build(self, iterator: Any = None, data_batch: Any = None) -> None:
        """Keras would average a batch across the workers, to learn shapes that we know."""
        ids = tf.ones((1, 1), tf.int32)
        batch = ({"source": ids, "prefix": ids}, ids, tf.ones((1, 1)))
        super()._maybe_symbolic_build(data_batch=batch)

    def train_step(self, data: Any) -> dict[str, Any]:
        if self._sample is None:
            return self._reducible(super().train_step(data))
        return self._reducible(sampled_step(self, self._sample, *data))

    def test_step(self, data: Any) -> dict[str, Any]:
        return self._reducible(super().test_step(data))

    def _reducible(self, logs: dict[str, Any]) -> dict[str, Any]:
        """Keras averages the workers' logs along axis 0, which a scalar does not have."""
        if not self.distribute_strategy.extended._in_multi_worker_mode():
            return logs
        return {name: value[None] for name, value in logs.items()}


def _is_text(data: Any) -> bool:
    """Whether `data` is a string, or a sequence of strings or of pairs of them."""
    while isinstance(data, Sequence) and not isinstance(data, str) and data:
        data = data[0]
    return isinstance(data, str)


def _id_pairs(data: Any) -> Iterable[IdPairs]:
    """Nothing, unless `data` has the form of `model.dataset` and can be read once more."""
    if not isinstance(data, tf.data.Dataset) or data.cardinality() <= 0:
        return
    match data.element_spec:
        case ({"source": _}, tf.TensorSpec() as labels, *_) if labels.shape.rank == 2:
            for inputs, labels, *_ in data.as_numpy_iterator():
                yield inputs["source"].astype("int32"), labels.astype("int32")


def _count_if_unknown(data: Any) -> int | None:
    if isinstance(data, tf.data.Dataset) and data.cardinality() == tf.data.UNKNOWN_CARDINALITY:
        return sum(1 for _ in data)
    return None
