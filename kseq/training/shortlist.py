"""The few tokens that a sentence's translation can need, learnt from the training pairs."""

import base64
import io
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from kseq.text.vocabulary import PAD

IdPairs = tuple[np.ndarray, np.ndarray]  # padded sources [B, S] and targets [B, T]

_SMALLEST_VOCABULARY = 2000  # under this, a shortlist would save no time
_COMMON = 384
_WIDTHS = (8, 16, 32, 64)
_LEAST_COVERAGE = 0.985  # of the tokens of held-out targets
_HELD_OUT = 20  # one pair in this many
_MOST_LINKS = 40_000_000  # bounds the time and the memory
_ROUNDS = 4


@dataclass(frozen=True, eq=False)
class Shortlist:
    """A sentence's list is the `common` tokens, its own tokens, and their rows of `linked`."""

    common: np.ndarray  # [C]
    linked: np.ndarray  # [V, K], likeliest first, then padding

    def to_text(self) -> str:
        stored = io.BytesIO()
        np.savez_compressed(stored, common=self.common, linked=self.linked)
        return base64.b64encode(stored.getvalue()).decode()

    @classmethod
    def from_text(cls, text: str) -> "Shortlist":
        return cls(**np.load(io.BytesIO(base64.b64decode(text))))

    def admits(self, source: np.ndarray, target: np.ndarray) -> np.ndarray:
        """Whether each token of `target` [B, T] is on the list of its source."""
        allowed = np.zeros((len(source), len(self.linked)), bool)
        allowed[:, self.common] = True
        np.put_along_axis(allowed, source, True, axis=1)
        np.put_along_axis(allowed, self.linked[source].reshape(len(source), -1), True, axis=1)
        return np.take_along_axis(allowed, target, axis=1)


def learn_shortlist(
    batches: Iterable[IdPairs], vocabulary_size: int, earlier: Shortlist | None = None
) -> Shortlist | None:
    """The narrowest list that covers held-out targets, or None if no list does.

    A model that is trained further keeps what it knew, so all of its `earlier` list stays.
    """
    if vocabulary_size < _SMALLEST_VOCABULARY:
        return None
    batches = _within_budget(batches)
    # Chosen by content, so that a pair's repeats fall on one side.
    chosen = [source.sum(axis=1) % _HELD_OUT == 0 for source, _ in batches]
    held_out, rest = _rows_of(batches, chosen), _rows_of(batches, [~rows for rows in chosen])
    if not (held_out and rest):
        return None
    common = _commonest(batches, vocabulary_size) if earlier is None else earlier.common

    def listing(links: np.ndarray) -> Shortlist:
        return Shortlist(common, links if earlier is None else _joined(earlier.linked, links))

    trial = _likeliest_links(rest, common, vocabulary_size, _WIDTHS[-1])
    for width in _WIDTHS:
        if coverage(listing(trial[:, :width]), held_out) >= _LEAST_COVERAGE:
            found = listing(_likeliest_links(batches, common, vocabulary_size, width))
            return found if found.linked.shape[1] <= _WIDTHS[-1] else None
    return None


def coverage(shortlist: Shortlist, batches: list[IdPairs]) -> float:
    """The share of the targets' tokens that are on their sources' lists."""
    admitted = [shortlist.admits(source, target)[target != PAD] for source, target in batches]
    return float(np.concatenate(admitted).mean())


def _within_budget(batches: Iterable[IdPairs]) -> list[IdPairs]:
    kept, links = [], 0
    for source, target in batches:
        kept.append((source, target))
        links += source.size * target.shape[1]
        if links > _MOST_LINKS:
            break
    return kept


def _rows_of(batches: list[IdPairs], masks: list[np.ndarray]) -> list[IdPairs]:
    both = zip(batches, masks, strict=True)
    return [(source[rows], target[rows]) for (source, target), rows in both if rows.any()]


def _commonest(batches: list[IdPairs], vocabulary_size: int) -> np.ndarray:
    tokens = np.concatenate([target[target != PAD] for _, target in batches])
    counts = np.bincount(tokens, minlength=vocabulary_size)
    return np.argsort(-counts, kind="stable")[:_COMMON].astype(np.int32)


def _likeliest_links(
    batches: list[IdPairs], common: np.ndarray, vocabulary_size: int, width: int
) -> np.ndarray:
    """IBM Model 1 (Brown et al. 1993), over the target tokens that no other part would admit."""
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
    linked[sources[ranks < width], ranks[ranks < width]] = targets[order][ranks < width]
    return linked


def _joined(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Each row's distinct tokens from both tables, in a table as wide as the fullest row."""
    both = np.concatenate([first, second], axis=1).tolist()
    rows = [[token for token in dict.fromkeys(row) if token != PAD] for row in both]
    width = max(map(len, rows))
    return np.array([row + [PAD] * (width - len(row)) for row in rows], np.int32)
