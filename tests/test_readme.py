import re
import subprocess
import sys
from pathlib import Path

import pytest

import kseq

pytestmark = pytest.mark.slow


def test_the_python_example_runs(tmp_path):
    readme = (Path(__file__).parents[1] / "README.md").read_text(encoding="utf-8")
    (example,) = re.findall(r"```python\n(.*?)```", readme, re.DOTALL)
    rows = "".join(f"{source}\t{target}\n" for source, target in kseq.phrasebook(400))
    (tmp_path / "it-en.tsv").write_text(rows, encoding="utf-8")
    output = subprocess.check_output([sys.executable, "-c", example], cwd=tmp_path, text=True)
    assert output.splitlines()[-1].startswith("Are you")
    assert (tmp_path / "it-en.keras").exists()
