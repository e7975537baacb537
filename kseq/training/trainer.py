"""The loop of `kseq train`: stock `fit` from one validation to the next, with checkpoints."""

import csv
import math
import signal
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from kseq.errors import KseqError
from kseq.evaluation.scores import evaluate
from kseq.files import atomic_path
from kseq.formats import CHECKPOINT_FILE, HISTORY_FILE
from kseq.training.batches import Batches
from kseq.training.callbacks import NanGuard
from kseq.training.checkpoint import Position, Weights, restore_checkpoint, save_checkpoint
from kseq.training.config import TrainingConfig
from kseq.training.schedules import Schedules

_VALIDATION_STEPS = 1000  # a long epoch is also validated this often
_CHECKPOINT_SECONDS = 300
_FEWEST_STEPS, _FEWEST_EPOCHS = 1000, 8  # of a run whose length the user leaves open


class Trainer(keras.callbacks.Callback):
    """Trains a compiled model into `folder`, from its checkpoint if it has one.

    `keep` is given the weights of each best model so far. Of several workers, one is the `chief`
    and the others write nothing.
    """

    def __init__(
        self,
        model: Any,
        config: TrainingConfig,
        batches: Batches,
        valid: Sequence[tuple[str, str]],
        folder: Path,
        keep: Callable[[Weights], None],
        chief: bool,
    ) -> None:
        super().__init__()
        self.set_model(model)
        self._config, self._batches, self._folder = config, batches, folder
        self._valid, self._valid_batches = valid, model.dataset(valid, batch_tokens=2048)
        self._keep, self._chief = keep, chief
        epochs = config.epochs or max(_FEWEST_EPOCHS, math.ceil(_FEWEST_STEPS / batches.steps))
        # Unless the user counts epochs, very short ones share a validation and its checkpoint.
        self._round = batches.steps * (1 if config.epochs else math.ceil(50 / batches.steps))
        timed_only = config.minutes is not None and config.epochs is None
        self._last_step = math.inf if timed_only else epochs * batches.steps
        self._last_second = 60 * (config.minutes or math.inf)

        self._checkpoint = folder / CHECKPOINT_FILE
        self._recent: list[Weights] = []
        self.position = Position()
        model._build_training_state()
        if self._checkpoint.exists():
            self.position, self._recent = restore_checkpoint(self._checkpoint, model)
        self._saved_at = self.position.seconds
        self._clock: float | None = None  # starts after the first step, which traces the graph
        self._interrupted = False

    def progress(self) -> float:
        """From 0 to 1, by steps or by time, whichever is further along."""
        steps, seconds = self.position.step, self.position.seconds
        return max(steps / self._last_step, seconds / self._last_second)

    def run(
        self, on_step: Callable[[float, float], None], on_validation: Callable[[dict], None]
    ) -> None:
        """Train to the end. `on_step` gets the progress and the loss."""
        self._on_step = on_step
        previous = signal.signal(signal.SIGINT, self._interrupt)
        try:
            while self.progress() < 1 and not (self._interrupted or self._out_of_patience()):
                due = self.position.step + self._steps_to_validation()
                logs = self._fit_to_next_validation()
                if self.position.step == due or self.progress() >= 1:
                    on_validation(self._validate(logs))
        finally:
            signal.signal(signal.SIGINT, previous)
        if self._interrupted:
            self.save()
            if not self.position.history:
                self._keep_if_best(-1.0)
            raise KeyboardInterrupt
        self._try_average()

    def on_train_batch_end(self, batch: int, logs: Any = None) -> None:
        now = time.monotonic()
        self.position.step += 1
        self.position.seconds += now - (self._clock or now)
        self._clock = now
        self._on_step(self.progress(), logs["loss"])
        if self._interrupted or self.progress() >= 1:
            self.model.stop_training = True
        elif self.position.seconds - self._saved_at > _CHECKPOINT_SECONDS:
            self.save()

    def _interrupt(self, *_: Any) -> None:
        self._interrupted = True  # the step in progress ends first, so the state is consistent
        signal.signal(signal.SIGINT, signal.default_int_handler)

    def _fit_to_next_validation(self) -> dict[str, float]:
        guard = NanGuard()
        try:
            history = self.model.fit(
                self._batches.stream(self.position.step),
                steps_per_epoch=self._steps_to_validation(),
                callbacks=[Schedules(sets_rate=True, progress=self.progress), self, guard],
                verbose=0,
            )
        except tf.errors.ResourceExhaustedError as error:
            raise KseqError("Out of memory. Train with a smaller batch_tokens or width.") from error
        if guard.tripped:
            if not self.position.history:
                self._keep_if_best(-1.0)
            raise KseqError(
                f"The loss stopped being finite at step {self.position.step}. {self._folder} "
                "keeps the last good model. Start a new run with a lower learning_rate."
            )
        return {name: values[-1] for name, values in history.history.items()}

    def _steps_to_validation(self) -> int:
        within = self.position.step % self._round
        return min(self._round - within, _VALIDATION_STEPS - within % _VALIDATION_STEPS)

    def _validate(self, logs: dict[str, float]) -> dict[str, float]:
        position = self.position
        measured = self.model.evaluate(self._valid_batches, return_dict=True, verbose=0)
        row = {
            "epoch": round(position.step / self._batches.steps, 3),
            "step": position.step,
            "seconds": round(position.seconds, 1),
            **logs,
            **{f"val_{name}": value for name, value in measured.items()},
            "val_bleu": self._bleu(),
        }
        position.history.append(row)
        self._recent = [*self._recent, self.model.get_weights()][-self._config.average :]
        self._keep_if_best(row["val_bleu"])
        self.save()
        if self._chief and self._config.tensorboard:
            with tf.summary.create_file_writer(str(self._folder / "tensorboard")).as_default():
                for name, value in row.items():
                    tf.summary.write(name, float(value), position.step, _scalar_metadata())
        return row

    def _bleu(self) -> float:
        return evaluate(self.model, self._valid, tokenize=self._config.tokenize).bleu

    def _keep_if_best(self, bleu: float) -> None:
        if bleu >= self.position.best_bleu:
            self.position.best_bleu = bleu
            if self._chief:
                self._keep(self.model.get_weights())

    def _try_average(self) -> None:
        if len(self._recent) > 1:
            arrays = zip(*self._recent, strict=True)
            self.model.set_weights([np.mean(each, axis=0) for each in arrays])
            self._keep_if_best(self._bleu())
            self.model.set_weights(self._recent[-1])
            self.save()

    def _out_of_patience(self) -> bool:
        scores = [row["val_bleu"] for row in self.position.history]
        since_best = len(scores) - 1 - scores.index(max(scores)) if scores else 0
        return since_best >= (self._config.patience or math.inf)

    def save(self) -> None:
        """Write the checkpoint and the history, unless the weights have gone bad."""
        self._saved_at = self.position.seconds
        if not self._chief or not all(np.isfinite(w).all() for w in self.model.get_weights()):
            return
        save_checkpoint(self._checkpoint, self.model, self.position, self._recent)
        if history := self.position.history:
            with (
                atomic_path(self._folder / HISTORY_FILE) as scratch,
                scratch.open("w", encoding="utf-8", newline="") as file,
            ):
                writer = csv.DictWriter(file, history[0])
                writer.writeheader()
                writer.writerows(history)


def _scalar_metadata() -> Any:
    """What `tf.summary.scalar` attaches; that function itself needs TensorBoard installed."""
    return tf.compat.v1.SummaryMetadata(plugin_data={"plugin_name": "scalars"})
