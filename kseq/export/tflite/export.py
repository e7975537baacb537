"""Export to one .tflite that takes text and gives text."""

import tempfile
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import tensorflow as tf

from kseq.core.errors import KseqError
from kseq.core.files import PathLike, atomic_path, refuse_overwrite
from kseq.export.common import exportable, metadata, save_graph
from kseq.export.tflite import flatbuffer
from kseq.export.tflite.check import TfliteReport, check_tflite
from kseq.export.tflite.quantize import to_float16, to_integers
from kseq.export.tflite.shortlist_graph import ShortlistGraph
from kseq.export.tflite.signatures import searches, signatures
from kseq.export.tflite.subroutines import link
from kseq.seq2seq import Seq2Seq

_BITS = {"int8": 8, "int4": 4}
_QUANTIZERS: dict[str, Callable[[Any, list[np.ndarray]], None]] = {
    **{name: partial(to_integers, bits=bits) for name, bits in _BITS.items()},
    "float16": to_float16,
    "none": lambda model, tables: None,
}


def write_tflite(
    model: Seq2Seq,
    path: PathLike,
    quantize: str,
    beam: int,
    fast: bool,
    shortlist: bool,
    overwrite: bool,
) -> TfliteReport:
    if quantize not in _QUANTIZERS:
        choices = "'int8', 'int4', 'float16' or 'none'"
        raise KseqError(f"quantize={quantize!r} is not valid: use {choices}.")
    refuse_overwrite(path, overwrite)
    model = exportable(model, beam)
    shortlister = None
    if shortlist and quantize != "none" and model.shortlist is not None:
        shortlister = ShortlistGraph(model, model.shortlist, _BITS.get(quantize))
    with atomic_path(path) as scratch:
        converted = flatbuffer.unpack(_convert(model, beam, fast, shortlister))
        link(converted)
        _QUANTIZERS[quantize](converted, [each.numpy() for each in model.network.token_tables])
        table = flatbuffer.signature_table(converted)
        for name, search in searches(model, beam, fast).items():
            table[name]["source_tokens"] = search.size.source_tokens
        facts = metadata(model, "tflite", beam) | {"quantize": quantize, "signatures": table}
        facts["subgraphs"] = flatbuffer.subgraph_table(converted)
        facts["shortlist"] = shortlister is not None
        if shortlister and (calibration := model.get_config()["shortlist_calibration"]):
            facts["calibration"] = calibration
        scratch.write_bytes(flatbuffer.pack(converted, facts))
        return check_tflite(scratch, model)


def _convert(model: Seq2Seq, beam: int, fast: bool, shortlister: ShortlistGraph | None) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        save_graph(model, signatures(model, beam, fast, shortlister), folder)
        converter = tf.lite.TFLiteConverter.from_saved_model(folder)
        converter.allow_custom_ops = True  # for `link`, which leaves none
        return converter.convert()
