"""Several corpora, each with its share of the training."""

import math
import random
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, chain, compress
from typing import Any

import numpy as np

from kseq.core.errors import KseqError
from kseq.core.tasks import Task
from kseq.corpus.pairs import Corpus, checked_pairs
from kseq.corpus.read import read_corpus
from kseq.corpus.split import held_out
from kseq.text.pairs import Pair

_PROBE = 2000  # pairs from which a corpus's mean length is estimated
_VALID_SIZE = 2000


class Mix(Sequence[Pair]):
    """Corpora with weights, for `Tokenizer.train`, `Seq2Seq.dataset` and `kseq.train`.

    A corpus's weight is its share of the training tokens, relative to the other weights. A small
    corpus is repeated to fill its share, and a large one is read a part at a time. As a sequence,
    a mix holds each pair once.

    Args:
        corpora: Each corpus, as (source, target) pairs, with its weight.

    >>> chat, news = kseq.phrasebook(100), kseq.phrasebook(900, clauses=3)
    >>> mix = kseq.Mix([(chat, 1), (news, 3)])
    >>> mix.shares
    [0.25, 0.75]
    """

    def __init__(self, corpora: Iterable[tuple[Iterable[Pair], float]]) -> None:
        self.corpora: list[Sequence[Pair]] = []
        weights = []
        for number, entry in enumerate(corpora, 1):
            match entry:
                case (pairs, int() | float() as weight) if 0 < weight < math.inf:
                    self.corpora.append(checked_pairs(pairs))
                    weights.append(weight)
                case _:
                    raise KseqError(
                        f"Entry {number} of the mix is not valid: give (pairs, weight), with a "
                        "weight above 0."
                    )
        if not (self.corpora and all(self.corpora)):
            raise KseqError("A mix needs at least one corpus, and each corpus at least one pair.")
        self.shares = [weight / sum(weights) for weight in weights]
        self._starts = list(accumulate(map(len, self.corpora), initial=0))

    @property
    def languages(self) -> Pair | None:
        """The codes of the source and target languages, where the files say and agree.

        >>> kseq.Mix([(train, 1)]).languages == train.languages
        True
        """
        named = {corpus.languages for corpus in self.corpora if isinstance(corpus, Corpus)} - {None}
        return named.pop() if len(named) == 1 else None

    def sample(self, characters: int) -> list[Pair]:
        """Pairs of about this many characters in all, drawn by the weights, the same each time.

        Args:
            characters: The size of the sample, which is never more than that of the mix.

        >>> len(kseq.Mix([(train, 1)]).sample(200)) < 10
        True
        """
        rng = random.Random(0)
        lengths = [_mean_length(corpus) for corpus in self.corpora]
        total = sum(len(corpus) * mean for corpus, mean in zip(self.corpora, lengths, strict=True))
        drawn: list[Pair] = []
        for corpus, share, length in zip(self.corpora, self.shares, lengths, strict=True):
            passes, rest = divmod(math.ceil(share * min(characters, total) / length), len(corpus))
            drawn += [pair for _ in range(passes) for pair in corpus]
            drawn += [corpus[row] for row in rng.sample(range(len(corpus)), rest)]
        rng.shuffle(drawn)
        return drawn

    def split(self, seed: int = 0, *, task: Task | None = None) -> tuple["Mix", Corpus]:
        """Give a training mix, and at most 2,000 validation pairs that follow the weights.

        No corpus gives much more than a tenth of its pairs. As in `Corpus.split`, pairs that share
        a side land in the same part, whichever corpora they come from.

        Args:
            seed: Decides which pairs are held out.
            task: As in `Corpus.split`. By default it is "transduce" if any corpus was read so.

        >>> mix, held_out = kseq.Mix([(train, 3), (valid, 1)]).split()
        """
        if task is None:
            tasks = {corpus.task for corpus in self.corpora if isinstance(corpus, Corpus)}
            task = "transduce" if "transduce" in tasks else "translate"
        sizes = np.diff(self._starts)
        chances = np.minimum(_VALID_SIZE * np.array(self.shares) / sizes, 0.1)
        size = max(round(chances @ sizes), 1)
        valid = held_out(self, size, seed, task, np.repeat(chances, sizes))
        masks = np.split(~valid, self._starts[1:-1])
        parts = [
            (read_corpus(compress(corpus, kept), clean=False, task=task), share)
            for corpus, kept, share in zip(self.corpora, masks, self.shares, strict=True)
            if kept.any()
        ]
        return Mix(parts), read_corpus(compress(self, valid), clean=False, task=task)

    def __getitem__(self, index: Any) -> Any:
        rows = range(len(self))[index]
        if isinstance(rows, range):
            return [self[row] for row in rows]
        number = bisect_right(self._starts, rows) - 1
        return self.corpora[number][rows - self._starts[number]]

    def __iter__(self) -> Iterator[Pair]:
        return chain.from_iterable(self.corpora)

    def __len__(self) -> int:
        return self._starts[-1]

    def __repr__(self) -> str:
        return f"<Mix of {len(self):,} pairs in {len(self.corpora)} corpora>"


def _mean_length(corpus: Sequence[Pair]) -> float:
    rows = range(0, len(corpus), math.ceil(len(corpus) / _PROBE))
    return max(sum(len("".join(corpus[row])) for row in rows) / len(rows), 1)


def as_training_pairs(pairs: Iterable[Pair]) -> Sequence[Pair]:
    return pairs if isinstance(pairs, Mix) else checked_pairs(pairs)
