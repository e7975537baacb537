"""core over the real LiteRT, through host/translate."""

import json
import random
import sys
import unicodedata
from functools import partial
from pathlib import Path

import pytest

import kseq
from kseq.corpus.phrasebook import phrasebook

ROOT = Path(__file__).parents[2]
TRANSLATE = ROOT / "android_demo/host/translate"
ODD_WORDS = [
    "perché",
    "Niccolò",
    "Ærø",
    "🙂",
    "👩🏽‍💻",
    "🇮🇹",
    "안녕하세요",
    "서울",
    "\0",
    "\u200b",
    "\x01",
]
SPACES = [chr(code) for code in range(0x3001) if chr(code).isspace() and chr(code) != "\n"]


@pytest.fixture
def translate(run):
    return partial(run, TRANSLATE, KSEQ_PYTHON=sys.executable)


def synthetic_sentences(count: int) -> list[str]:
    """Phrasebook sentences, most with an odd word and an odd space, and the buffers' edges."""
    rng = random.Random(0)
    sentences = ["", " \0 ", "🙂" * 200, "a" + "한" * 200]
    sentences += [("sei libero oggi " * 40)[: size - 1] + "?" for size in (95, 96, 511, 512)]
    for index, (source, _) in enumerate(phrasebook(count - len(sentences), clauses=3)):
        if index % 4:
            words = source.split()
            words.insert(rng.randrange(len(words)), rng.choice(ODD_WORDS) + rng.choice(SPACES))
            source = unicodedata.normalize(rng.choice(["NFC", "NFD"]), " ".join(words))
        sentences.append(source)
    return sentences


def test_java_equals_the_bare_model_in_python(translate, model):
    sentences, python = synthetic_sentences(500), kseq.load(model)
    lines = translate(model, "--json", stdin="\n".join(sentences)).stdout.split("\n")[:-1]
    assert len(lines) == 500
    for sentence, line in zip(sentences, lines, strict=True):
        [expected] = python.translate_sentences([sentence])
        assert json.loads(line) == pytest.approx(vars(expected), abs=1e-4), repr(sentence)


def test_java_equals_python_through_the_text_layer(translate, model):
    cases = json.loads((ROOT / "tests/text/conformance.json").read_bytes())
    texts = [case["text"] for case in cases if case["text"].isprintable()]
    messages = (ROOT / "recipe/everyday/it-en.tsv").read_text("utf-8").splitlines()
    texts += [line.split("\t")[0] for line in messages[:100]]
    texts.append(" ".join(source for source, _ in phrasebook(60)))  # enough to fill batches
    lines = translate(model, "--split", "--json", stdin="\n".join(texts)).stdout.split("\n")[:-1]
    python = kseq.load(model)
    for text, line in zip(texts, lines, strict=True):
        expected = vars(python.translate_scored(text))
        assert json.loads(line) == pytest.approx(expected, abs=1e-4), text


def test_a_glossary_applies(translate, model, tmp_path):
    terms = tmp_path / "terms.json"
    terms.write_text('{"macchina": "roadster"}')
    done = translate(model, "--split", "--glossary", terms, stdin="Ho una macchina.\n")
    assert "roadster" in done.stdout


def test_lines_stay_aligned_and_a_cut_one_is_named(translate, model):
    done = translate(model, stdin=f"Sei libero domani?\r\n\n{'oggi ' * 1000}\n", LC_ALL="C")
    first, blank, _, after_last = done.stdout.split("\n")
    assert first and not blank and not after_last
    assert "Line 3 was cut" in done.stderr
    assert "Line 1" not in done.stderr


def test_split_translates_each_sentence_alone(translate, model):
    lines = "Marco è stanco.\nSei libero domani?\nMarco è stanco. Sei libero domani?\n"
    first, second, both = translate(model, "--split", stdin=lines).stdout.splitlines()
    assert both == f"{first} {second}"


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda _: b"Ciao\tHello\n", "not a .tflite"),
        (lambda file: file.replace(b"\4\0\0\0kseq", b"\4\0\0\0else"), "not one that kseq exported"),
        (lambda file: file.replace(b'_version": 1', b'_version": 9'), "format version 9"),
        (lambda file: file[:100], "truncated"),
        (lambda file: file[: len(file) // 2], "truncated"),
        (lambda file: file[:-16], "truncated"),
        (lambda file: file[:2_000_000] + bytes(2**16) + file[2_000_000 + 2**16 :], "damaged"),
    ],
    ids=["text", "foreign", "newer", "header only", "half", "all but the end", "zeroed"],
)
def test_a_bad_file_is_named(translate, model, tmp_path, spoil, message):
    path = tmp_path / "bad.tflite"
    path.write_bytes(spoil(model.read_bytes()))
    done = translate(path, stdin="Ciao\n", status=1)
    assert message in done.stderr.splitlines()[-1]
    assert "Exception" not in done.stderr


def test_a_missing_file_is_named(translate, tmp_path):
    assert "absent.tflite" in translate(tmp_path / "absent.tflite", status=1).stderr
