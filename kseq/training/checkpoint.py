"""A run's whole state in one file, so that it is replaced in one atomic step."""

import json
import zipfile
from dataclasses import asdict, dataclass, field
from pathlib import Path

import keras
import numpy as np

from kseq.errors import KseqError
from kseq.files import atomic_path
from kseq.formats import FORMAT_VERSIONS, check_version
from kseq.training.callbacks import training_state

Weights = list[np.ndarray]


@dataclass
class Position:
    """How far a run has come."""

    step: int = 0
    seconds: float = 0.0
    history: list[dict[str, float]] = field(default_factory=list)  # a row for each validation
    best_bleu: float = -1.0  # of the model that is kept


def save_checkpoint(
    path: Path, model: keras.Model, position: Position, recent: list[Weights]
) -> None:
    """`recent` holds the weights at the last few validations, for averaging."""
    header = {"format_version": FORMAT_VERSIONS["run"], "recent": len(recent), **asdict(position)}
    arrays = [variable.numpy() for variable in training_state(model)]
    arrays += [array for weights in recent for array in weights]
    with atomic_path(path) as scratch:
        np.savez(scratch, *arrays, header=json.dumps(header))


def restore_checkpoint(path: Path, model: keras.Model) -> tuple[Position, list[Weights]]:
    try:
        with np.load(path) as stored:
            header = json.loads(stored["header"].item())
            arrays = iter([stored[f"arr_{index}"] for index in range(len(stored) - 1)])
    except (zipfile.BadZipFile, EOFError, KeyError, ValueError) as error:
        raise KseqError(f"{path} is damaged. Start a new run with --from {path.parent}.") from error
    check_version(header, "run", path)
    for variable in training_state(model):
        variable.assign(next(arrays))
    recent = [[next(arrays) for _ in model.weights] for _ in range(header.pop("recent"))]
    del header["format_version"]
    return Position(**header), recent
