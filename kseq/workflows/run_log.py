"""Callbacks that report a run: to its folder, and to the terminal."""

import csv
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from kseq.core.console import progress_bar, say
from kseq.core.files import atomic_path
from kseq.core.formats import HISTORY_FILE
from kseq.core.requirements import require_tensorflow
from kseq.core.tasks import DECIDING_METRIC, METRIC_LABELS
from kseq.training.progress import RunCallback
from kseq.training.validation import ValidationBleu

_FIRST_COLUMNS = ("epoch", "step", "seconds")


class HistoryFiles(RunCallback):
    def __init__(self, folder: Path, tensorboard: bool) -> None:
        super().__init__()
        self._folder, self._tensorboard = folder, tensorboard
        if tensorboard:
            require_tensorflow("tensorboard = true")

    def on_epoch_end(self, epoch: int, logs: Any = None) -> None:
        history = self.progress.position.history
        if self.progress.failed:
            return
        with (
            atomic_path(self._folder / HISTORY_FILE) as scratch,
            scratch.open("w", encoding="utf-8", newline="") as file,
        ):
            names = dict.fromkeys([*_FIRST_COLUMNS, *(name for row in history for name in row)])
            writer = csv.DictWriter(file, names, restval="nan")
            writer.writeheader()
            writer.writerows(row | {"step": int(row["step"])} for row in history)
        if self._tensorboard:
            self._write_summary(history[-1])

    def _write_summary(self, row: dict[str, float]) -> None:
        import tensorflow as tf

        # What `tf.summary.scalar` attaches; that function itself needs TensorBoard installed.
        scalar = tf.compat.v1.SummaryMetadata(plugin_data={"plugin_name": "scalars"})
        with tf.summary.create_file_writer(str(self._folder / "tensorboard")).as_default():
            for name, value in row.items():
                tf.summary.write(name, value, int(row["step"]), scalar)


class ConsoleReport(RunCallback):
    """With a `baseline`, it first shows how the model scores before any step."""

    stage = 5  # after the checkpoint, so that what it reports is saved

    def __init__(self, baseline: ValidationBleu | None) -> None:
        super().__init__()
        self._baseline, self._bar = baseline, ExitStack()

    def on_train_begin(self, logs: Any = None) -> None:
        step = self.progress.position.step
        resumed = f" Resuming at step {step:,}." if step else ""
        say(f"The model has {self.model.count_params():,} parameters.{resumed}")
        if self._baseline is not None:
            say(f"before fine-tuning: validation {self._score_text(self._baseline.scores())}")
        if self.progress.share >= 1:
            say(
                "The run is at its end. To go on, give a larger total of epochs, minutes or tokens."
            )
        self._show = self._bar.enter_context(progress_bar("Training"))

    def on_train_batch_end(self, batch: int, logs: Any = None) -> None:
        self._show(self.progress.share, f"loss {logs['loss']:.2f}")

    def on_epoch_end(self, epoch: int, logs: Any = None) -> None:
        if not self.progress.failed:
            say(
                "epoch {epoch:g}, step {step}: loss {loss:.3f}; validation loss {val_loss:.3f}, "
                "perplexity {val_perplexity:.2f}, ".format_map(logs)
                + self._score_text(logs)
            )

    def close(self) -> None:
        self._bar.close()

    def _score_text(self, scores: dict[str, float]) -> str:
        key, label = f"val_{DECIDING_METRIC[self.model.task]}", METRIC_LABELS[self.model.task]
        each = [
            f"{name.removeprefix(f'{key}_')} {value:.1f}"
            for name, value in scores.items()
            if name.startswith(f"{key}_")
        ]
        return f"{label} {scores[key]:.1f}" + (f" ({', '.join(each)})" if each else "")
