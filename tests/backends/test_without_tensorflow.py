"""JAX or PyTorch in an environment without TensorFlow: `make test-jax` and `make test-torch`.

These run in the usual environment, and start KSEQ_PYTHON with KSEQ_BACKEND.
"""

import json
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest

import kseq

PYTHON, BACKEND = os.environ["KSEQ_PYTHON"], os.environ["KSEQ_BACKEND"]
TRAIN, VALID = kseq.phrasebook(600).split()
SOURCES = [source for source, _ in VALID]


def python(*arguments, stdin="", status=0):
    root = str(Path(kseq.__file__).parents[1])
    env = os.environ | {"KERAS_BACKEND": BACKEND, "PYTHONPATH": root}
    line = [PYTHON, *map(str, arguments)]
    result = subprocess.run(line, input=stdin, capture_output=True, text=True, env=env)
    assert result.returncode == status, result.stderr
    return result


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp(BACKEND)
    (folder / "pairs.tsv").write_text("".join(f"{a}\t{b}\n" for a, b in TRAIN), encoding="utf-8")
    (folder / "small.toml").write_text(
        "width = 48\nlayers = 1\nepochs = 14\nbatch_tokens = 256\nnoise = 0.1\n"
        'sampled_softmax = true\n[[corpus]]\npath = "pairs.tsv"'
    )
    python("-m", "kseq", "train", "--config", folder / "small.toml", "--out", folder / "run")
    return folder / "run"


def test_tensorflow_is_absent_and_exporting_says_so(run):
    assert "No module named 'tensorflow'" in python("-c", "import tensorflow", status=1).stderr
    message = python("-m", "kseq", "export", run, "--out", run.parent / "dist", status=1).stderr
    assert "Exporting needs TensorFlow" in message


def test_the_run_learns_and_exports_with_the_same_translations(run, tmp_path):
    model = kseq.load(run)
    assert kseq.evaluate(model, VALID).bleu > 40
    kseq.export_tflite(model, tmp_path / "model.tflite", quantize="none", fast=False)
    exported = kseq.load(tmp_path / "model.tflite")
    for beam in (1, 4):
        line = ("-m", "kseq", "translate", "--model", run, "--json", "--beam", beam)
        rows = map(json.loads, python(*line, stdin="\n".join(SOURCES)).stdout.splitlines())
        for row, expected in zip(rows, exported.translate_scored(SOURCES, beam=beam), strict=True):
            assert row["translation"] == expected.text
            assert row["score"] == pytest.approx(expected.score, abs=1e-3)


def test_fit_resumes_exactly_and_every_preset_computes_as_under_tensorflow(tmp_path):
    python(Path(__file__).with_name("fit_program.py"), tmp_path)
    found = json.loads((tmp_path / "found.json").read_text())
    assert found["resumed_weights_differ_by"] < 1e-6
    assert found["losses"][-1] < found["losses"][0]
    if BACKEND == "jax":  # each length has one number of rows
        assert {*map(tuple, found["shapes"])} <= {(128 // n, n) for n in (8, 16, 32, 64, 128)}
    for preset, (loss, scores, token_count, forced) in found["presets"].items():
        model = kseq.load(tmp_path / f"{preset}.keras")
        model.compile()
        logs = model.evaluate(model.dataset(VALID[:4]), return_dict=True, verbose=0)
        assert loss == pytest.approx(logs["loss"], rel=1e-4)
        np.testing.assert_allclose(scores, model.score(*zip(*VALID[:4], strict=True)), rtol=1e-4)
        assert token_count == len(model.hypotheses(SOURCES[0])[0].tokens)
        assert forced == model.translate(SOURCES[0], prefix="Are you", top_k=1)
