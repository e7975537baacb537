"""docs/api.md is current and complete, and its examples run."""

import doctest
import re
import runpy
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

DOCS = Path(__file__).parents[1] / "docs"
MAKER = runpy.run_path(str(DOCS / "make_reference.py"))


def test_the_page_is_what_make_reference_writes():
    assert MAKER["page"]() == (DOCS / "api.md").read_text(encoding="utf-8"), "Run make reference."


def test_a_section_keeps_every_part_of_its_docstring():
    def tag(name, *, closing=False):
        """Write <b>, or `<i>`.

        Args:
            name: A name that takes
                two lines.
            closing: Add a slash.

        A last remark.

        >>> tag("b")
        '<b>'
        """

    assert MAKER["section"]("tag", tag).split("\n\n") == [
        "## tag",
        "`tag(name, *, closing=False)`",
        "Write &lt;b>, or `<i>`.",
        "- `name`: A name that takes two lines.\n- `closing`: Add a slash.",
        "A last remark.",
        "```pycon\n>>> tag(\"b\")\n'<b>'\n```",
    ]


@pytest.fixture(scope="module")
def entries():
    return dict(MAKER["entries"]())


@pytest.fixture(scope="module")
def set_up():
    names = {}
    exec(re.search(r"```python\n(.*?)```", MAKER["HEADER"], re.DOTALL)[1], names)
    return names


# From the page, so that collecting the tests does not import Keras
@pytest.mark.parametrize(
    "name", re.findall(r"^###? (\S+)$", (DOCS / "api.md").read_text(encoding="utf-8"), re.MULTILINE)
)
def test_a_public_name_describes_its_arguments_and_its_example_runs(
    name, entries, set_up, tmp_path, monkeypatch
):
    docstring = entries[name].__doc__
    for parameter in MAKER["parameters"](entries[name]):
        assert re.search(rf"^ +\**{parameter.name}: ", docstring, re.MULTILINE), parameter.name
    monkeypatch.chdir(tmp_path)
    example = doctest.DocTestParser().get_doctest(docstring, dict(set_up), name, None, 0)
    failed, attempted = doctest.DocTestRunner(verbose=False).run(example)
    assert attempted
    assert not failed
