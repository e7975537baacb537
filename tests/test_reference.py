"""docs/api.md is current and complete, and its examples run."""

import doctest
import re
import runpy
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

DOCS = Path(__file__).parents[1] / "docs"
MAKER = runpy.run_path(str(DOCS / "make_reference.py"))
ENTRIES = dict(MAKER["entries"]())


def test_the_page_is_what_make_reference_writes(capsys):
    runpy.run_path(str(DOCS / "make_reference.py"), run_name="__main__")
    assert capsys.readouterr().out == (DOCS / "api.md").read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def names():
    names = {}
    exec(re.search(r"```python\n(.*?)```", MAKER["HEADER"], re.DOTALL)[1], names)
    return names


@pytest.mark.parametrize("name", ENTRIES)
def test_a_public_name_describes_its_arguments_and_its_example_runs(
    name, names, tmp_path, monkeypatch
):
    docstring = ENTRIES[name].__doc__
    for parameter in MAKER["parameters"](ENTRIES[name]):
        assert re.search(rf"^ +\**{parameter.name}: ", docstring, re.MULTILINE), parameter.name
    monkeypatch.chdir(tmp_path)
    example = doctest.DocTestParser().get_doctest(docstring, dict(names), name, None, 0)
    failed, attempted = doctest.DocTestRunner().run(example)
    assert attempted
    assert not failed
