"""docs/tutorial.md works as it is written, on a small corpus and with a small model."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import kseq

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[1]
PAGE = (ROOT / "docs/tutorial.md").read_text(encoding="utf-8")
BLOCKS = re.findall(r"```(\w+)\n(.*?)```", PAGE, re.DOTALL)
NOT_RUN = ("python3 -m venv", "sudo apt-get", "gradle")
JAVA = "android_demo/host/translate"
SMALL = "epochs = 4\nwidth = 64\nlayers = 1\n"  # the epochs end long before the page's minutes


def run(arguments, folder):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    env = os.environ | {"PATH": path, "KSEQ_PYTHON": sys.executable}
    result = subprocess.run(arguments, cwd=folder, env=env, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return result.stdout


def shell(script, folder):
    return run(["bash", "-e", "-o", "pipefail", "-c", script], folder)


@pytest.fixture(scope="module")
def followed(tmp_path_factory):
    """The folder after every step but the Java one, and what the last of them printed."""
    folder = tmp_path_factory.mktemp("tutorial")
    (folder / "android_demo").symlink_to(ROOT / "android_demo")
    (folder / "recipe/phrasebook").mkdir(parents=True)
    rows = "".join(f"{source}\t{target}\n" for source, target in kseq.phrasebook(1500))
    (folder / "recipe/phrasebook/synthetic.tsv").write_text(rows, encoding="utf-8")
    for language, text in BLOCKS:
        if language == "toml":
            (folder / "settings.toml").write_text(text + SMALL, encoding="utf-8")
        elif language == "python":
            run([sys.executable, "-c", text], folder)
        elif not text.startswith(NOT_RUN) and JAVA not in text:
            printed = shell(text, folder)
    return folder, printed


def test_the_steps_give_a_tflite_that_translates(followed):
    folder, printed = followed
    assert printed.startswith("Are you free tomorrow?\n")
    assert float(re.search(r"BLEU\D+([\d.]+)", printed)[1]) > 70
    assert (folder / "curves.png").exists()
    assert kseq.load(folder / "dist/model.tflite").describe()["languages"] == ["it", "en"]


def test_the_sample_corpus_is_where_the_page_says():
    assert len(kseq.read_corpus(ROOT / "recipe/phrasebook")) > 8000


@pytest.mark.skipif(not shutil.which("javac"), reason="needs a JDK")
def test_the_apps_code_prints_what_python_does(followed):
    folder, printed = followed
    (script,) = (text for _, text in BLOCKS if JAVA in text)
    assert shell(script, folder).splitlines() == printed.splitlines()[:1]
