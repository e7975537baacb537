"""Hold out pairs without leaking their sentences into training."""

import string
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import regex

from kseq.core.errors import KseqError, option
from kseq.core.tasks import Task
from kseq.text.pairs import Pair

_ASCII_MARKS = f" {string.punctuation}".encode()
_OTHER_MARKS = regex.compile(r"\p{P}")


def fingerprints(pairs: Sequence[Pair], task: Task) -> np.ndarray:
    """Hash the sides by which pairs are related: int64[sides, pairs].

    Translations are related by either side, ignoring case, spaces and punctuation. Transductions
    are related only by an identical source: 1.5 is not 15, and many commands share one target.
    Hashes differ between processes, so only their equality may be used, never their order.
    """
    if task == "transduce":
        return np.fromiter((hash(source) for source, _ in pairs), np.int64, len(pairs))[None]
    hashes = (hash(_bare(side)) for pair in pairs for side in pair)
    return np.fromiter(hashes, np.int64, 2 * len(pairs)).reshape(-1, 2).T


def overlaps(pairs: Sequence[Pair], others: Iterable[Sequence[Pair]], task: Task) -> Iterator[int]:
    """For each of `others`, how many of its pairs are related to one of `pairs`."""
    ours = fingerprints(pairs, task)
    for other in others:
        shared = list(map(np.isin, fingerprints(other, task), ours))
        yield int(np.any(shared, axis=0).sum())


def held_out(
    pairs: Sequence[Pair],
    size: int | None,
    seed: int,
    task: Task,
    chances: np.ndarray | None = None,
) -> np.ndarray:
    """Choose whole groups of related pairs for validation, by any `chances`: bool[pairs]."""
    if len(pairs) < 2:
        raise KseqError(f"Cannot split a corpus of {len(pairs)}. It needs at least two pairs.")
    if size is None:
        size = min(max(len(pairs) // 10, 1), 2000)
    if not isinstance(size, int | np.integer) or not 0 < size < len(pairs):
        raise KseqError(
            f"valid_size must be a number of pairs from 1 to {len(pairs) - 1:,}, not {size!r}."
        )
    groups = _groups(pairs, task)
    leaders, counts = np.unique(groups, return_counts=True)
    if len(leaders) == 1:
        raise KseqError(
            f"Cannot split these {len(pairs):,} pairs: shared sources and targets link them all. "
            f"Add other sentences, or supply a separate validation set ({option('valid')})."
        )
    chosen, room = [], size
    rng = np.random.default_rng(seed)
    if chances is None:
        order = rng.permutation(len(leaders))
    else:
        order = np.argsort(rng.random(len(leaders)) / chances[leaders])
    for index in order:
        if counts[index] <= room:
            chosen.append(index)
            room -= counts[index]
        if not room:
            break
    return np.isin(groups, leaders[chosen or [counts.argmin()]])


def _bare(text: str) -> str:
    # Deleting bytes is several times quicker than the pattern, which most sentences never need.
    text = text.casefold().encode().translate(None, _ASCII_MARKS).decode()
    return text if text.isascii() else _OTHER_MARKS.sub("", text)


def _groups(pairs: Sequence[Pair], task: Task) -> np.ndarray:
    """For each pair, the first pair that a chain of shared sides links it to (union-find)."""
    groups = np.arange(len(pairs))
    parent = groups.data  # the same memory, much quicker to index one item at a time

    def root(index: int) -> int:
        while parent[index] != index:
            parent[index] = parent[parent[index]]
            index = parent[index]
        return index

    for side in fingerprints(pairs, task):
        _, firsts, inverse = np.unique(side, return_index=True, return_inverse=True)
        for index, first in enumerate(firsts[inverse].data):
            if first != index:
                low, high = sorted((root(first), root(index)))
                parent[high] = low
    for index in range(len(pairs)):
        parent[index] = parent[parent[index]]  # a parent comes earlier, so it is already a root
    return groups
