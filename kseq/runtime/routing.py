"""Which of a .tflite's signatures a sentence goes to. Java and JavaScript choose alike."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

from kseq.core.results import Translation
from kseq.text.rules import size
from kseq.text.vocabulary import SHORT_TOKENS

_MOST_PADDING = 24  # tokens; with as many, a sentence is faster alone than in a batch


class Length(NamedTuple):
    tokens: int  # with the end token; 0 if they were not counted
    bytes: int


class Signature(NamedTuple):
    """One that searches."""

    name: str
    rows: int
    tokens: int
    bytes: int
    target_bytes: int

    def fits(self, length: Length) -> bool:
        return length.tokens <= self.tokens and length.bytes < self.bytes

    def settles(self, result: Translation) -> bool:
        """Whether a larger signature would give the same result.

        So it would if a long bucket wrote a text and had room left: the length limit cut that.
        """
        is_limited = self.tokens > SHORT_TOKENS and 0 < size(result.text) < self.target_bytes
        return result.finished or is_limited


class Routes:
    def __init__(self, signatures: dict[str, Any]) -> None:
        greedy = _by_size(signatures, ("translate", "long_batch"))
        self.singles = {
            "translate": [each for each in greedy if each.rows == 1],
            "beam": _by_size(signatures, ("beam",)),
        }
        self.batched = [each for each in greedy if each.rows > 1]
        self.fewest_rows = min((each.rows for each in self.batched), default=math.inf)

    def batches(self, lengths: list[Length]) -> Iterator[tuple[Signature, list[int]]]:
        """Full batches of indices, smallest signature first. The other sentences go alone."""
        # A batch lasts as long as its longest translation, so like goes with like.
        waiting = dict(sorted(enumerate(lengths), key=lambda each: each[1]))
        for signature in self.batched:
            fitting = [
                index
                for index, length in waiting.items()
                if signature.tokens - _MOST_PADDING < length.tokens and signature.fits(length)
            ]
            for end in range(signature.rows, len(fitting) + 1, signature.rows):
                batch = fitting[end - signature.rows : end]
                for index in batch:
                    del waiting[index]
                yield signature, batch


def _by_size(signatures: dict[str, Any], prefixes: tuple[str, ...]) -> list[Signature]:
    found = []
    for name, ports in signatures.items():
        if name.startswith(prefixes):
            *rows, read = ports["inputs"]["text"]["shape"]
            *_, written = ports["outputs"]["translation"]["shape"]
            found.append(Signature(name, math.prod(rows), ports["source_tokens"], read, written))
    return sorted(found, key=lambda each: each.bytes)
