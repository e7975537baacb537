"""What a training run will do, settled and checked before Keras is imported."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import Any

import numpy as np

from kseq.core.errors import KseqError, option
from kseq.core.files import PathLike
from kseq.core.formats import CHECKPOINT_FILE, RUN_FILE
from kseq.core.settings import refuse_unknown
from kseq.corpus.mix import Mix
from kseq.model.config import MODEL_KEYS, ModelConfig
from kseq.runtime.keras_file import read_keras_config
from kseq.text.pairs import Pair
from kseq.training.config import TRANSDUCTION_TRAINING, TrainingConfig
from kseq.workflows.load import locate_trainable, read_run

_TRAINING_KEYS = tuple(field.name for field in fields(TrainingConfig))
_LENGTHS = {"epochs", "minutes", "tokens"}
_MAY_CHANGE_ON_RESUME = {*_LENGTHS, "patience", "tensorboard"}
_BEFORE_VERSION_3 = {"noise": 0.0, "drop_misaligned": False}


@dataclass(frozen=True)
class RunPlan:
    folder: Path
    settings: dict[str, Any]  # as the user gave them
    training: TrainingConfig
    architecture: dict[str, Any]  # a preset and its overrides
    base: Path | None  # the .keras file to fine-tune
    languages: Pair | None
    stored: dict[str, Any] | None  # the run that is resumed

    @property
    def legacy(self) -> bool:
        """Whether the run began in format version 1 or 2, and so draws its batches as they did."""
        return self.stored is not None and self.stored.get("legacy_batches", True)


def plan_run(
    folder: PathLike,
    settings: dict[str, Any],
    base: PathLike | None = None,
    resume: bool = False,
    languages: Sequence[str] | None = None,
) -> RunPlan:
    folder = Path(folder).expanduser()
    for key, value in settings.items():
        if isinstance(value, dict):
            raise KseqError(f"Settings stand at the top of the file: remove the line [{key}].")
    refuse_unknown(settings, ("preset", *MODEL_KEYS, *_TRAINING_KEYS))
    training = {key: value for key, value in settings.items() if key in _TRAINING_KEYS}
    architecture = {key: value for key, value in settings.items() if key not in training}
    ModelConfig.resolve(**architecture)
    if base is not None and (fixed := sorted(architecture.keys() - {"dropout"})):
        raise KseqError(
            f"{option('from')} keeps that model's architecture, so leave out {fixed[0]}."
        )
    if languages is not None and (isinstance(languages, str) or len(languages) != 2):
        raise KseqError(f"languages={languages!r} is not valid: use a pair, as ('it', 'en').")
    codes = None if languages is None else (languages[0], languages[1])

    stored = _run_to_resume(folder, resume)
    if stored is not None:
        stored["training"] = _BEFORE_VERSION_3 | stored["training"]
        _refuse_changes(folder, stored, settings, base, codes)
        if training.keys() & _LENGTHS:  # a new length replaces the old one
            training = dict.fromkeys(_LENGTHS) | training
        training, settings = stored["training"] | training, stored["settings"] | settings
    start = None if base is None or stored is not None else locate_trainable(base)
    if start is not None:
        training.setdefault("task", read_keras_config(start).get("task", "translate"))
    defaults = TRANSDUCTION_TRAINING if training.get("task") == "transduce" else {}
    config = TrainingConfig(**defaults | training)
    return RunPlan(folder, settings, config, architecture, start, codes, stored)


def fingerprint(*corpora: Sequence[Pair]) -> str:
    """Identifies a run's data, since its place in other data would mean nothing."""
    digest = hashlib.sha256()
    for corpus in corpora:
        if isinstance(corpus, Mix):
            digest.update(repr((corpus.shares, list(map(len, corpus.corpora)))).encode())
        for source, target in corpus:
            digest.update(f"{source}\t{target}\n".encode())
    return digest.hexdigest()


def best_score(folder: Path) -> float | None:
    """The kept model's BLEU or exact match. None if there is no checkpoint, as on a worker."""
    if not (folder / CHECKPOINT_FILE).exists():
        return None
    with np.load(folder / CHECKPOINT_FILE) as checkpoint:
        return json.loads(checkpoint["header"].item())["best_bleu"]


def file_fingerprint(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def _refuse_changes(
    folder: Path,
    stored: dict[str, Any],
    settings: dict[str, Any],
    base: PathLike | None,
    languages: Pair | None,
) -> None:
    # Through the dataclasses, which fill in the settings that an older run lacks.
    known = asdict(TrainingConfig(**stored["training"]))
    known |= asdict(ModelConfig(**stored["model"]["model"])) | stored["settings"]
    changes = [
        f"{key}={settings[key]!r}"
        for key in sorted(settings.keys() - _MAY_CHANGE_ON_RESUME)
        if settings[key] != known.get(key)
    ]
    if languages is not None and list(languages) != stored["model"]["languages"]:
        changes.append(f"the languages {','.join(languages)}")
    # Before version 3 a run did not record its base, and a base may since have been deleted.
    if base is not None and "base" in stored:
        try:
            same = stored["base"] == file_fingerprint(locate_trainable(base))
        except KseqError:
            same = stored["base"] is not None
        changes += [] if same else [option("from", str(base))]
    if changes:
        raise KseqError(
            f"The run in {folder} was not started with {changes[0]}. Leave it out, or start a new "
            f"run with {option('from', str(folder))}."
        )


def _run_to_resume(folder: Path, resume: bool) -> dict[str, Any] | None:
    if (folder / RUN_FILE).exists():
        if not resume:
            raise KseqError(
                f"{folder} already holds a run. Add {option('resume', True)}, or choose another "
                "folder."
            )
        stored = read_run(folder)
        if not (folder / CHECKPOINT_FILE).exists():
            raise KseqError(
                f"{folder} has no checkpoint left. Start a new run with "
                f"{option('from', str(folder))}."
            )
        return stored
    # A run that was killed while it started may have left its first checkpoint, and no more.
    names = [path.name for path in folder.iterdir()] if folder.exists() else []
    if any(not name.startswith(".") and not (resume and name == CHECKPOINT_FILE) for name in names):
        raise KseqError(f"{folder} is not empty. Choose a new folder for the run.")
    return None
