from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

pytestmark = pytest.mark.slow

NOTEBOOKS = Path(__file__).parents[1] / "notebooks"
# The number of plots, and how often each text is printed
EXPECTED = {
    "1-train-and-translate": (
        2,
        {"['Are you free tomorrow?', 'You are free tomorrow.']": 1, "Anna is tired on Monday": 1},
    ),
    "2-the-bottleneck": (1, {"BLEU": 4}),
    "3-export": (0, {"Are you free tomorrow?": 3}),
    "4-your-own-pipeline": (0, {"Are you free tomorrow?": 1, "val_bleu": 4, "ran out of data": 0}),
    "5-spellings-to-sounds": (0, {"k i t o t͡ʃ e": 2, "r a ɲ o": 1}),
}


@pytest.mark.parametrize("path", sorted(NOTEBOOKS.glob("*.ipynb")), ids=lambda path: path.stem)
def test_a_notebook_runs(path, tmp_path):
    plots, texts = EXPECTED[path.stem]
    notebook = nbformat.read(path, as_version=4)
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert sum("image/png" in output.get("data", {}) for output in outputs) == plots
    printed = "".join(each.get("text") or each["data"]["text/plain"] for each in outputs)
    assert {text: printed.count(text) for text in texts} == texts
