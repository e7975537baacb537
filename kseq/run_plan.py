"""What a `kseq train` run will do, settled and checked before TensorFlow is imported."""

import hashlib
import tomllib
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import Any

from kseq.corpus import Corpus
from kseq.errors import KseqError
from kseq.formats import CHECKPOINT_FILE, RUN_FILE
from kseq.loading import read_run
from kseq.model.config import MODEL_KEYS, ModelConfig
from kseq.settings import refuse_unknown
from kseq.training.config import TrainingConfig

_TRAINING_KEYS = tuple(field.name for field in fields(TrainingConfig))
_MAY_CHANGE_ON_RESUME = {"epochs", "minutes", "patience", "tensorboard"}


@dataclass(frozen=True)
class RunPlan:
    folder: Path
    settings: dict[str, Any]  # as the user gave them
    training: TrainingConfig
    architecture: dict[str, Any]  # a preset and its overrides
    base: Path | None  # the model to fine-tune
    stored: dict[str, Any] | None  # the run that is resumed


def read_settings(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError as error:
        raise KseqError(
            f"{path} is not UTF-8 at byte {error.start}. Re-save it as UTF-8."
        ) from None
    except tomllib.TOMLDecodeError as error:
        raise KseqError(f"{path} is not valid TOML: {error}.") from None


def plan_run(folder: Path, settings: dict[str, Any], base: Path | None, resume: bool) -> RunPlan:
    for key, value in settings.items():
        if isinstance(value, dict):
            raise KseqError(f"Settings stand at the top of the file: remove the line [{key}].")
    refuse_unknown(settings, ("preset", *MODEL_KEYS, *_TRAINING_KEYS))
    training = {key: value for key, value in settings.items() if key in _TRAINING_KEYS}
    architecture = {key: value for key, value in settings.items() if key not in training}
    ModelConfig.resolve(**architecture)
    fixed = sorted(settings.keys() & {*architecture, "vocabulary_size"} - {"dropout"})
    if base is not None and fixed:
        raise KseqError(f"--from keeps that model's architecture, so leave out {fixed[0]}.")

    stored = _run_to_resume(folder, resume)
    if stored is not None:
        # Through the dataclasses, which fill in the settings that an older run lacks.
        known = asdict(TrainingConfig(**stored["training"]))
        known |= asdict(ModelConfig(**stored["model"]["model"])) | stored["settings"]
        for key in settings.keys() - _MAY_CHANGE_ON_RESUME:
            if settings[key] != known.get(key):
                raise KseqError(
                    f"The run in {folder} was not started with {key}={settings[key]!r}. Leave it "
                    "out, or start a new run with --from."
                )
        if training.keys() & {"epochs", "minutes"}:  # a new length replaces the old one
            training = {"epochs": None, "minutes": None} | training
        training, settings = stored["training"] | training, stored["settings"] | settings
    return RunPlan(folder, settings, TrainingConfig(**training), architecture, base, stored)


def fingerprint(*corpora: Corpus) -> str:
    """Identifies a run's data, since its place in other data would mean nothing."""
    digest = hashlib.sha256()
    for corpus in corpora:
        for source, target in corpus:
            digest.update(f"{source}\t{target}\n".encode())
    return digest.hexdigest()


def _run_to_resume(folder: Path, resume: bool) -> dict[str, Any] | None:
    if (folder / RUN_FILE).exists():
        if not resume:
            raise KseqError(f"{folder} already holds a run. Add --resume, or choose another --out.")
        stored = read_run(folder)
        if not (folder / CHECKPOINT_FILE).exists():
            raise KseqError(
                f"{folder} has no checkpoint left. Start a new run with --from {folder}."
            )
        return stored
    # A run that was killed while it started may have left its first checkpoint, and no more.
    names = [path.name for path in folder.iterdir()] if folder.exists() else []
    if any(not name.startswith(".") and not (resume and name == CHECKPOINT_FILE) for name in names):
        raise KseqError(f"{folder} is not empty. Choose a new folder for --out.")
    return None
