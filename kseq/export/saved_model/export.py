"""Export to a SavedModel that TF Serving can serve as it is."""

import json
from pathlib import Path
from typing import Any

import tensorflow as tf
from tensorflow_serving.apis import prediction_log_pb2

from kseq.core.errors import KseqError
from kseq.core.files import PathLike, atomic_path
from kseq.export.common import exportable, metadata, save_graph, synthetic_sentences
from kseq.export.saved_model.check import check_saved_model
from kseq.export.saved_model.signatures import ServingGraph
from kseq.runtime.metadata import SAVED_MODEL_METADATA, versions
from kseq.seq2seq import Seq2Seq
from kseq.training.keras_internals import sentencepiece_resource


def write_saved_model(model: Seq2Seq, path: PathLike, beam: int) -> Path:
    base = Path(path).expanduser()
    if base.is_file() or (base / "saved_model.pb").exists():
        raise KseqError(f"{base} is not a folder of versions. Name the folder that holds 1/, 2/…")
    model = exportable(model, beam)
    graph = ServingGraph(model, beam)
    signatures = graph.signatures()
    sentences = synthetic_sentences(model.tokenizer, 8)

    version = base / str(max(versions(base), default=0) + 1)
    with atomic_path(version) as scratch:
        save_graph(model, signatures, scratch, sentencepiece_resource(graph.tokenizer))
        file = scratch / SAVED_MODEL_METADATA
        file.parent.mkdir()
        facts = metadata(model, "savedmodel", beam) | {"shortlist": model.shortlist is not None}
        file.write_text(json.dumps(facts), encoding="utf-8")
        _write_warm_up(file.with_name("tf_serving_warmup_requests"), signatures, sentences)
        check_saved_model(scratch, model, sentences)
    return version


def _write_warm_up(path: Path, signatures: dict[str, Any], sentences: list[str]) -> None:
    """Requests for each signature that takes text, so that no user waits for its first run."""
    requests = [(name, sentences) for name in signatures] + [("fast", sentences[:1])]
    with tf.io.TFRecordWriter(str(path)) as writer:
        for name, rows in requests:
            inputs = signatures[name].structured_input_signature[1]
            if all(spec.dtype == tf.string for spec in inputs.values()):
                log = prediction_log_pb2.PredictionLog()
                log.predict_log.request.model_spec.signature_name = name
                for key in inputs:
                    log.predict_log.request.inputs[key].CopyFrom(tf.make_tensor_proto(rows))
                writer.write(log.SerializeToString())
