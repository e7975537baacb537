"""Each export's self-check refuses a file that is broken on purpose."""

import numpy as np
import pytest
import tensorflow as tf

import kseq
from kseq.export.saved_model import check as saved_check
from kseq.export.saved_model.signatures import ServingGraph
from kseq.export.tflite import check as tflite_check
from kseq.export.tflite import signatures as tflite_signatures
from kseq.runtime.saved_model import SavedModelTranslator
from kseq.runtime.tflite import TfliteTranslator

SENTENCES = ["Sei libero domani?", "Anna compra una barca.", "Sono pronto.", "Marco è solo."]
SEARCHES = ["translate", "translate_short", "translate_batch", "beam", "beam_short"]


def spoiled(array):
    """Another text, or numbers that are well off."""
    if array.dtype == object:
        return array + b"!"
    return array * 1.5 - 0.5 if array.dtype.kind == "f" else np.roll(array, 1, axis=-1)


@pytest.mark.parametrize(
    ("signature", "output"),
    [
        *((name, output) for name in SEARCHES for output in ("translation", "score")),
        ("tokenize", "ids"),
        ("encode", "values"),
        ("decode_step", "logits"),
        ("detokenize", "translation"),
    ],
)
def test_every_signature_of_a_tflite_is_checked(trained, int8_file, monkeypatch, signature, output):
    def run(file, name, **inputs):
        outputs = real_run(file, name, **inputs)
        return outputs | {output: spoiled(outputs[output])} if name == signature else outputs

    real_run = TfliteTranslator.run
    monkeypatch.setattr(TfliteTranslator, "run", run)
    with pytest.raises(kseq.KseqError, match="not kept"):
        tflite_check.check_tflite(int8_file, trained)


def test_a_beam_that_ignores_n_best_is_refused(trained, tmp_path, monkeypatch):
    def stop_at_the_first(self, search, **inputs):
        found = real_search(self, search, **inputs)
        return found | {"score": tf.fill([search.beam], found["score"][0])}

    real_search = tflite_signatures._Parts.search
    monkeypatch.setattr(tflite_signatures._Parts, "search", stop_at_the_first)
    with pytest.raises(kseq.KseqError, match="its beam signature searches unlike Keras"):
        kseq.export_tflite(trained, tmp_path / "model.tflite", fast=False)
    assert not list(tmp_path.iterdir())


@pytest.fixture(scope="session")
def served(saved_model):
    return SavedModelTranslator(saved_model)


@pytest.mark.parametrize(
    ("signature", "output"),
    [
        *(
            (name, output)
            for name in ("serving_default", "fast", "beam")
            for output in ("translation", "score")
        ),
        ("score", "score"),
        ("encode", "context"),
        ("decode_step", "logits"),
        ("decode_step", "h0"),
        ("detokenize", "translation"),
    ],
)
def test_every_signature_of_a_saved_model_is_checked(
    trained, served, monkeypatch, signature, output
):
    def call(**inputs):
        outputs = real(**inputs)
        return outputs | {output: tf.constant(spoiled(outputs[output].numpy()))}

    real = served.signatures[signature]
    monkeypatch.setattr(saved_check, "SavedModelTranslator", lambda path: served)
    saved_check.check_saved_model(None, trained, SENTENCES)
    monkeypatch.setattr(served, "signatures", {**served.signatures, signature: call})
    with pytest.raises(kseq.KseqError, match=f"{signature} signature answers unlike"):
        saved_check.check_saved_model(None, trained, SENTENCES)


def test_a_saved_model_that_scores_the_wrong_way_round_is_not_kept(trained, tmp_path, monkeypatch):
    real = ServingGraph._score
    monkeypatch.setattr(
        ServingGraph, "_score", lambda self, source, target: real(self, target, source)
    )
    with pytest.raises(kseq.KseqError, match="score signature answers unlike"):
        kseq.export_saved_model(trained, tmp_path, beam=1)
    assert not list(tmp_path.iterdir())


@pytest.mark.slow
def test_an_op_that_tflite_lacks_is_named(tiny, tmp_path, monkeypatch):
    monkeypatch.setattr("kseq.model.cells.ops.tanh", tf.math.erf)
    with pytest.raises(kseq.KseqError, match="Lite does not have: Erf"):
        kseq.export_tflite(tiny("edge"), tmp_path / "model.tflite", beam=1, fast=False)
    assert not list(tmp_path.iterdir())
