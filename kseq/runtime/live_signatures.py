"""Which of a .tflite's signatures an interpreter is opened with, as each costs memory."""

from collections.abc import Iterable
from typing import Any


class LiveSignatures:
    """Those that have been asked for.

    Each change costs opening the file again. So only the first search comes alone, as one sentence
    needs no more, and any later signature brings its whole family.

    If `frugal`, searches come one by one, and once there has been a batch, each replaces the last.
    That suits long lists, in which each has enough work to pay for being opened again.
    """

    def __init__(self, metadata: dict[str, Any], frugal: bool = False) -> None:
        self._families = {name: _family(ports) for name, ports in metadata["signatures"].items()}
        self._frugal, self._has_batched = frugal, False

    def after(self, live: Iterable[str], wanted: str) -> set[str]:
        """The signatures to open when an interpreter has `live` and needs `wanted`."""
        names, family = {*live, wanted}, self._families[wanted]
        self._has_batched |= family == "batch"
        if self._frugal and self._has_batched:
            names &= {"tokenize", wanted}
        is_first = len(names - {"tokenize"}) < 2
        if family != "steps" and (is_first or self._frugal):
            return names
        return names | {name for name, other in self._families.items() if other == family}


def _family(ports: dict[str, Any]) -> str:
    inputs = ports["inputs"]
    if "text" not in inputs:
        return "steps"
    if "score" not in ports["outputs"]:
        return "tokenize"
    if "n_best" in inputs:
        return "beam"
    return "batch" if len(inputs["text"]["shape"]) == 2 else "greedy"
