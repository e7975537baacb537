"""A run's whole state in one file, so that it is replaced in one atomic step."""

import json
import signal
import threading
from pathlib import Path
from typing import Any

import keras
import numpy as np

from kseq.core.errors import KseqError
from kseq.core.files import PathLike, atomic_path
from kseq.core.formats import FORMAT_VERSIONS, check_version
from kseq.model.backend import to_numpy
from kseq.training.progress import Position, Progress, RunCallback
from kseq.training.state import is_finite, named_state, training_state

_SECONDS = 300  # between checkpoints
_SIGNALS = (signal.SIGINT, signal.SIGTERM)


class Checkpoint(RunCallback):
    """Saves all that training needs to go on, and resumes from it when `fit` is called again.

    It writes after each epoch, every five minutes, and on Ctrl-C or SIGTERM, which then raise
    `KeyboardInterrupt`. With the same `model.dataset(...)` and `epochs`, a resumed `fit` ends with
    the weights of an uninterrupted one. Other data starts its epoch again from the first batch.

    Args:
        path: The file, such as "checkpoint.npz". Delete it to start afresh.
        write: False only reads it, as all workers but one should.

    >>> _ = model.fit(batches, epochs=2, callbacks=[kseq.Checkpoint("state.npz")], verbose=0)
    >>> more = model.fit(batches, epochs=3, callbacks=[kseq.Checkpoint("state.npz")], verbose=0)
    >>> more.epoch
    [2]
    """

    stage = 4  # last, to save what the others have recorded

    def __init__(self, path: PathLike, *, write: bool = True) -> None:
        super().__init__()
        self._path, self._write = Path(path).expanduser(), write
        self._handlers: dict[int, Any] = {}

    def attach(self, progress: Progress) -> None:
        super().attach(progress)
        if self._path.exists():
            progress.position = restore_checkpoint(self._path, self.model)
        self._saved_at, self._interrupted = progress.position.seconds, False

    def on_train_begin(self, logs: Any = None) -> None:
        if threading.current_thread() is threading.main_thread():
            self._handlers = {number: signal.signal(number, self._interrupt) for number in _SIGNALS}

    def on_train_batch_end(self, batch: int, logs: Any = None) -> None:
        overdue = self.progress.position.seconds - self._saved_at > _SECONDS
        # A checkpoint just before a validation would lose that validation.
        if (overdue or self._interrupted) and not self.progress.validation_is_due:
            self._save()

    def on_epoch_end(self, epoch: int, logs: Any = None) -> None:
        self._save()

    def on_train_end(self, logs: Any = None) -> None:
        self._save()

    def close(self) -> None:
        while self._handlers:
            signal.signal(*self._handlers.popitem())

    def _interrupt(self, *_: Any) -> None:
        self._interrupted = True  # the step in progress ends first, so the state is consistent
        self.close()  # a second signal stops at once

    def _save(self) -> None:
        self._saved_at = self.progress.position.seconds
        if self._write and not self.progress.failed and is_finite(self.model):
            save_checkpoint(self._path, self.model, self.progress.position)
        if self._interrupted:
            raise KeyboardInterrupt


def save_checkpoint(path: Path, model: keras.Model, position: Position) -> None:
    state = named_state(model)
    arrays = {name: to_numpy(variable) for name, variable in state.items()}
    for age, weights in enumerate(position.recent):
        arrays |= zip(_recent_names(model, state, age), weights, strict=True)
    header = vars(position) | {"recent": len(position.recent)}
    with atomic_path(path) as scratch, scratch.open("wb") as file:
        np.savez(
            file, header=json.dumps({"format_version": FORMAT_VERSIONS["run"], **header}), **arrays
        )


def restore_checkpoint(path: Path, model: keras.Model) -> Position:
    header, arrays = read_checkpoint(path)
    state, count = named_state(model), header["recent"]
    recent = [_recent_names(model, state, age) for age in range(count)]
    shapes = [each.shape for each in [*training_state(model), *model.weights * count]]
    names = [*state, *(name for each in recent for name in each)]
    if header.pop("format_version") < 3:  # arrays were stored by position
        arrays = {name: arrays.get(f"arr_{index}") for index, name in enumerate(names)}
    for name, shape in zip(names, shapes, strict=True):
        if getattr(arrays.get(name), "shape", None) != tuple(shape):
            raise KseqError(
                f"{path} is the checkpoint of another model or optimizer: its {name} does not "
                "fit. Build and compile the same model, or name another file."
            )
    for name, variable in state.items():
        variable.assign(arrays[name])
    header["recent"] = [[arrays[name] for name in each] for each in recent]
    return Position(**header)


def read_checkpoint(path: Path) -> tuple[dict[str, Any], dict[str, Any]]:
    """Its header, and its arrays by name."""
    with path.open("rb") as file:
        try:
            arrays = dict(np.load(file))
            header = json.loads(arrays.pop("header").item())
        except Exception as error:  # zipfile and NumPy raise a dozen kinds for a flipped byte
            raise KseqError(
                f"{path} is damaged, or is no checkpoint. Fine-tune the run's best model instead."
            ) from error
    check_version(header, "run", path)
    return header, arrays


def _recent_names(model: keras.Model, state: dict[str, Any], age: int) -> list[str]:
    names = {id(variable): name for name, variable in state.items()}
    return [f"recent/{age}/{names[id(weight)]}" for weight in model.weights]
