"""Which pairs an epoch holds: each corpus's share of them, with repeats damped."""

import logging
from collections.abc import Sequence

import numpy as np

from kseq.core.errors import KseqError
from kseq.corpus.mix import Mix
from kseq.text.pairs import Pair
from kseq.text.tokenizer import Tokenizer
from kseq.text.vocabulary import MAX_TOKENS
from kseq.training.config import DataConfig
from kseq.training.encoded import EncodedPairs
from kseq.training.misaligned import find_misaligned


class CorpusStream:
    """One corpus's usable rows, pass after pass, each pass in a new order."""

    def __init__(
        self,
        tokenizer: Tokenizer,
        pairs: Sequence[Pair],
        config: DataConfig,
        number: int,
        legacy: bool,
    ) -> None:
        self._config, self._number, self._legacy = config, number, legacy
        encoded = EncodedPairs(tokenizer, pairs)
        self._rows = np.flatnonzero(encoded.sizes <= MAX_TOKENS)
        if not len(self._rows):
            raise KseqError(f"There is no pair of at most {MAX_TOKENS - 1} tokens a side to use.")
        self.too_long, self.misaligned = len(pairs) - len(self._rows), 0
        if config.drop_misaligned:
            bad = find_misaligned(encoded, self._rows, tokenizer.vocabulary_size)
            self._rows, self.misaligned = np.setdiff1d(self._rows, bad), len(bad)
        self._groups = _repeat_groups(pairs, legacy) if config.repeat_damping else None
        self.target_counts = np.bincount(encoded.target.ids, minlength=tokenizer.vocabulary_size)
        first = self._pass(0)
        self.pass_size, self.pass_tokens = len(first), int(encoded.sizes[first].sum())

    def take(self, start: int, count: int) -> np.ndarray:
        """`count` rows, from a place in the endless stream."""
        first, offset = divmod(start, self.pass_size)
        numbers = range(first, (start + count - 1) // self.pass_size + 1)
        return np.concatenate([self._pass(number) for number in numbers])[offset : offset + count]

    def _pass(self, number: int) -> np.ndarray:
        rng = np.random.default_rng([self._config.seed, number, self._number])
        rows = rng.permutation(self._rows)
        if self._groups is None:
            return rows
        rows = rows[np.argsort(self._groups[rows], kind="stable")]
        _, first, counts = np.unique(self._groups[rows], return_index=True, return_counts=True)
        quota = np.round(counts ** (1 - self._config.repeat_damping))
        rows = rows[np.arange(len(rows)) < np.repeat(first + quota, counts)]
        return rows if self._legacy else rng.permutation(rows)


class EpochSampler:
    """An epoch has as many tokens as one pass over all corpora, shared out by their weights."""

    def __init__(
        self, tokenizer: Tokenizer, pairs: Sequence[Pair], config: DataConfig, legacy: bool
    ) -> None:
        corpora = pairs.corpora if isinstance(pairs, Mix) else [pairs]
        shares = pairs.shares if isinstance(pairs, Mix) else [1.0]
        self._streams = [
            CorpusStream(tokenizer, corpus, config, number, legacy)
            for number, corpus in enumerate(corpora)
        ]
        self._starts = np.cumsum([0, *map(len, corpora)])
        self.tokens = sum(stream.pass_tokens for stream in self._streams)
        self._counts, self.target_counts = [], np.zeros(tokenizer.vocabulary_size)
        for stream, share in zip(self._streams, shares, strict=True):
            passes = share * self.tokens / stream.pass_tokens
            self._counts.append(max(round(passes * stream.pass_size), 1))
            self.target_counts += share * stream.target_counts / stream.target_counts.sum()

        log = logging.getLogger("kseq")
        if count := sum(stream.too_long for stream in self._streams):
            log.warning(
                "Left out %d pairs with more than %d tokens on a side.", count, MAX_TOKENS - 1
            )
        if count := sum(stream.misaligned for stream in self._streams):
            log.warning("Left out %d pairs whose sides do not seem to translate each other.", count)

    def rows(self, epoch: int) -> np.ndarray:
        """Indices into the pairs, corpus after corpus."""
        parts = zip(self._streams, self._starts, self._counts, strict=False)
        return np.concatenate(
            [start + one.take(epoch * count, count) for one, start, count in parts]
        )


def _repeat_groups(pairs: Sequence[Pair], targets_only: bool) -> np.ndarray:
    """Number each pair by the side that it shares with most others."""

    def firsts_and_counts(side: int) -> tuple[np.ndarray, np.ndarray]:
        # Hashes differ between processes, so groups are named by their first rows.
        hashes = np.fromiter((hash(pair[side]) for pair in pairs), np.int64, len(pairs))
        _, firsts, inverse, counts = np.unique(hashes, True, True, True)
        return firsts[inverse], counts[inverse]

    targets, target_counts = firsts_and_counts(1)
    if targets_only:
        return targets
    sources, source_counts = firsts_and_counts(0)
    return np.where(source_counts > target_counts, sources + len(pairs), targets)
