"""Pairs as token ids."""

import math
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from kseq.text.pairs import Pair
from kseq.text.tokenizer import Tokenizer
from kseq.text.vocabulary import END, MAX_TOKENS, PAD

IdPairs = tuple[np.ndarray, np.ndarray]  # padded sources [B, S] and targets [B, T]


class Side:
    """One side's ids, end to end in a single array: a list for each would take ten times more."""

    def __init__(self, ids: np.ndarray) -> None:
        self.ids = ids
        ends = np.flatnonzero(ids == END) + 1
        self.lengths = np.diff(ends, prepend=0)
        self.starts = ends - self.lengths

    def padded(self, rows: np.ndarray) -> np.ndarray:
        columns = np.arange(self.lengths[rows].max())
        inside = columns < self.lengths[rows, None]
        ids = self.ids[(self.starts[rows, None] + columns) * inside]
        return np.where(inside, ids, PAD).astype(np.int32)


class EncodedPairs:
    """A side that is over the limit is cut to `MAX_TOKENS` + 1 ids, so that its size shows it."""

    def __init__(self, tokenizer: Tokenizer, pairs: Sequence[Pair]) -> None:
        def ids(side: int) -> Iterator[int]:
            for pair in pairs:
                yield from tokenizer.encode(pair[side])[:MAX_TOKENS]
                yield END

        dtype = np.min_scalar_type(tokenizer.vocabulary_size)
        self.source, self.target = (Side(np.fromiter(ids(side), dtype)) for side in (0, 1))
        self.sizes = np.maximum(self.source.lengths, self.target.lengths)

    def padded(self, rows: np.ndarray) -> IdPairs:
        return self.source.padded(rows), self.target.padded(rows)

    def by_length(self, rows: np.ndarray, batch_size: int = 200) -> Iterable[np.ndarray]:
        """`rows` in groups of about one length."""
        rows = rows[np.argsort(self.sizes[rows], kind="stable")]
        return np.array_split(rows, math.ceil(len(rows) / batch_size)) if len(rows) else []
