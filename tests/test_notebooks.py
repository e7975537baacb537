from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

pytestmark = pytest.mark.slow

NOTEBOOKS = Path(__file__).parents[1] / "notebooks"


@pytest.mark.parametrize(
    ("name", "plots", "text", "times"),
    [
        ("1-train-and-translate", 2, "['Are you free tomorrow?', 'You are free tomorrow.']", 1),
        ("2-the-bottleneck", 1, "BLEU", 4),
        ("3-export", 0, "Are you free tomorrow?", 3),
    ],
)
def test_a_notebook_runs(name, plots, text, times, tmp_path):
    notebook = nbformat.read(NOTEBOOKS / f"{name}.ipynb", as_version=4)
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert sum("image/png" in output.get("data", {}) for output in outputs) == plots
    printed = "".join(each.get("text") or each["data"]["text/plain"] for each in outputs)
    assert printed.count(text) == times
