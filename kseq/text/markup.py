"""Carry paired tags from a sentence over to the words that translate their content."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from kseq.text.alignment import Unit, total
from kseq.text.rules import RULES, pattern
from kseq.text.spans import Kind, Span


class Tag(NamedTuple):
    span: Span
    position: int  # in the UTF-8 bytes of the sentence that the model reads


@dataclass(eq=False)
class Pair:
    """Two tags and the bytes between them. One that is None stands in another sentence."""

    opening: str | None
    closing: str | None
    start: int
    end: float
    parent: "Pair | None" = None


def pairs_of(tags: list[Tag]) -> list[Pair]:
    """Each comes before those inside it."""
    pairs: list[Pair] = []
    opened: list[Pair] = []
    for span, position in tags:
        parent = opened[-1] if opened else None
        if span.kind is Kind.ACCELERATOR:
            pairs.append(Pair(span.text, "", position, position + 1, parent))
        elif span.kind is Kind.OPENING:
            opened.append(Pair(span.text, None, position, math.inf, parent))
            pairs.append(opened[-1])
        elif parent:
            parent.closing, parent.end = span.text, position
            opened.pop()
        else:
            outer = Pair(None, span.text, 0, position)
            for pair in pairs:
                pair.parent = pair.parent or outer
            pairs.insert(0, outer)
    return pairs


def place(
    pairs: list[Pair], source: list[Unit], target: list[Unit], links: list[list[float]]
) -> tuple[list[str], list[str]]:
    """The tags to write before and after each target unit. They are always properly nested."""
    before, after = [""] * len(target), [""] * len(target)
    owners: list[Pair | None] = [None] * len(target)
    for pair in pairs:
        gains = _gains(pair, source, target, links)
        found = _best_range(pair, gains, owners)
        if found is None and pair.closing is None:
            after[-1] += pair.opening or ""
            continue
        # Where other pairs have taken every word, this one goes inside them.
        first, last = found or (gains.index(max(gains)),) * 2
        before[first] += pair.opening or ""
        after[last] = (pair.closing or "") + after[last]
        owners[first : last + 1] = [pair] * (last + 1 - first)
    return before, after


def _gains(
    pair: Pair, source: list[Unit], target: list[Unit], links: list[list[float]]
) -> list[float]:
    """For each target unit, how much speaks for having it between the tags."""
    settings, is_punctuation = RULES["alignment"], pattern("punctuation").search
    inside = [s for s, unit in enumerate(source) if unit.end > pair.start and unit.start < pair.end]
    words_only = not any(is_punctuation(source[s].text) for s in inside)
    return [
        settings["punctuation"]
        if words_only and is_punctuation(unit.text)
        else total(row[s] for s in inside) - settings["threshold"]
        for unit, row in zip(target, links, strict=True)
    ]


def _best_range(
    pair: Pair, gains: list[float], owners: list[Pair | None]
) -> tuple[int, int] | None:
    """The first and last unit of the best run that is inside the pair's parent and no other."""
    best, found = -math.inf, None
    for first in range(1 if pair.opening is None else len(gains)):
        gain = 0.0
        for last in range(first, len(gains)):
            if owners[last] is not pair.parent:
                break
            gain += gains[last]
            if gain > best and (pair.closing is not None or last == len(gains) - 1):
                best, found = gain, (first, last)
    return found
