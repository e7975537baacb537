"""core as its published jar, without Gradle and with Android's own org.json."""

import json
import re
import sys
from pathlib import Path
from xml.etree import ElementTree

import ai_edge_litert
import pytest

import kseq

DEMO = Path(__file__).parents[1]
CASES = DEMO.parent / "tests/text"
JSON = "/usr/share/java/com.android.json.jar"
PROGRAM = """
package kseq.host; // where the desktop's stand-in for LiteRT is

import java.io.FileInputStream;
import kseq.core.Translator;

public class Scratch {
  public static void main(String[] arguments) throws Exception {
    try (var translator = Translator.open(new FileInputStream(arguments[0]), NativeRunner::new)) {
      System.out.print(translator.translate(arguments[1]).text);
    }
  }
}
"""


@pytest.fixture(scope="module")
def jar(run, tmp_path_factory) -> Path:
    return Path(run(DEMO / "core/publish", tmp_path_factory.mktemp("maven")).stdout.strip())


@pytest.fixture(scope="module")
def java(run, jar, tmp_path_factory):
    """Run a class of core's tests."""
    folder = tmp_path_factory.mktemp("classes")
    path = f"{folder}:{jar}:{JSON}:/usr/share/java/junit4.jar"
    sources = (DEMO / "core/src/test").rglob("*.java")
    run("javac", "--release", "8", "-encoding", "UTF-8", "-cp", path, "-d", folder, *sources)
    return lambda *arguments: run("java", "-cp", path, *arguments).stdout


def test_unit_tests_pass(java):
    root = DEMO / "core/src/test/java"
    names = [
        ".".join(path.relative_to(root).with_suffix("").parts) for path in root.rglob("*Test.java")
    ]
    assert re.search(r"OK \([1-9]\d* tests\)", java("org.junit.runner.JUnitCore", *names))


def test_every_conformance_case(java):
    count = len(json.loads((CASES / "conformance.json").read_bytes()))
    report = java("kseq.core.Conformance", CASES / "conformance.json")
    assert report == f"{count} of {count} agree\n"


def test_generated_text_gives_pythons_results(run, java, tmp_path):
    cases = tmp_path / "cases.json"
    cases.write_text(run(sys.executable, CASES / "scripted.py", "800", "15").stdout)
    assert java("kseq.core.Conformance", cases) == "800 of 800 agree\n"


def test_the_pom_names_the_jar(jar):
    pom = ElementTree.parse(jar.with_suffix(".pom"))
    group, name, version = (
        pom.findtext(f"{{*}}{key}") for key in ("groupId", "artifactId", "version")
    )
    assert jar.parts[-4:] == (group, name, kseq.__version__, f"{name}-{version}.jar")


def test_a_scratch_project_translates_with_the_jar(run, jar, model, tmp_path):
    (tmp_path / "Scratch.java").write_text(PROGRAM)
    path = f"{tmp_path}:{jar}:{JSON}:/usr/share/java/jna.jar"
    runtime = [DEMO / f"host/src/main/java/kseq/host/{n}.java" for n in ("LiteRt", "NativeRunner")]
    run("javac", "-cp", path, "-d", tmp_path, tmp_path / "Scratch.java", *runtime)
    text = "Ho una <b>macchina</b>. Scrivi a anna@example.org."
    library = f"-Djna.library.path={ai_edge_litert.__path__[0]}"
    done = run("java", "-cp", path, library, "kseq.host.Scratch", model, text)
    assert done.stdout == kseq.load(model).translate(text)
