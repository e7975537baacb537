"""core over the real LiteRT, through host/translate."""

import json
import random
import sys
import unicodedata
from functools import partial
from pathlib import Path

import pytest
from ai_edge_litert.interpreter import Interpreter

from kseq.corpus.phrasebook import phrasebook
from kseq.runtime.tflite import text_buffer
from kseq.text.normalize import normalize

TRANSLATE = Path(__file__).parents[1] / "host/translate"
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


def test_java_equals_the_bare_signature_in_python(translate, model):
    sentences = synthetic_sentences(500)
    lines = translate(model, "--json", stdin="\n".join(sentences)).stdout.split("\n")[:-1]
    bare = Interpreter(str(model), num_threads=1).get_signature_runner("translate")
    [size] = bare.get_input_details()["text"]["shape"]

    assert len(lines) == 500
    for sentence, line in zip(sentences, lines, strict=True):
        python = bare(text=text_buffer(normalize(sentence), size))
        assert json.loads(line) == {
            "text": bytes(python["translation"].tolist()).rstrip(b"\0").decode(),
            "score": pytest.approx(python["score"].item(), rel=1e-3, abs=1e-3),
            "finished": bool(python["finished"].item()),
        }, repr(sentence)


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
    ],
    ids=["text", "foreign", "newer", "header only", "half", "all but the end"],
)
def test_a_bad_file_is_named(translate, model, tmp_path, spoil, message):
    path = tmp_path / "bad.tflite"
    path.write_bytes(spoil(model.read_bytes()))
    done = translate(path, stdin="Ciao\n", status=1)
    assert message in done.stderr.splitlines()[-1]
    assert "Exception" not in done.stderr


def test_a_missing_file_is_named(translate, tmp_path):
    assert "absent.tflite" in translate(tmp_path / "absent.tflite", status=1).stderr
