"""The JavaScript text layer against Python's, with a scripted model. It needs no browser."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

SHARED = Path(__file__).resolve().parents[3] / "tests/text"


def check(cases, node):
    for case, found in zip(cases, node("scripted.js", cases), strict=True):
        # A translator remembers its answers, so it asks for a repeated sentence once.
        sources = {answer["source"] for answer in case["answers"]}
        pairs = {(each["source"], each["target"]) for each in case["attention"]}
        assert sorted(found["asked"]) == sorted(sources), case["text"]
        assert sorted(map(tuple, found["attended"])) == sorted(pairs), case["text"]
        assert found["result"] == pytest.approx(case["expected"], abs=1e-9), case["text"]


def test_every_conformance_case(node):
    cases = json.loads((SHARED / "conformance.json").read_bytes())
    assert len(cases) >= 200
    check(cases, node)


def test_generated_text_gives_pythons_results(node):
    command = [sys.executable, SHARED / "scripted.py", "800", "14"]
    cases = json.loads(subprocess.check_output(command))
    assert len(cases) == 800
    check(cases, node)
