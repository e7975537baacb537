"""A real model in WebAssembly against the same file in Python, and the npm package."""

import json
import statistics
import subprocess
import zipfile
from pathlib import Path

import pytest

import kseq
from kseq.corpus.phrasebook import phrasebook

WEB = Path(__file__).resolve().parents[1]
ROOT = WEB.parents[1]
INSERTS = [
    "perché",
    "Niccolò",
    "🙂",
    "👩‍👩‍👧",
    "서울",
    "<b>molto</b>",
    "città 🇮🇹 한국",
    "1.250,50 €",
]
PROGRAM = """
import { readFileSync } from "node:fs";
import { Model, Translator } from "kseq-web";

const translator = new Translator(await Model.open(readFileSync(process.argv[2])));
const options = { glossary: { macchina: "roadster" } };
process.stdout.write((await translator.translateText(process.argv[3], options)).text);
"""


def synthetic_texts():
    texts = [source for source, _ in phrasebook(120, clauses=3)]
    for index in range(1, len(texts), 2):
        texts[index] = texts[index].replace(" ", f" {INSERTS[index // 2 % len(INSERTS)]} ", 1)
    return [*texts, " ".join(source for source, _ in phrasebook(40))]  # the last fills batches


def test_a_float_file_gives_pythons_results(node, tmp_path):
    zipfile.ZipFile(ROOT / "tests/released/version-2.zip").extractall(tmp_path)
    path = tmp_path / "float.tflite"
    kseq.export_tflite(kseq.load(tmp_path / "run"), path, quantize="none", beam=1)
    texts, python = synthetic_texts(), kseq.load(path)
    for text, found in zip(texts, node("translate.js", texts, path), strict=True):
        assert found == pytest.approx(vars(python.translate_scored(text)), abs=1e-3), text


def test_an_integer_file_differs_only_by_rounding(node, model):
    """It rounds its activations to 8 bits, which turns a last bit's difference into a step."""
    texts, python = synthetic_texts(), kseq.load(model)
    pairs = [*zip(node("translate.js", texts, model), python.translate_scored(texts), strict=True)]
    gaps = [abs(ours["score"] - theirs.score) for ours, theirs in pairs]
    assert statistics.mean(ours["text"] == theirs.text for ours, theirs in pairs) >= 0.9
    assert statistics.median(gaps) < 0.05


def test_a_scratch_project_translates_with_the_package(node, model, tmp_path):
    def run(*command, cwd=tmp_path):
        return subprocess.check_output(command, cwd=cwd, encoding="utf-8")

    [packed] = json.loads(run("npm", "pack", "--json", "--pack-destination", tmp_path, cwd=WEB))
    assert packed["version"] == kseq.__version__
    (tmp_path / "package.json").write_text('{"type": "module"}')
    (tmp_path / "main.js").write_text(PROGRAM)
    run("npm", "install", "--no-audit", packed["filename"])
    text = "Ho una macchina. Scrivi a anna@example.org."
    expected = kseq.load(model).translate(text, glossary={"macchina": "roadster"})
    assert run("node", "main.js", model, text) == expected
