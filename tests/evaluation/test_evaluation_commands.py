"""The references are the bundled model's own translations, so that its quality does not matter."""

import json
import os
import shutil

import pytest

import kseq
from kseq.runtime.bundled import bundled_path

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def own_pairs(pairs):
    sources = list(dict.fromkeys(source for source, _ in pairs))[:25]
    return list(zip(sources, kseq.load("it-en").translate(sources), strict=True))


@pytest.fixture
def corpus(own_pairs, tmp_path):
    """The model gets all but the third of 25 pairs right."""
    rows = [*own_pairs[:2], (own_pairs[2][0], "\x1b[2J"), *own_pairs[3:]]
    path = tmp_path / "test.tsv"
    path.write_text("".join(f"{a}\t{b}\n" for a, b in rows), encoding="utf-8")
    return path


def test_evaluate_lists_the_worst_as_text(command, corpus):
    shown = command("evaluate", corpus, "--worst", 5).stdout
    assert "Exact match 96.00%" in shown
    assert shown.count("Sentence ") == shown.count("Sentence 3: ") == shown.count(r"\x1b[2J") == 1


def test_evaluate_takes_further_references(command, corpus, own_pairs, tmp_path):
    more = tmp_path / "more.en"
    more.write_text("".join(f"{target}\n" for _, target in own_pairs), encoding="utf-8")
    scores = json.loads(command("evaluate", corpus, "--reference", more, "--json").stdout)
    assert [scores[name] for name in ("exact_match", "wer", "cer")] == [100, 0, 0]


def test_evaluate_applies_a_glossary(command, tmp_path):
    (tmp_path / "terms.tsv").write_text("barca\tZodiac\n")
    (tmp_path / "test.tsv").write_text("Voglio una barca.\t?\n")
    line = ("evaluate", "test.tsv", "--glossary", "terms.tsv", "--worst", 1, "--json")
    (case,) = json.loads(command(*line, cwd=tmp_path).stdout)["worst"]
    assert "Zodiac" in case["translation"]


def test_compare_prints_a_table_or_json(command, corpus, tmp_path):
    copy = shutil.copy(bundled_path("it-en", False), tmp_path / "copy.tflite")
    line = ("compare", corpus, "--model", "it-en", "--model", copy)
    assert "B against A: BLEU +0.00, p = 1.000, no significant difference" in command(*line).stdout
    first, second = json.loads(command(*line, "--json").stdout)["models"]
    assert (first["model"], second["model"]) == ("it-en", str(copy))
    assert first["bytes"] == second["bytes"] == copy.stat().st_size
    assert (first["bleu_p_value"], second["bleu_p_value"], second["exact_match"]) == (None, 1, 96)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("evaluate test.tsv --model it-en --model en-it", "use kseq compare"),
        ("compare test.tsv --model it-en", "needs two models"),
        ("compare test.tsv --model it-en --model absent", "no model at absent"),
    ],
)
def test_a_mistake_ends_in_one_message(command, corpus, line, message):
    result = command(*line.split(), cwd=corpus.parent, status=1)
    assert (result.stdout, result.stderr.count("\n")) == ("", 1)
    assert message in result.stderr


@pytest.mark.parametrize("line", ["--version", "--help", "info"])
def test_a_closed_stdout_gives_a_message(command, line):
    assert "stdout is closed" in command(line, preexec_fn=lambda: os.close(1), status=1).stderr


def test_a_closed_stderr_keeps_messages_out_of_the_results(command):
    loud = os.environ | {"TF_CPP_MIN_LOG_LEVEL": "0"}
    assert not command("info", "absent", preexec_fn=lambda: os.close(2), env=loud, status=1).stdout
