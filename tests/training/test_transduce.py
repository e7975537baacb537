import json
import random
import sys
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import kseq
from kseq.runtime.tflite import text_buffer
from kseq.training.symbols import symbol_tokenizer
from kseq.training.task_hint import sign_of_transduction
from kseq.workflows.plan import plan_run

MONTHS = ["gennaio", "marzo", "luglio", "ottobre"]
KOREAN = [(f"{a}{b}", "k a̠ ŋ") for a in "가곡힣" for b in "나극공"]


def dates(count):
    choose = random.Random(0).randint
    days = [(choose(1, 28), choose(1, 4), choose(2000, 2029)) for _ in range(count)]
    return [(f"{d} {MONTHS[m - 1]} {y}", f"{y}-{m:02}-{d:02}") for d, m, y in dict.fromkeys(days)]


# One repeats itself past the guard against loops, and one is many times as long as its source.
EXTREMES = [("T", "1000000000000"), ("t", "abcdefghij0123456789klmnopqrst")]


@pytest.fixture(scope="module")
def run(command, tmp_path_factory):
    folder = tmp_path_factory.mktemp("dates")
    pairs = dates(1200)[60:] + EXTREMES
    (folder / "dates.tsv").write_text("".join(f"{a}\t{b}\n" for a, b in pairs))
    (folder / "extremes.tsv").write_text("".join(f"{a}\t{b}\n" for a, b in EXTREMES))
    (folder / "valid.tsv").write_text("".join(f"{a}\t{b}\n" for a, b in dates(30)))
    (folder / "run.toml").write_text(
        "width = 48\nlayers = 1\ndropout = 0.0\nbatch_tokens = 256\n"
        '[[corpus]]\npath = "dates.tsv"\nweight = 9\n'
        '[[corpus]]\npath = "extremes.tsv"\nweight = 1\n'
        '[[valid]]\npath = "valid.tsv"\n'
    )
    flags = ["--task", "transduce", "--config", folder / "run.toml", "--epochs", 14]
    return folder / "run", command("train", *flags, "--out", folder / "run")


@pytest.mark.slow
def test_exact_match_picks_the_model(run):
    folder, result = run
    assert "with validation exact match" in result.stdout and "BLEU" not in result.stderr
    assert "val_exact_match" in (folder / "history.csv").read_text()
    stored = json.loads((folder / "run.json").read_text())["training"]
    assert (stored["noise"], stored["copy_rate"], stored["drop_misaligned"]) == (0, 0, False)


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["keras", "tflite", "savedmodel"])
def test_every_format_keeps_the_task(run, kind, tmp_path):
    model = kseq.load(run[0])
    if kind == "tflite":
        kseq.export_tflite(model, tmp_path / "model.tflite", beam=2)
        model = kseq.load(tmp_path / "model.tflite")
    elif kind == "savedmodel":
        model = kseq.load(kseq.export_saved_model(model, tmp_path / "serving", beam=2))
    assert model.describe()["task"] == "transduce"
    assert model.describe()["format_version"] > 1  # so that an app that knows no task refuses it
    for beam in (1, 2):
        assert kseq.evaluate(model, dates(60)[30:], beam=beam).exact_match >= 90
        zeros, long = model.translate_scored([source for source, _ in EXTREMES], beam=beam)
        assert (long.text, long.finished) == (EXTREMES[1][1], True)
        if beam == 1:  # this toy cannot count zeros, and a beam prefers any that it can finish
            assert zeros.text.startswith(EXTREMES[0][1])


@pytest.mark.slow
def test_fine_tuning_and_resuming_keep_the_task(run, tmp_path):
    assert plan_run(tmp_path, {}, base=run[0]).training.noise == 0
    assert plan_run(run[0], {}, resume=True).training.task == "transduce"
    with pytest.raises(kseq.KseqError, match="not started with task='translate'"):
        plan_run(run[0], {"task": "translate"}, resume=True)


def test_a_setting_overrides_the_tasks_default(tmp_path):
    assert plan_run(tmp_path, {"task": "transduce", "noise": 0.1}).training.noise == 0.1
    with pytest.raises(kseq.KseqError, match="one of 'translate', 'transduce'"):
        plan_run(tmp_path, {"task": "g2p"})


def test_symbols_are_whole_and_spellings_are_letters():
    pairs = [(f"b{letter}n", f"b ɑ̃ {n}") for n in range(3) for letter in "aeiou"]
    tokenizer = symbol_tokenizer(pairs)
    assert tokenizer.pieces(tokenizer.encode("ɑ̃ 12")) == ["▁ɑ̃", "▁", "1", "2"]
    assert tokenizer.pieces(tokenizer.encode("aei")) == ["▁", "a", "e", "i"]
    assert tokenizer.decode(tokenizer.encode("Ж 🙂")) == "Ж 🙂"


def test_pairs_too_long_to_spell_get_subwords():
    pairs = [
        (" ".join(f"parola{chr(97 + n)}{chr(97 + m)}" for m in range(20)), "x") for n in range(20)
    ]
    assert len(symbol_tokenizer(pairs).encode(pairs[0][0])) < 127


def test_hangul_is_split_only_where_no_target_holds_it():
    split, kept = symbol_tokenizer(KOREAN), symbol_tokenizer([pair[::-1] for pair in KOREAN])
    assert split.pieces(split.encode("곡"))[1:] == list(unicodedata.normalize("NFD", "곡"))
    assert kept.decode(kept.encode("곡")) == "곡"
    assert symbol_tokenizer(KOREAN).proto == split.proto


@pytest.mark.slow
def test_a_model_that_splits_hangul_exports(tmp_path):
    model = kseq.Seq2Seq(symbol_tokenizer(KOREAN), task="transduce", width=16, layers=1)
    kseq.export_tflite(model, tmp_path / "model.tflite", quantize="none", beam=1, fast=False)
    saved = kseq.export_saved_model(model, tmp_path / "serving", beam=1)
    (expected,) = model.translate_scored(["곡나"])
    for path in (tmp_path / "model.tflite", saved):
        (found,) = kseq.load(path).translate_scored(["곡나"])
        assert (found.text, found.score) == (expected.text, pytest.approx(expected.score, rel=1e-3))


@pytest.mark.slow
@settings(max_examples=60)
@given(
    st.text(st.characters(min_codepoint=0xABF0, max_codepoint=0xD7AF) | st.sampled_from("aé🙂가힣"))
)
def test_the_graph_splits_hangul_as_unicode_does(text):
    import tensorflow as tf

    from kseq.export.text_ops.hangul import split_hangul

    letters = "".join(unicodedata.normalize("NFD", c) if c >= "가" else c for c in text)
    found = split_hangul(tf.constant(text_buffer(text, 64)[None])).numpy()[0]
    if len(letters.encode()) < 64:
        assert found.tolist() == text_buffer(letters, 64).tolist()
    else:
        assert found[-1] != 0


@pytest.mark.parametrize(
    ("pair", "sign"),
    [
        (("absence", "a p s ɑ̃ s"), "symbols"),
        (("3 marzo 2021", "2021-03-03"), "a number"),
        (("1250", "milleduecentocinquanta"), "a number"),
        (("turn the light on", "light_on(room=hall)"), "commands"),
        (("Москва", "Moskva"), "single words"),
        (("Ho 3 gatti.", "I have 3 cats."), None),
        (("Sì.", "Yes."), None),
        (("今日は雨です", "It is raining today"), None),
        (("I am a cat", "我 是 猫"), None),
        (("Thank you", "धन्यवाद आपका"), None),
    ],
)
def test_pairs_that_are_no_translations_are_noticed(pair, sign):
    found = sign_of_transduction([pair] * 30)
    assert found is None if sign is None else sign in found


def test_the_hint_comes_before_training(monkeypatch, capsys, tmp_path):
    monkeypatch.setitem(
        sys.modules, "kseq.workflows.run", type("Run", (), {"run": lambda *_: None})
    )
    kseq.train(dates(200), tmp_path)
    assert "task='transduce'" in capsys.readouterr().err
    kseq.train(dates(200), tmp_path, task="translate")
    kseq.train(kseq.phrasebook(200), tmp_path)
    assert "transduce" not in capsys.readouterr().err
