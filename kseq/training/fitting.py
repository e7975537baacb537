"""`compile` and `fit`: Keras's own, with defaults that suit translation."""

import gc
import inspect
from collections.abc import Sequence
from contextlib import ExitStack, nullcontext
from typing import Any

import keras

from kseq.core.errors import KseqError
from kseq.decoding.shortlist import Shortlist
from kseq.model.backend import BACKEND, TENSORFLOW, Tensor
from kseq.model.network import Network
from kseq.training import datasets
from kseq.training import keras_internals as internals
from kseq.training.budget import Budget
from kseq.training.checkpoint import Checkpoint
from kseq.training.config import TrainingConfig
from kseq.training.loss import Perplexity, SmoothedCrossEntropy, TokenAccuracy, TokenMeanLoss
from kseq.training.nan_guard import NanGuard
from kseq.training.optimizer import LEARNING_RATE, ScheduledMuon, default_optimizer
from kseq.training.progress import ENDLESS, Progress, RunCallback
from kseq.training.schedules import Schedules
from kseq.training.shortlist import ShortlistFromData

_RATE_SETTERS = (keras.callbacks.LearningRateScheduler, keras.callbacks.ReduceLROnPlateau)
_FIT = inspect.signature(keras.Model.fit)


class Fitting(internals.BuiltWithoutData):
    """The part of `Seq2Seq` that trains its `network`."""

    network: Network
    shortlist: Shortlist | None
    _sample: Any  # a VocabularySample, whose module needs TensorFlow

    def compile(
        self,
        optimizer: Any = None,
        loss: Any = None,
        metrics: Any = None,
        *,
        learning_rate: float = LEARNING_RATE,
        weight_decay: float = 0.01,
        label_smoothing: float = 0.1,
        sampled_softmax: bool = False,
        **kwargs: Any,
    ) -> None:
        """Prepare for `fit`, as in Keras. Every argument has a default that suits translation.

        Args:
            optimizer: By default Muon for matrices and AdamW for the rest, on a schedule.
            loss: By default label-smoothed cross-entropy, as a mean over target tokens.
            metrics: By default accuracy and perplexity, as means over target tokens.
            learning_rate: The peak of the default optimizer's schedule. To fine-tune, try 0.001.
            weight_decay: That of the default optimizer.
            label_smoothing: That of the default loss.
            sampled_softmax: Score a sample of the vocabulary at each training step, which is
                faster for a large one. It needs the default loss and metrics. JAX and PyTorch
                score all of it.
            **kwargs: Those of `keras.Model.compile`.

        >>> model.compile(learning_rate=0.001, sampled_softmax=True)
        """
        settings: dict[str, Any] = {"learning_rate": learning_rate, "weight_decay": weight_decay}
        TrainingConfig(**settings, label_smoothing=label_smoothing, sampled_softmax=sampled_softmax)
        if sampled_softmax and (loss is not None or metrics):
            raise KseqError(
                "sampled_softmax renumbers the tokens at each step, which a loss or a metric of "
                "your own would not know. Use one or the other."
            )
        if optimizer is None:
            optimizer = default_optimizer(**settings)
        # Under TensorFlow, batches come in any shape, and XLA would compile again for each.
        kwargs.setdefault("jit_compile", BACKEND == "jax" and not kwargs.get("run_eagerly"))
        super().compile(
            optimizer=optimizer,
            loss=SmoothedCrossEntropy(label_smoothing) if loss is None else loss,
            metrics=[TokenAccuracy(), Perplexity()] if metrics is None else metrics,
            **kwargs,
        )
        internals.replace_loss_tracker(self, TokenMeanLoss())
        if muon := self._muon():
            muon.set_token_tables(self.network.token_tables)
        self._samples_softmax, self._sample = sampled_softmax and TENSORFLOW, None

    def compile_from_config(self, config: dict[str, Any]) -> None:
        """Keras leaves this to any model that has its own `compile`."""
        self.compile(**keras.saving.deserialize_keras_object(config))
        self._build_optimizer()

    def fit(self, x: Any = None, *args: Any, **kwargs: Any) -> keras.callbacks.History:
        """Train, as in Keras. The default optimizer's rate warms up and decays over this call.

        Args:
            x: The batches of `model.dataset(pairs)`, or a dataset mapped through `preprocessor`.
            *args: Those of `keras.Model.fit`.
            **kwargs: The same. `callbacks` may hold `Budget`, `Checkpoint`, `KeepBest` and
                `ValidationBleu` beside Keras's own, in any order.

        >>> history = model.fit(batches, validation_data=model.dataset(valid), verbose=0)
        >>> "val_perplexity" in history.history
        True
        """
        options = _FIT.bind(self, x, *args, **kwargs).arguments
        del options["self"]
        if _is_text(x) or _is_text(options.get("validation_data")):
            raise KseqError("fit takes batches, not text: pass model.dataset(pairs).")
        if not self.compiled:
            raise ValueError("You must call `compile()` before calling `fit()`.")
        self._build_optimizer()
        self._prepare_sample(x)
        callbacks = options["callbacks"] = self._with_own_callbacks(
            x, options.get("callbacks") or []
        )
        progress = _progress(options)
        with ExitStack() as stack:
            for callback in callbacks:
                if isinstance(callback, RunCallback):
                    callback.set_model(self)
                    callback.attach(progress)
                    stack.callback(callback.close)
            if any(isinstance(callback, Checkpoint) for callback in callbacks):
                options |= _resuming(x, progress)
            options.setdefault("shuffle", not (datasets.is_tf_dataset(x) or datasets.batches_of(x)))
            # Keras drops an unfinished iterator in a cycle. Freed after its dataset, which lives
            # only in this call, it would have TensorFlow print a traceback.
            stack.callback(gc.collect)
            return super().fit(**options)

    def train_on_batch(self, *args: Any, **kwargs: Any) -> Any:
        self.shortlist = None  # it would not hold what this batch teaches
        return super().train_on_batch(*args, **kwargs)

    def compute_loss(
        self,
        x: Any = None,
        y: Tensor = None,
        y_pred: Tensor = None,
        sample_weight: Tensor = None,
        training: bool = True,
    ) -> Tensor:
        loss = super().compute_loss(x, y, y_pred, sample_weight, training)
        internals.loss_tracker(self).add_batch(loss, y, sample_weight)
        return loss

    if TENSORFLOW:  # the other back ends' steps take other arguments, and need nothing added

        def train_step(self, data: Any) -> dict[str, Any]:
            if self._sample is None:
                return self._reducible(super().train_step(data))
            return self._reducible(self._sample.train_step(self, data))

        def test_step(self, data: Any) -> dict[str, Any]:
            return self._reducible(super().test_step(data))

    def _reducible(self, logs: dict[str, Any]) -> dict[str, Any]:
        """Keras averages the workers' logs along axis 0, which a scalar does not have."""
        if not internals.has_several_workers(self):
            return logs
        return {name: value[None] for name, value in logs.items()}

    def _muon(self) -> ScheduledMuon | None:
        optimizer = getattr(self.optimizer, "inner_optimizer", self.optimizer)
        return optimizer if isinstance(optimizer, ScheduledMuon) else None

    def _build_optimizer(self) -> None:
        with self.distribute_strategy.scope() if TENSORFLOW else nullcontext():
            if not self.optimizer.built:
                self.optimizer.build(self.trainable_variables)

    def _prepare_sample(self, data: Any) -> None:
        if self._samples_softmax:
            from kseq.training.sampled_softmax import VocabularySample

            self._sample = VocabularySample.of(data, self.network.vocabulary_size)
            self.make_train_function(force=True)

    def _with_own_callbacks(self, data: Any, given: Any) -> list[Any]:
        users_rate = any(isinstance(callback, _RATE_SETTERS) for callback in given)
        own = [NanGuard(), Schedules(sets_rate=bool(self._muon()) and not users_rate)]
        if not any(isinstance(callback, ShortlistFromData) for callback in given):
            own.append(ShortlistFromData(datasets.id_pairs(data)))
        return sorted([*own, *given], key=lambda callback: getattr(callback, "stage", 3))


def _progress(options: dict[str, Any]) -> Progress:
    if any(isinstance(callback, Budget) for callback in options["callbacks"]):
        options.setdefault("epochs", ENDLESS)
    batches = datasets.batches_of(options["x"])
    epochs = range(options.get("initial_epoch", 0), options.get("epochs", 1))
    progress = Progress(epochs, batches.batch_tokens if batches else None)
    if steps := options.get("steps_per_epoch") or datasets.count_batches(options["x"]):
        progress.count_in_epochs_of(steps)
    return progress


def _resuming(data: Any, progress: Progress) -> dict[str, Any]:
    """The arguments that take `fit` on from the checkpoint's step."""
    step, steps = progress.position.step, progress.epoch_steps
    if steps is None:
        raise KseqError("A Checkpoint needs the length of an epoch: pass steps_per_epoch.")
    ended = progress.share >= 1 or any(check() for check in progress.stop_checks)
    options: dict[str, Any] = {"initial_epoch": progress.epochs.stop if ended else step // steps}
    if batches := datasets.batches_of(data):
        options |= {"x": datasets.stream(batches, step), "steps_per_epoch": steps}
    return options


def _is_text(data: Any) -> bool:
    """Whether `data` is a string, or a sequence of strings or of pairs of them."""
    while isinstance(data, Sequence) and not isinstance(data, str) and data:
        data = data[0]
    return isinstance(data, str)
