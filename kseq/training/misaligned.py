"""Finding pairs whose sides do not translate each other."""

import numpy as np

from kseq.text.vocabulary import PAD
from kseq.training.encoded import EncodedPairs
from kseq.training.lexicon import commonest, likeliest_links, reachable, within_budget

_FEWEST_PAIRS = 5000  # to learn a lexicon that can be trusted
_MOST_LINKS = 25_000_000
_COMMON_SHARE = 0.01  # of the vocabulary: function words, which any two sentences share
_WIDTH = 6
_LEAST_CHANCE = 0.02  # weaker links are often learnt from the very pairs to be found
_FEWEST_TOKENS = 8  # that are not common; an idiom or a word is too short to judge
_LEAST_MEDIAN = 0.5  # under this, the lexicon does not know the corpus well enough


def find_misaligned(pairs: EncodedPairs, rows: np.ndarray, vocabulary_size: int) -> np.ndarray:
    """Those of one corpus's `rows` that score under a third of its median.

    A pair's score is the share of its target's rarer tokens that its source explains.
    """
    long = rows[pairs.target.lengths[rows] > _FEWEST_TOKENS]
    if len(long) < _FEWEST_PAIRS:
        return long[:0]
    groups = list(pairs.by_length(long))
    shuffled = np.random.default_rng(0).permutation(len(groups))
    sample = within_budget((pairs.padded(groups[index]) for index in shuffled), _MOST_LINKS)
    common = commonest(sample, vocabulary_size, round(_COMMON_SHARE * vocabulary_size))
    linked = likeliest_links(sample, common, vocabulary_size, _WIDTH, _LEAST_CHANCE)
    is_rare = ~np.isin(np.arange(vocabulary_size), [PAD, *common])

    judged, scores = [], []
    for group in groups:
        source, target = pairs.padded(group)
        rare = is_rare[target]
        counts = rare.sum(axis=1)
        explained = (reachable(linked, source, target) & rare).sum(axis=1)
        judged.append(group[counts >= _FEWEST_TOKENS])
        scores.append((explained / np.maximum(counts, 1))[counts >= _FEWEST_TOKENS])
    score = np.concatenate(scores)
    if not len(score) or (median := np.median(score)) < _LEAST_MEDIAN:
        return long[:0]
    return np.concatenate(judged)[score < median / 3]
