"""`kseq info`"""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument

from kseq.cli.options import JsonOption
from kseq.core.console import printable


def info(
    model: Annotated[Path | None, Argument(help="By default, the bundled it-en.")] = None,
    as_json: JsonOption = False,
) -> None:
    """Describe a model: its format, size and architecture."""
    from kseq.workflows.load import load_or_bundled

    facts = dict(load_or_bundled(model).describe())
    if as_json:
        print(json.dumps(facts))
        return
    architecture = facts.pop("model")
    facts.pop("subgraphs", None)  # it would only repeat the signatures' names
    for name, value in (facts | architecture).items():
        shown = ", ".join(value) if isinstance(value, list | dict) else value
        print(printable(f"{name:<22}{'not recorded' if shown is None else shown}"))
