"""Attention, scripts and calibration, from real files."""

import zipfile
from pathlib import Path

import numpy as np
import pytest

import kseq
from kseq.text.scripts import scripts_of

SOURCE, TARGET = "Però l'아침 è qui, \ue000 🙂.", "But morning's here, \ue000 🙂."


def assert_sizes_spell_the_texts(attention):
    assert sum(attention.source_sizes) == len(f" {SOURCE}".encode())
    assert sum(attention.target_sizes) == len(f" {TARGET}".encode())
    assert np.shape(attention.weights) == (len(attention.target_sizes), len(attention.source_sizes))


def test_a_tflite_gives_attention_for_every_byte():
    assert_sizes_spell_the_texts(kseq.load("it-en")._attend(SOURCE, TARGET))


def test_tags_do_not_change_the_bundled_models_translation():
    model = kseq.load("it-en")
    plain = model.translate_scored("Ho comprato una macchina rossa ieri.")
    marked = model.translate_scored("Ho comprato una macchina <b>rossa</b> ieri.")
    assert marked.text == plain.text.replace("red", "<b>red</b>") != plain.text
    assert (marked.score, marked.confidence) == (plain.score, plain.confidence)


def test_every_way_to_a_result_gives_its_confidence():
    model, sentence = kseq.load("it-en"), "Sei libero domani?"
    sure = model.translate_scored(sentence).confidence
    assert model.translate_sentences([sentence])[0].confidence == sure
    assert model.hypotheses(sentence)[0].confidence == sure
    assert 1 > sure > model.translate_scored("Zqxw frnk plorb gnaffe skrt.").confidence > 0


@pytest.mark.slow
def test_the_formats_of_one_model_attend_alike(tmp_path):
    with zipfile.ZipFile(Path(__file__).parents[1] / "released/version-1.zip") as archive:
        archive.extractall(tmp_path)
    paths = [next(tmp_path.rglob(name)) for name in ("*.keras", "*.tflite", "saved_model.pb")]
    first, *others = (
        kseq.load(path)._attend(SOURCE, TARGET) for path in (*paths[:2], paths[2].parent)
    )
    assert_sizes_spell_the_texts(first)
    for other in others:
        assert other[:2] == first[:2]
        np.testing.assert_allclose(other.weights, first.weights, atol=0.05)


def test_a_model_without_attention_places_tags_by_position(tiny):
    model = tiny(attention="none")
    assert model._attend(SOURCE, TARGET) is None
    output = model.translate("Sei <b>libero</b> domani?")
    assert output.index("<b>") < output.index("</b>")


def test_a_calibration_is_stored_with_the_model(tiny, pairs, tmp_path):
    model = tiny()
    assert model.describe()["calibration"] is None
    model.calibrate({"one": pairs[:8], "other": pairs[8:12]})
    model.save(tmp_path / "model.keras")
    calibration = model.describe()["calibration"]
    assert "bias" in calibration
    assert kseq.load(tmp_path / "model.keras").describe()["calibration"] == calibration
    with pytest.raises(kseq.KseqError, match="a set is empty"):
        model.calibrate([])


@pytest.mark.parametrize(
    ("target", "expected"),
    [
        ("{}", ["Latin"]),
        ("привет мир {}", ["Latin", "Cyrillic"]),
        ("안녕 {}", ["Latin", "Hangul"]),
        ("ሰላም {}", []),
    ],
)
def test_a_vocabulary_knows_the_scripts_of_more_than_a_few_words(pairs, target, expected):
    corpus = [(a, target.format(b)) for a, b in pairs[:200]] + [("Ciao Ελλάς", "Hi Ελλάς")]
    assert scripts_of(kseq.Tokenizer.train(corpus)) == expected
