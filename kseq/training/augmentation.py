"""All that is done to real pairs before they are tokenized: placeholders, noise, copy examples."""

import random
from collections.abc import Sequence

from kseq.corpus.mix import Mix
from kseq.text.pairs import Pair
from kseq.text.tokenizer import Tokenizer
from kseq.text.vocabulary import MAX_TOKENS
from kseq.training.config import DataConfig
from kseq.training.copy_examples import CopyExamples
from kseq.training.noise import add_noise
from kseq.training.placeholders import PlaceholderEdits, has_spans, mask_spans

_SAMPLE_CHARACTERS = 20_000_000  # of a mix, to make copy examples from
_MASKED = 0.8  # of pairs that hold a URL or a %s; the rest teach a bare model to copy those


class Augmentation:
    def __init__(
        self, tokenizer: Tokenizer, pairs: Sequence[Pair], config: DataConfig, legacy: bool
    ) -> None:
        self._tokenizer, self._config = tokenizer, config
        self._copies = self._edits = None
        if config.copy_rate:
            sample = pairs.sample(_SAMPLE_CHARACTERS) if isinstance(pairs, Mix) else pairs
            self._copies = CopyExamples(sample)
            self._edits = None if legacy else PlaceholderEdits(sample)

    def __call__(self, pairs: list[Pair], rng: random.Random) -> list[Pair]:
        """The pairs, some of them changed, and then copy examples."""
        if self._edits or self._config.noise:
            pairs = [self._changed(pair, rng) for pair in pairs]
        if self._copies:
            pairs = pairs + self._copies.draw(round(self._config.copy_rate * len(pairs)), rng)
        return pairs

    def _changed(self, clean: Pair, rng: random.Random) -> Pair:
        pair = clean
        if has_spans(clean[0]):
            if self._edits and rng.random() < _MASKED:
                pair = mask_spans(clean)
            if pair == clean:
                return clean  # noise would damage a span
        elif self._edits and rng.random() < self._config.copy_rate:
            pair = self._edits.edit(pair, rng)
        if rng.random() < self._config.noise:
            pair = add_noise(pair, rng)
        return pair if pair is clean or all(map(self._fits, pair)) else clean

    def _fits(self, text: str) -> bool:
        return len(text.encode()) < MAX_TOKENS - 1 or len(self._tokenizer.encode(text)) < MAX_TOKENS
