"""Fetching a Hugging Face checkpoint, and converting it for CTranslate2 once."""

import json
import os
from pathlib import Path
from typing import Any

import ctranslate2
from huggingface_hub import snapshot_download
from huggingface_hub.errors import RepositoryNotFoundError

from kseq.core.console import say
from kseq.core.errors import KseqError
from kseq.core.files import atomic_path
from kseq.workflows.distill.prompts import FAMILIES

# Only data is fetched. A pickle is the last resort, and PyTorch reads tensors alone from it.
_SETTINGS = ["*.json", "*.spm", "*.model"]
_WEIGHTS = ["model*.safetensors", "pytorch_model*.bin"]


def fetch(name: str) -> tuple[Path, dict[str, Any]]:
    """The folder of a checkpoint, downloaded if `name` is not one, and its configuration."""
    if (folder := Path(name).expanduser()).is_dir():
        config = _read_config(folder, name)
    else:
        config = _read_config(_download(name, ["config.json"]), name)  # before gigabytes are sent
        for weights in _WEIGHTS:
            folder = _download(name, [*_SETTINGS, weights])
            if _weights(folder):
                break
    if not _weights(folder):
        raise KseqError(f"{name} has neither model.safetensors nor pytorch_model.bin.")
    return folder, config


def files_of(folder: Path) -> list[Path]:
    return [file for pattern in _SETTINGS for file in folder.glob(pattern)] + _weights(folder)


def convert(folder: Path, checksum: str) -> Path:
    """The checkpoint as an int8 CTranslate2 model, in the user's cache."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    path = cache / "kseq" / "teachers" / f"{checksum}-{ctranslate2.__version__}"
    if not path.exists():
        say(f"Converting the teacher, once, into {path}.")
        converter = ctranslate2.converters.TransformersConverter(
            str(folder), trust_remote_code=False
        )
        with atomic_path(path) as scratch:
            converter.convert(str(scratch), quantization="int8")
    return path


def _weights(folder: Path) -> list[Path]:
    return next(filter(None, ([*folder.glob(pattern)] for pattern in _WEIGHTS)), [])


def _download(name: str, patterns: list[str]) -> Path:
    try:
        return Path(snapshot_download(name, allow_patterns=patterns, ignore_patterns=["*/*"]))
    except RepositoryNotFoundError:
        raise KseqError(
            f"There is no model {name}, here or on Hugging Face. Check the name; for a private or "
            "gated model, log in with: hf auth login"
        ) from None
    except Exception as error:  # the Hub's client and its HTTP library share no base class
        raise KseqError(
            f"Could not download {name} from Hugging Face: {first_line(error)}. Check the name and "
            "the connection, or name a folder that holds the model."
        ) from error


def _read_config(folder: Path, name: str) -> dict[str, Any]:
    try:
        config = json.loads((folder / "config.json").read_bytes())
        family = config["model_type"]
    except (FileNotFoundError, ValueError, TypeError, KeyError):
        raise KseqError(
            f"{name} has no config.json with a model_type. Name a model as Transformers saves it."
        ) from None
    if family not in FAMILIES:
        raise KseqError(
            f"{name} is a {family!r} model. A teacher is Marian (OPUS-MT), M2M100, NLLB or T5."
        )
    return config


def first_line(error: Exception) -> str:
    return (str(error).strip() or type(error).__name__).splitlines()[0].rstrip(".")
