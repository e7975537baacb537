"""Pairs to batches of about equal token counts, each of sentences of about one length."""

import itertools
import math
import random
from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np

from kseq.text.pairs import Pair
from kseq.text.tokenizer import Tokenizer
from kseq.text.vocabulary import MAX_TOKENS, PAD, START
from kseq.training.augmentation import Augmentation
from kseq.training.config import DataConfig
from kseq.training.encoded import EncodedPairs
from kseq.training.sampling import EpochSampler

Batch = tuple[dict[str, np.ndarray], np.ndarray, np.ndarray]  # inputs, labels, token weights

_SHARD_TOKENS = 1_000_000
_BUCKETS = np.array([8, 16, 32, 64, MAX_TOKENS + 1])  # the lengths of fixed shapes


class Batches:
    """Every epoch has `steps` batches, and the seed and a step's number decide what each holds.

    An epoch is made a shard at a time, so that fresh noise costs little memory, and any step can
    be reached quickly. With `fixed_shapes`, a batch has one of five shapes. `legacy` draws as runs
    of format versions 1 and 2 did, to resume them. `size_factor` scales the default batch.
    """

    def __init__(
        self,
        tokenizer: Tokenizer,
        pairs: Sequence[Pair],
        config: DataConfig,
        *,
        fixed_shapes: bool = False,
        legacy: bool = False,
        size_factor: int = 1,
    ) -> None:
        self._tokenizer, self._pairs, self._seed = tokenizer, pairs, config.seed
        self._fixed_shapes = fixed_shapes
        sampler = EpochSampler(tokenizer, pairs, config, legacy)
        self._epoch_rows = lru_cache(1)(sampler.rows)
        self._augment = Augmentation(tokenizer, pairs, config, legacy)
        self._shard = lru_cache(1)(self._shard_batches)
        self._shards = 1 if legacy else math.ceil(sampler.tokens / _SHARD_TOKENS)
        self.target_counts = sampler.target_counts  # [V], how often each token is a label

        encoded, rows = self._draw(0, 0)
        tokens = int(encoded.sizes.sum())
        # A small corpus needs small batches, or an epoch would be too few updates to learn from.
        usual = int(np.clip(tokens * self._shards // 100, 128, 1024))
        self._budget = config.batch_tokens or size_factor * usual
        fewest_rows = len(rows) - 2 * (self._shards > 1)  # later shards may be a little smaller
        wanted = (
            len(self._fill(encoded, rows)) if fixed_shapes else math.ceil(tokens / self._budget)
        )
        self._shard_steps = min(wanted, fewest_rows)
        self.steps = self._shards * self._shard_steps
        self.batch_tokens = tokens / self._shard_steps  # on average, without padding

    def stream(self, first_step: int) -> Iterator[Batch]:
        return (self.at(step) for step in itertools.count(first_step))  # fit takes a generator

    def at(self, step: int) -> Batch:
        shards_before, index = divmod(step, self._shard_steps)
        encoded, batches = self._shard(*divmod(shards_before, self._shards))
        source, labels = encoded.padded(batches[index])
        if self._fixed_shapes:
            length = int(_bucket(encoded.sizes[batches[index]].max()))
            shape = (self._capacity(length), length)
            source, labels = (_padded_to(shape, side) for side in (source, labels))
        weights = labels != PAD
        prefix = np.insert(labels[:, :-1], 0, START, axis=1) * weights
        return {"source": source, "prefix": prefix}, labels, weights.astype(np.float32)

    def _shard_batches(self, epoch: int, shard: int) -> tuple[EncodedPairs, list[np.ndarray]]:
        pairs, rows = self._draw(epoch, shard)
        if self._fixed_shapes:
            batches = self._fill(pairs, rows)
            # Noise changes the count a little: halve some batches, or leave the extra ones out.
            while len(batches) < self._shard_steps:
                batches += np.array_split(batches.pop(int(np.argmax([*map(len, batches)]))), 2)
        else:
            keys = (pairs.source.lengths[rows], pairs.target.lengths[rows], pairs.sizes[rows])
            rows = rows[np.lexsort(keys)]
            batches = np.split(rows, _even_cuts(pairs.sizes[rows], self._shard_steps))
        return pairs, [batches[i] for i in self._random(epoch, shard).permutation(len(batches))]

    def _draw(self, epoch: int, shard: int) -> tuple[EncodedPairs, np.ndarray]:
        """A shard's pairs, with their noise and copy examples, and their rows, shuffled."""
        rng = random.Random(f"{self._seed} {epoch}" + f" {shard}" * (shard > 0))
        rows = self._epoch_rows(epoch)[shard :: self._shards].tolist()
        pairs = self._augment([self._pairs[row] for row in rows], rng)
        shuffled = self._random(epoch, shard).permutation(len(pairs))
        return EncodedPairs(self._tokenizer, pairs), shuffled

    def _fill(self, pairs: EncodedPairs, rows: np.ndarray) -> list[np.ndarray]:
        """As few batches of fixed shapes as will hold the rows."""
        lengths, batches = _bucket(pairs.sizes[rows]), []
        for length in np.unique(lengths):
            alike = rows[lengths == length]
            batches += np.array_split(alike, math.ceil(len(alike) / self._capacity(length)))
        return batches

    def _capacity(self, length: int) -> int:
        return max(self._budget // length, 1)

    def _random(self, epoch: int, shard: int) -> np.random.Generator:
        return np.random.default_rng([self._seed, epoch, 0, shard])


def _bucket(sizes: np.ndarray) -> np.ndarray:
    return _BUCKETS[np.searchsorted(_BUCKETS, sizes)]


def _padded_to(shape: tuple[int, int], ids: np.ndarray) -> np.ndarray:
    return np.pad(ids, [(0, size - held) for size, held in zip(shape, ids.shape, strict=True)])


def _even_cuts(sizes: np.ndarray, parts: int) -> np.ndarray:
    """Where to cut `sizes` into `parts` runs of about equal sum, none of them empty."""
    totals, order = np.cumsum(sizes), np.arange(1, parts)
    cuts = np.searchsorted(totals, totals[-1] * order / parts, side="right")
    return np.maximum.accumulate(np.clip(cuts - order, 0, len(sizes) - parts)) + order
