"""The model on the LiteRT release that the app pins, which is older than the one kseq uses.

That release's Python wheel stands in for its Android library: a runtime refuses to load a model
with an op version that it lacks.
"""

import re
import sys
from pathlib import Path

import pytest
from ai_edge_litert import schema_py_generated as schema

import kseq

DEMO = Path(__file__).parents[1]
VERSION = re.search(r"litert:litert:([\d.]+)", (DEMO / "app/build.gradle").read_text())[1]
SENTENCE = "Sei libero domani?"
TRANSLATE = """
import sys, ai_edge_litert, kseq
from ai_edge_litert.interpreter import Interpreter

Interpreter(sys.argv[1]).allocate_tensors()  # as Android's Interpreter does when it is made
print(ai_edge_litert.__version__, kseq.load(sys.argv[1]).translate(sys.argv[2]))
"""


@pytest.fixture(scope="module")
def pinned(run) -> str:
    """A folder that holds the wheel, which is downloaded once."""
    folder = DEMO / f"build/litert-{VERSION}-{sys.implementation.cache_tag}"
    if not folder.exists():
        wheel = f"ai-edge-litert=={VERSION}"
        run(sys.executable, "-m", "pip", "install", "--no-deps", "--target", folder, wheel)
    return str(folder)


def test_the_pinned_runtime_has_every_op_version(run, pinned, model):
    done = run(sys.executable, "-c", TRANSLATE, model, SENTENCE, PYTHONPATH=pinned)
    assert done.stdout == f"{VERSION} {kseq.load(model).translate(SENTENCE)}\n"


def test_it_would_refuse_a_newer_op(run, pinned, model, tmp_path):
    content = bytearray(model.read_bytes())
    root = schema.Model.GetRootAs(content)
    codes = (root.OperatorCodes(index) for index in range(root.OperatorCodesLength()))
    table = next(code for code in codes if code.Version() > 1)._tab  # version 1 is not stored
    content[table.Pos + table.Offset(8)] = 99
    newer = tmp_path / "newer.tflite"
    newer.write_bytes(content)
    done = run(sys.executable, "-c", TRANSLATE, newer, SENTENCE, status=1, PYTHONPATH=pinned)
    assert "version '99'" in done.stderr
