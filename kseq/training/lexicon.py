"""Which target tokens each source token leads to, by IBM Model 1 (Brown et al. 1993)."""

from collections.abc import Iterable

import numpy as np

from kseq.text.vocabulary import PAD
from kseq.training.encoded import IdPairs

_ROUNDS = 4


def within_budget(batches: Iterable[IdPairs], most_links: int) -> list[IdPairs]:
    """The first batches, up to a number of token pairs, which bounds the time and the memory."""
    kept, links = [], 0
    for source, target in batches:
        kept.append((source, target))
        links += source.size * target.shape[1]
        if links > most_links:
            break
    return kept


def commonest(batches: list[IdPairs], vocabulary_size: int, count: int) -> np.ndarray:
    tokens = np.concatenate([target[target != PAD] for _, target in batches])
    counts = np.bincount(tokens, minlength=vocabulary_size)
    return np.argsort(-counts, kind="stable")[:count].astype(np.int32)


def likeliest_links(
    batches: list[IdPairs],
    common: np.ndarray,
    vocabulary_size: int,
    width: int,
    least_chance: float = 0.0,
) -> np.ndarray:
    """[V, width], likeliest first, then padding. `common` tokens and copies need no link."""
    keys, sizes = [], []  # of each link; and for each target token, how many links it has
    for source, target in batches:
        copied = (target[:, :, None] == source[:, None]).any(axis=2)
        rows, columns = np.nonzero((target != PAD) & ~copied & ~np.isin(target, common))
        present = source[rows] != PAD
        pairs = source[rows].astype(np.int64) * vocabulary_size + target[rows, columns, None]
        keys.append(pairs[present])
        sizes.append(present.sum(axis=1))
    distinct = np.unique(np.concatenate(keys))  # `return_inverse` needs far more memory
    link = np.concatenate([np.searchsorted(distinct, keys.pop(0)) for _ in sizes])
    sources, targets = np.divmod(distinct, vocabulary_size)
    token = np.repeat(np.arange(sum(map(len, sizes))), np.concatenate(sizes))

    chances = np.ones(len(distinct))
    for _ in range(_ROUNDS):
        shares = chances[link]
        counts = np.bincount(link, shares / np.bincount(token, shares)[token])
        chances = counts / np.bincount(sources, counts)[sources]

    order = np.lexsort((-chances, sources))
    ranks = np.arange(len(order)) - np.searchsorted(sources, sources)  # `sources` is sorted
    linked = np.zeros((vocabulary_size, width), np.int32)
    kept = (ranks < width) & (chances[order] >= least_chance)
    linked[sources[kept], ranks[kept]] = targets[order][kept]
    return linked


def reachable(linked: np.ndarray, source: np.ndarray, target: np.ndarray) -> np.ndarray:
    """Whether each token of `target` [B, T] is in its source, or linked to a token that is."""
    allowed = np.zeros((len(source), len(linked)), bool)
    np.put_along_axis(allowed, source, True, axis=1)
    np.put_along_axis(allowed, linked[source].reshape(len(source), -1), True, axis=1)
    return np.take_along_axis(allowed, target, axis=1)


def joined_links(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Each row's distinct tokens from both tables, in a table as wide as the fullest row."""
    both = np.concatenate([first, second], axis=1).tolist()
    rows = [[token for token in dict.fromkeys(row) if token != PAD] for row in both]
    width = max(1, *map(len, rows))
    return np.array([row + [PAD] * (width - len(row)) for row in rows], np.int32)
