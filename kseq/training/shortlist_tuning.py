"""Learning a shortlist for a trained model, sized by the BLEU that it costs."""

from collections.abc import Sequence
from itertools import compress
from statistics import fmean

import numpy as np

from kseq.corpus.mix import Mix
from kseq.decoding.inference import Inference
from kseq.decoding.shortlist import Shortlist
from kseq.evaluation.scores import bleu
from kseq.text.pairs import Pair
from kseq.text.tokenizer import Tokenizer
from kseq.text.vocabulary import END, MAX_TOKENS, PAD
from kseq.training.encoded import EncodedPairs, IdPairs
from kseq.training.lexicon import commonest, joined_links, likeliest_links, within_budget
from kseq.training.shortlist import SMALLEST_VOCABULARY

# Common tokens, and links for each source token, by their cost to a sentence of twenty tokens.
# A smaller list can pass on BLEU, and still lack closing quotation marks and everyday words.
_SIZES = ((512, 16), (1024, 16), (1024, 32), (2048, 32), (2048, 64))
_MOST_BLEU_LOST = 0.15
_SAMPLE_CHARACTERS = 30_000_000
_MOST_LINKS = 90_000_000
_LEAST_VOCABULARY_SEEN = 0.5  # with less, the pairs show only a corner of what the model knows


def tuned_shortlist(
    inference: Inference,
    tokenizer: Tokenizer,
    pairs: Sequence[Pair],
    valid: Sequence[Sequence[Pair]],
    earlier: Shortlist | None,
) -> tuple[Shortlist, float] | str:
    """The smallest list that costs little greedy BLEU, and that cost; or why there is none.

    The cost is a mean over the validation sets. All of an `earlier` list stays.
    """
    size = tokenizer.vocabulary_size
    if size < SMALLEST_VOCABULARY:
        return f"it saves no time with under {SMALLEST_VOCABULARY:,} pieces"
    batches = _sample(tokenizer, pairs)
    seen = {token for pair in batches for ids in pair for token in np.unique(ids)}
    if not batches or (earlier is None and len(seen) < _LEAST_VOCABULARY_SEEN * size):
        return "these pairs hold under half of the model's pieces"
    trials = [_Trial(inference, tokenizer, each) for each in valid]
    ranked, links = commonest(batches, size, _SIZES[-1][0]), dict[int, np.ndarray]()
    for count, width in _SIZES:
        common = ranked[:count]
        if earlier is not None:  # its common tokens have no links, so they stay common
            extra = common[~np.isin(common, earlier.common)][: max(count - len(earlier.common), 0)]
            common = np.concatenate([earlier.common, extra])
        if 3 * len(common) > size and links:
            break
        if len(common) not in links:
            links[len(common)] = likeliest_links(batches, common, size, _SIZES[-1][1])
        linked = links[len(common)][:, :width]
        if earlier is not None:
            linked = joined_links(earlier.linked, linked)
        shortlist = Shortlist(common, linked[:, : _SIZES[-1][1]])
        cost = fmean(trial.bleu_lost(shortlist) for trial in trials)
        if cost <= _MOST_BLEU_LOST:
            return shortlist, cost
    return f"the largest would cost {cost:.1f} BLEU"


class _Trial:
    """One validation set, translated once with the whole vocabulary."""

    def __init__(self, inference: Inference, tokenizer: Tokenizer, pairs: Sequence[Pair]) -> None:
        self._inference, self._tokenizer = inference, tokenizer
        self._sources = [[*tokenizer.encode(pair[0])[: MAX_TOKENS - 1], END] for pair in pairs]
        self._references = [pair[1] for pair in pairs]
        self._exact = inference.greedy_ids(self._sources)
        self._exact_bleu = self._bleu(self._exact)

    def bleu_lost(self, shortlist: Shortlist) -> float:
        """Only a translation with a token that is off its list can change."""
        changes = [
            not shortlist.admits(np.array([source]), np.array([[*ids, END]])).all()
            for source, ids in zip(self._sources, self._exact, strict=True)
        ]
        again = iter(self._inference.greedy_ids([*compress(self._sources, changes)], shortlist))
        found = [next(again) if new else ids for ids, new in zip(self._exact, changes, strict=True)]
        return self._exact_bleu - self._bleu(found)

    def _bleu(self, translations: list[list[int]]) -> float:
        return bleu([self._tokenizer.decode(ids) for ids in translations], self._references)


def _sample(tokenizer: Tokenizer, pairs: Sequence[Pair]) -> list[IdPairs]:
    """Batches that follow a mix's weights. Some sources are lower-cased, as people type them."""
    drawn = (pairs if isinstance(pairs, Mix) else Mix([(pairs, 1)])).sample(_SAMPLE_CHARACTERS)
    drawn = list(dict.fromkeys(drawn))  # a repeat adds no link
    encoded = EncodedPairs(tokenizer, drawn + [(a.lower(), b) for a, b in drawn[::4]])
    groups = list(encoded.by_length(np.flatnonzero(encoded.sizes <= MAX_TOKENS)))
    shuffled = np.random.default_rng(0).permutation(len(groups))
    batches = within_budget((encoded.padded(groups[index]) for index in shuffled), _MOST_LINKS)
    return [(source, target) for source, target in batches if (target != PAD).any()]
