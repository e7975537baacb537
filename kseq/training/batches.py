"""Pairs to batches of about equal token counts, each of sentences of about one length."""

import itertools
import logging
import math
import random
from collections.abc import Iterator, Sequence

import numpy as np
import tensorflow as tf

from kseq.errors import KseqError
from kseq.text.copy_examples import CopyExamples
from kseq.text.tokenizer import Tokenizer
from kseq.text.vocabulary import END, MAX_TOKENS, PAD, START
from kseq.training.config import DataConfig

Batch = tuple[dict[str, np.ndarray], np.ndarray, np.ndarray]  # inputs, labels, token weights

_IDS = tf.TensorSpec((None, None), tf.int32)
_BATCH = ({"source": _IDS, "prefix": _IDS}, _IDS, tf.TensorSpec((None, None), tf.float32))


class _Side:
    """One side's ids, end to end in a single array: a list for each would take ten times more."""

    def __init__(self, ids: np.ndarray) -> None:
        self.ids = ids
        ends = np.flatnonzero(ids == END) + 1
        self.lengths = np.diff(ends, prepend=0)
        self.starts = ends - self.lengths

    def padded(self, rows: np.ndarray) -> np.ndarray:
        columns = np.arange(self.lengths[rows].max())
        inside = columns < self.lengths[rows, None]
        return np.where(inside, self.ids[(self.starts[rows, None] + columns) * inside], PAD)


class Batches:
    """Every epoch has `steps` batches, and the seed and its number decide what they hold."""

    def __init__(
        self, tokenizer: Tokenizer, pairs: Sequence[tuple[str, str]], config: DataConfig
    ) -> None:
        self._tokenizer, self._config = tokenizer, config
        self._sides = [_Side(ids) for ids in self._encode(pairs)]
        self._rows = np.flatnonzero(_sizes(self._sides) <= MAX_TOKENS)
        if not len(self._rows):
            raise KseqError(f"There is no pair of at most {MAX_TOKENS - 1} tokens a side to use.")
        if too_long := len(pairs) - len(self._rows):
            message = "Left out %d pairs with more than %d tokens on a side."
            logging.getLogger("kseq").warning(message, too_long, MAX_TOKENS - 1)
        numbers: dict[str, int] = {}
        self._targets = np.array([numbers.setdefault(pair[1], len(numbers)) for pair in pairs])
        self._copies = CopyExamples(pairs) if config.copy_rate else None

        sides, rows = self._draw(0)
        tokens = _sizes(sides)[rows].sum()
        # A small corpus needs small batches, or an epoch would be too few updates to learn from.
        batch_tokens = config.batch_tokens or np.clip(tokens // 100, 128, 1024)
        self.steps = min(math.ceil(tokens / batch_tokens), len(rows))

    def target_counts(self) -> np.ndarray:
        """How often each token stands in a target: [V]."""
        return np.bincount(self._sides[1].ids, minlength=self._tokenizer.vocabulary_size)

    def every_pair(self) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """The real pairs once, as padded sources and targets, in batches of random lengths."""
        rows = self._rows[np.argsort(_sizes(self._sides)[self._rows], kind="stable")]
        parts = np.array_split(rows, math.ceil(len(rows) / 200))
        for index in self._random(0).permutation(len(parts)):
            yield self._sides[0].padded(parts[index]), self._sides[1].padded(parts[index])

    def epochs(self) -> tf.data.Dataset:
        """A dataset of one epoch, which is the next one each time that it is read."""
        numbers = itertools.count()
        dataset = tf.data.Dataset.from_generator(
            lambda: self._epoch(next(numbers)), output_signature=_BATCH
        )
        return _finished(dataset.apply(tf.data.experimental.assert_cardinality(self.steps)))

    def stream(self, first_step: int) -> tf.data.Dataset:
        """A dataset of epoch after epoch, from a place in one."""

        def batches() -> Iterator[Batch]:
            first_epoch, skipped = divmod(first_step, self.steps)
            yield from self._epoch(first_epoch, skipped)
            for number in itertools.count(first_epoch + 1):
                yield from self._epoch(number)

        return _finished(tf.data.Dataset.from_generator(batches, output_signature=_BATCH))

    def _epoch(self, number: int, skipped: int = 0) -> Iterator[Batch]:
        (source, target), rows = self._draw(number)
        sizes = _sizes((source, target))
        rows = rows[np.lexsort((source.lengths[rows], target.lengths[rows], sizes[rows]))]
        batches = np.split(rows, _even_cuts(sizes[rows], self.steps))
        for index in self._random(number).permutation(self.steps)[skipped:]:
            labels = target.padded(batches[index])
            weights = labels != PAD
            prefix = np.insert(labels[:, :-1], 0, START, axis=1) * weights
            yield {"source": source.padded(batches[index]), "prefix": prefix}, labels, weights

    def _draw(self, epoch: int) -> tuple[list[_Side], np.ndarray]:
        """An epoch's pairs, with its own copy examples, and the rows to use, shuffled."""
        rows = self._random(epoch).permutation(self._rows)
        if self._config.repeat_damping:
            rows = rows[np.argsort(self._targets[rows], kind="stable")]
            _, first, counts = np.unique(self._targets[rows], return_index=True, return_counts=True)
            quota = np.round(counts ** (1 - self._config.repeat_damping))
            rows = rows[np.arange(len(rows)) < np.repeat(first + quota, counts)]
        sides = self._sides
        if self._copies is not None:
            count = round(self._config.copy_rate * len(rows))
            drawn = self._copies.draw(count, random.Random(f"{self._config.seed} {epoch}"))
            rows = np.concatenate([rows, len(self._targets) + np.arange(count)])
            added = zip(sides, self._encode(drawn), strict=True)
            sides = [_Side(np.concatenate([side.ids, ids])) for side, ids in added]
        return sides, self._random(epoch).permutation(rows)

    def _encode(self, pairs: Sequence[tuple[str, str]]) -> list[np.ndarray]:
        def ids(side: int) -> Iterator[int]:
            for pair in pairs:
                yield from self._tokenizer.encode(pair[side])[:MAX_TOKENS]
                yield END

        return [np.fromiter(ids(side), np.int32) for side in (0, 1)]

    def _random(self, epoch: int) -> np.random.Generator:
        return np.random.default_rng([self._config.seed, epoch])


def _sizes(sides: Sequence[_Side]) -> np.ndarray:
    return np.maximum(sides[0].lengths, sides[1].lengths)


def _even_cuts(sizes: np.ndarray, parts: int) -> np.ndarray:
    """Where to cut `sizes` into `parts` runs of about equal sum, none of them empty."""
    totals, order = np.cumsum(sizes), np.arange(1, parts)
    cuts = np.searchsorted(totals, totals[-1] * order / parts, side="right")
    return np.maximum.accumulate(np.clip(cuts - order, 0, len(sizes) - parts)) + order


def _finished(dataset: tf.data.Dataset) -> tf.data.Dataset:
    # Every worker makes the same batches, and tf.distribute gives each its share of the rows.
    options = tf.data.Options()
    options.experimental_distribute.auto_shard_policy = tf.data.experimental.AutoShardPolicy.DATA
    return dataset.with_options(options)
