"""Checking that what a user passes as sentence pairs is that."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Protocol, runtime_checkable

from kseq.core.errors import KseqError

Pair = tuple[str, str]


@runtime_checkable
class Weighted(Protocol):
    """Pairs of which some count for more than others, as in a `Mix`."""

    shares: list[float]

    def sample(self, characters: int) -> list[Pair]: ...


def as_pairs_of_text(pairs: Any) -> list[Pair]:
    """Any iterable of two strings each, or a `tf.data.Dataset` of them, batched or not."""
    if hasattr(pairs, "as_numpy_iterator"):
        pairs = (pair for element in pairs.as_numpy_iterator() for pair in _unbatched(element))
    if isinstance(pairs, str | bytes | Mapping) or not isinstance(pairs, Iterable):
        raise KseqError(
            f"Expected (source, target) pairs, but found {pairs!r:.60}. Read a file with "
            "kseq.read_corpus(path), or pass a dict's .items()."
        )
    return [_pair(each, number) for number, each in enumerate(pairs, 1)]


def _pair(value: Any, number: int) -> Pair:
    sides = value.tolist() if hasattr(value, "tolist") else value  # a row of an array
    match sides:
        case (str(source), str(target)):
            return source, target
    raise KseqError(
        f"Pair {number} should be two strings, (source, target), but is {value!r:.60}. "
        "kseq.read_corpus(records, columns=...) picks the two from dicts or longer rows."
    )


def _unbatched(element: Any) -> Iterable[Any]:
    if not isinstance(element, Sequence) or isinstance(element, bytes):
        element = element.T if hasattr(element, "T") else None  # [2] or [B, 2]
    if element is None or len(element) != 2:
        raise KseqError("A dataset of pairs has elements (source, target), both of strings.")
    rows = [element] if isinstance(element[0], bytes) else zip(*element, strict=True)
    return ([side.decode() if isinstance(side, bytes) else side for side in row] for row in rows)
