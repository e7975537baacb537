"""Export to one .tflite that takes text and gives text."""

import tempfile
from collections.abc import Callable
from functools import partial
from typing import Any, Literal

import tensorflow as tf

from kseq.errors import KseqError
from kseq.export import flatbuffer
from kseq.export.common import exportable, metadata, save_graph
from kseq.export.quantize import to_float16, to_integers
from kseq.export.shortlist_graph import ShortlistGraph
from kseq.export.tflite_check import TfliteReport, check_tflite
from kseq.export.tflite_signatures import signatures
from kseq.files import PathLike, atomic_path, refuse_overwrite
from kseq.seq2seq import Seq2Seq

_BITS = {"int8": 8, "int4": 4}
_QUANTIZERS: dict[str, Callable[[Any, int], None]] = {
    **{name: partial(to_integers, bits=bits) for name, bits in _BITS.items()},
    "float16": to_float16,
    "none": lambda model, table_rows: None,
}


def export_tflite(
    model: Seq2Seq,
    path: PathLike,
    *,
    quantize: Literal["int8", "int4", "float16", "none"] = "int8",
    beam: int = 4,
    fast: bool = True,
    shortlist: bool = True,
    overwrite: bool = False,
) -> TfliteReport:
    """Write the translator as a .tflite, after checking it in LiteRT against the Keras model.

    `beam` is the width of the file's beam search, and 1 leaves it out. `fast=False` leaves out
    the short and batched signatures: the file exports sooner and needs less memory to run.
    `shortlist=False` has a quantized file search the whole vocabulary, as an exact one does.
    """
    if quantize not in _QUANTIZERS:
        choices = "'int8', 'int4', 'float16' or 'none'"
        raise KseqError(f"quantize={quantize!r} is not valid: use {choices}.")
    refuse_overwrite(path, overwrite)
    model = exportable(model, beam)
    shortlister = None
    if shortlist and quantize != "none" and model._shortlist is not None:
        shortlister = ShortlistGraph(model._decoding, model._shortlist, _BITS.get(quantize))
    with atomic_path(path) as scratch:
        converted = flatbuffer.unpack(_convert(model, beam, fast, shortlister))
        _QUANTIZERS[quantize](converted, model.tokenizer.vocabulary_size)
        table = flatbuffer.signature_table(converted)
        facts = metadata(model, "tflite", beam) | {"quantize": quantize, "signatures": table}
        facts["shortlist"] = shortlister is not None
        scratch.write_bytes(flatbuffer.pack(converted, facts))
        return check_tflite(scratch, model)


def _convert(model: Seq2Seq, beam: int, fast: bool, shortlister: ShortlistGraph | None) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        save_graph(model, signatures(model, beam, fast, shortlister), folder)
        return tf.lite.TFLiteConverter.from_saved_model(folder).convert()
