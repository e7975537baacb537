"""Hiding a .tflite's unused signatures from LiteRT, which packs weights for all that it sees."""

from typing import Any

from kseq.runtime.tflite_file import TfliteFile


class LiveSignatures:
    """A file's bytes, with only the subgraphs of the signatures that have been asked for.

    If `frugal`, a batched signature is live only until another is needed. That suits long lists,
    in which each has enough work to pay for being opened again.
    """

    def __init__(self, content: bytes, metadata: dict[str, Any], frugal: bool = False) -> None:
        self._frugal = frugal
        self._families = {name: _family(ports) for name, ports in metadata["signatures"].items()}
        self._subgraphs = metadata.get("subgraphs", {})  # a file without them is opened whole
        self._places = TfliteFile(content).subgraph_places()
        self._live = frozenset(self._families.keys() - self._subgraphs.keys()), content

    def including(self, signature: str) -> tuple[frozenset[str], bytes]:
        """The live signatures, with this one now among them, and a file that has them.

        Each change costs opening the file again. So only the first search comes alone, as one
        sentence needs no more, and any later signature brings its whole family.
        """
        names, content = self._live
        if signature not in names:
            family = self._families[signature]
            if self._frugal and "batch" in (family, *(self._families[name] for name in names)):
                names &= {"tokenize"}
            names |= {signature}
            if len(names - {"tokenize"}) > 1:
                names |= {name for name, other in self._families.items() if other == family}
            used = {index for name in names for index in self._subgraphs[name]}
            # The last subgraph has no weights, and stands in for each of the others.
            places = [self._places[i if i in used else -1] for i in range(len(self._places))]
            content = TfliteFile(content).with_subgraphs(places)
            self._live = names, content
        return names, content

    def whole(self) -> bytes:
        return TfliteFile(self._live[1]).with_subgraphs(self._places)


def _family(ports: dict[str, Any]) -> str:
    inputs = ports["inputs"]
    if "text" not in inputs:
        return "steps"
    if "score" not in ports["outputs"]:
        return "tokenize"
    if "n_best" in inputs:
        return "beam"
    return "batch" if len(inputs["text"]["shape"]) == 2 else "greedy"
