"""Exporting a model. What an export needs is checked before it is imported."""

from pathlib import Path
from typing import TYPE_CHECKING, Literal

import keras

from kseq.core.files import PathLike
from kseq.core.requirements import require_tensorflow, require_tensorflow_text
from kseq.seq2seq import Seq2Seq

if TYPE_CHECKING:
    from kseq.export.tflite.check import TfliteReport


def export_tflite(
    model: Seq2Seq,
    path: PathLike,
    *,
    quantize: Literal["int8", "int4", "float16", "none"] = "int8",
    beam: int = 4,
    fast: bool = True,
    shortlist: bool = True,
    overwrite: bool = False,
) -> "TfliteReport":
    """Write the translator as one .tflite, after checking it in LiteRT against the Keras model.

    Returns a report with the file's `size` in bytes, its `agreement` with Keras on next tokens,
    and its `logit_error`.

    Args:
        model: A Keras model, such as `kseq.load(run, trainable=True)`.
        path: The file to write.
        quantize: How the weights are stored.
        beam: The width of the file's beam search; 1 leaves it out.
        fast: False leaves out the short and batched signatures, so that the file exports sooner
            and needs less memory to run.
        shortlist: False has a quantized file search the whole vocabulary, as an exact one does.
        overwrite: Replace a file that is there.

    >>> report = kseq.export_tflite(model, "model.tflite", beam=1, fast=False)
    >>> report.size < 2_000_000
    True
    """
    require_tensorflow("Exporting", keras.config.backend())
    from kseq.export.tflite.export import write_tflite

    return write_tflite(model, path, quantize, beam, fast, shortlist, overwrite)


def export_saved_model(model: Seq2Seq, path: PathLike, *, beam: int = 4) -> Path:
    """Add the next version of a SavedModel for TF Serving, and return its folder.

    Args:
        model: A Keras model, such as `kseq.load(run, trainable=True)`.
        path: The folder of numbered versions. Earlier ones stay.
        beam: The width of the `beam` signature; 1 leaves it out.

    >>> kseq.export_saved_model(model, "serving", beam=1).name
    '1'
    """
    require_tensorflow_text("A SavedModel", keras.config.backend())
    from kseq.export.saved_model.export import write_saved_model

    return write_saved_model(model, path, beam)
