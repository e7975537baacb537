"""Which words of a translation come from which words of its source."""

from collections.abc import Iterable, Sequence
from functools import reduce
from itertools import accumulate
from operator import add
from typing import NamedTuple

from kseq.text.rules import RULES, pattern, size


class Attention(NamedTuple):
    """A model's attention as it writes a given translation. End tokens are left out."""

    source_sizes: Sequence[int]  # each token's UTF-8 bytes; they add up to a space and the text
    target_sizes: Sequence[int]
    weights: Sequence[Sequence[float]]  # [target tokens, source tokens]


class Unit(NamedTuple):
    """A word, a punctuation mark or a placeholder."""

    text: str
    gap: str  # the space before it, if any
    start: int  # in UTF-8 bytes
    end: int


def units_of(text: str) -> list[Unit]:
    units, position, end = [], 0, 0
    for match in pattern("unit").finditer(text):
        gap = text[position : match.start()]
        start = end + size(gap)
        position, end = match.end(), start + size(match[0])
        units.append(Unit(match[0], gap, start, end))
    return units


def align(source: list[Unit], target: list[Unit], attention: Attention | None) -> list[list[float]]:
    """For each target unit, the share of it that each source unit explains: [target, source]."""
    if attention is None:
        rows = _by_position(len(source), len(target))
    else:
        columns = _tokens_of(source, attention.source_sizes)
        rows = [
            [total(attention.weights[t][s] for t in tokens for s in column) for column in columns]
            for tokens in _tokens_of(target, attention.target_sizes)
        ]
    bonus = RULES["alignment"]["same_word"]
    links = []
    for row, unit in zip(map(_shares, rows), target, strict=True):
        links.append(
            _shares([row[s] + bonus * (x.text == unit.text) for s, x in enumerate(source)])
        )
    return links


def _tokens_of(units: list[Unit], sizes: Sequence[int]) -> list[list[int]]:
    """The tokens that overlap each unit or the space before it."""
    edges = list(accumulate(sizes, initial=-1))  # the first token starts with an added space
    return [
        [
            token
            for token in range(len(sizes))
            if edges[token] < unit.end and edges[token + 1] > unit.start - len(unit.gap)
        ]
        for unit in units
    ]


def _by_position(sources: int, targets: int) -> list[list[float]]:
    """How far two units overlap when both sentences are stretched to one length."""
    return [
        [
            max(0, min((t + 1) * sources, (s + 1) * targets) - max(t * sources, s * targets))
            for s in range(sources)
        ]
        for t in range(targets)
    ]


def _shares(row: Sequence[float]) -> list[float]:
    whole = total(row) or 1.0
    return [weight / whole for weight in row]


def total(numbers: Iterable[float]) -> float:
    """Added from left to right, as Java and JavaScript do and `sum` may not."""
    return reduce(add, numbers, 0.0)
