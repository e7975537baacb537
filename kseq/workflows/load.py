"""Opening a model of any kind. TensorFlow is imported only for the kinds that need it."""

import logging
import os
from collections.abc import Sequence
from numbers import Integral
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, overload

from kseq.core.errors import KseqError, option
from kseq.core.files import PathLike
from kseq.core.formats import MODEL_FILE, RUN_FILE, check_version
from kseq.core.requirements import require_tensorflow_text
from kseq.runtime.bundled import BUNDLED_MODELS, DEFAULT_MODEL, bundled_path
from kseq.runtime.keras_file import read_keras_config
from kseq.runtime.metadata import damaged, parse_stored, versions
from kseq.text.translator import Translator

if TYPE_CHECKING:
    from kseq.seq2seq import Seq2Seq


@overload
def load(model: PathLike, *, trainable: Literal[True], threads: int = 1) -> "Seq2Seq": ...
@overload
def load(model: PathLike, *, trainable: bool = False, threads: int = 1) -> Translator: ...
def load(model: PathLike, *, trainable: bool = False, threads: int = 1) -> Translator:
    """Open a model of any kind. No code from the file is run.

    Args:
        model: A .keras file, a run folder, a .tflite, a SavedModel (its newest version), or a
            bundled model: "it-en" or "en-it".
        trainable: Insist on a `Seq2Seq`. For a bundled model, that is its weights in place of
            its .tflite.
        threads: How many cores a .tflite may spread a list's sentences over. The results are the
            same, and each core needs its own copy of the weights.

    >>> kseq.load("it-en").translate("Sei libero domani?")
    'Are you free tomorrow?'
    """
    return _load(model, trainable, threads)


def load_or_bundled(
    model: PathLike | None, trainable: bool = False, threads: int = 1, frugal: bool = False
) -> Translator:
    """A command's `--model`. Its default does not depend on what the current folder holds."""
    return _load(model or bundled_path(DEFAULT_MODEL, trainable), trainable, threads, frugal)


def _load(model: PathLike, trainable: bool, threads: int, frugal: bool = False) -> Translator:
    if isinstance(threads, bool) or not isinstance(threads, Integral) or threads < 1:
        raise KseqError(f"{option('threads', threads)} is not valid: use a whole number from 1.")
    path = locate_trainable(model) if trainable else locate(model)
    kind = _kind(path)
    if threads > 1 and kind != "tflite":
        message = "Warning: %s is for a .tflite. This model's framework chooses its own threads."
        logging.getLogger("kseq").warning(message, option("threads", threads))
    if kind == "savedmodel":
        require_tensorflow_text("A SavedModel")
        from kseq.runtime.saved_model import SavedModelTranslator

        return SavedModelTranslator(path)
    if kind == "keras":
        return _load_keras(path)
    from kseq.runtime.tflite import TfliteTranslator

    return TfliteTranslator(path, int(threads), frugal)


def locate(model: PathLike) -> Path:
    """The file, or the SavedModel's own folder, that `load` would open."""
    return _locate(_bundled_or_own(model, False))


def locate_trainable(model: PathLike) -> Path:
    """The .keras file behind a name."""
    path = _locate(_bundled_or_own(model, True))
    if _kind(path) != "keras":
        raise KseqError(f"{model} is an export. This needs its .keras file or run folder.")
    return path


def warn_if_reversed(model: Sequence[str] | None, corpus: Sequence[str] | None) -> None:
    """Given a model's languages and a corpus's."""
    if model and corpus and list(model) == list(corpus)[::-1] != list(corpus):
        message = "Warning: the model translates %s to %s, and these pairs run the other way. %s"
        logging.getLogger("kseq").warning(
            message, *model, f"Swap their sides with {option('columns')}."
        )


def read_run(folder: Path) -> dict[str, Any]:
    """The settings that a run folder was made with."""
    run = parse_stored((folder / RUN_FILE).read_bytes(), folder / RUN_FILE)
    check_version(run, "run", folder)
    return run


def _locate(model: PathLike) -> Path:
    """The model's file, or a SavedModel's own folder."""
    path = Path(model).expanduser()
    if not path.exists():
        raise KseqError(
            f"There is no model at {path}. Check the path, or use the bundled "
            f"{' or '.join(BUNDLED_MODELS)}."
        )
    if path.is_file() or (path / "saved_model.pb").exists():
        return path
    if (path / RUN_FILE).exists():
        read_run(path)
        if not (path / MODEL_FILE).exists():
            raise KseqError(
                f"The run in {path} has no model yet. Train on with {option('resume', True)}."
            )
        return path / MODEL_FILE
    if numbered := versions(path):
        return _locate(numbered[max(numbered)])
    raise KseqError(
        f"{path} is neither a run folder nor a SavedModel. Name one of those, or a .keras or "
        ".tflite file."
    )


def _bundled_or_own(model: PathLike, trainable: bool) -> PathLike:
    """A user's own model goes before the bundled one of its name, but a folder of data does not."""
    if (name := os.fspath(model)) not in BUNDLED_MODELS:
        return model
    path, marks = Path(model), (RUN_FILE, "saved_model.pb", "model.tflite")
    patterns = (f"{'*/' * depth}{mark}" for depth in range(3) for mark in marks)
    is_own = path.is_file() or any(any(path.glob(pattern)) for pattern in patterns)
    return model if is_own else bundled_path(name, trainable)


def _kind(path: Path) -> str:
    if path.is_dir():
        return "savedmodel"
    with path.open("rb") as file:
        start = file.read(8)
    if start[4:] == b"TFL3":
        return "tflite"
    if start[:4] == b"PK\3\4":
        return "keras"
    if len(start) < 8:
        raise damaged(path)
    raise KseqError(f"{path} is not a kseq model: it is neither a .keras nor a .tflite file.")


def _load_keras(path: Path) -> "Seq2Seq":
    config = read_keras_config(path)
    if path.suffix != ".keras":
        raise KseqError(f"Keras opens a model only by its usual suffix: rename {path} to .keras.")

    from kseq.seq2seq import Seq2Seq

    try:
        # Only numbers and plain settings are read: no class that the file names is looked up.
        model = Seq2Seq.from_config(config)
        model.load_weights(path)
    except KseqError:
        raise
    except (KeyError, TypeError, ValueError, OSError, RuntimeError) as error:
        raise damaged(path) from error
    return model
