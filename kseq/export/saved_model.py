"""Export to a SavedModel that TF Serving can serve as it is."""

import json
from pathlib import Path
from typing import Any

import tensorflow as tf
from tensorflow_serving.apis import prediction_log_pb2

from kseq.errors import KseqError
from kseq.export.common import exportable, metadata, save_graph, synthetic_sentences
from kseq.export.saved_model_signatures import ServingGraph
from kseq.files import PathLike, atomic_path
from kseq.runtime.metadata import SAVED_MODEL_METADATA, versions
from kseq.runtime.saved_model import SavedModelTranslator
from kseq.seq2seq import Seq2Seq
from kseq.text.search_options import SearchOptions


def export_saved_model(model: Seq2Seq, path: PathLike, *, beam: int = 4) -> Path:
    """Add the next version folder under `path`, leaving the earlier ones, and return it.

    `beam` is the width of the `beam` signature, and 1 leaves it out.
    """
    base = Path(path).expanduser()
    if base.is_file() or (base / "saved_model.pb").exists():
        raise KseqError(f"{base} is not a folder of versions. Name the folder that holds 1/, 2/…")
    model = exportable(model, beam)
    graph = ServingGraph(model, beam)
    signatures = graph.signatures()
    sentences = synthetic_sentences(model.tokenizer, 8)

    version = base / str(max(versions(base), default=0) + 1)
    with atomic_path(version) as scratch:
        save_graph(model, signatures, scratch, graph.tokenizer._sentence_piece)
        facts = scratch / SAVED_MODEL_METADATA
        facts.parent.mkdir()
        facts.write_text(json.dumps(metadata(model, "savedmodel", beam)), encoding="utf-8")
        _write_warm_up(facts.with_name("tf_serving_warmup_requests"), signatures, sentences)
        _check(scratch, model, sentences)
    return version


def _write_warm_up(path: Path, signatures: dict[str, Any], sentences: list[str]) -> None:
    """One request for each signature that takes text, so that no user waits for its first run."""
    with tf.io.TFRecordWriter(str(path)) as writer:
        for name, function in signatures.items():
            inputs = function.structured_input_signature[1]
            if all(spec.dtype == tf.string for spec in inputs.values()):
                log = prediction_log_pb2.PredictionLog()
                log.predict_log.request.model_spec.signature_name = name
                for key in inputs:
                    log.predict_log.request.inputs[key].CopyFrom(tf.make_tensor_proto(sentences))
                writer.write(log.SerializeToString())


def _check(path: Path, model: Seq2Seq, sentences: list[str]) -> None:
    results = SavedModelTranslator(path)._translate_sentences(sentences, SearchOptions())
    expected = model._translate_sentences(sentences, SearchOptions())
    same = sum(a.text == b.text for a, b in zip(results, expected, strict=True))
    if same < len(sentences) / 2:  # near ties may fall differently in a barely trained model
        raise KseqError("The SavedModel translates unlike the Keras model, so it was not kept.")
