"""Learning a shortlist from pairs alone, before a model has trained on them."""

import logging
from collections.abc import Iterable

import numpy as np

from kseq.decoding.shortlist import Shortlist
from kseq.text.vocabulary import PAD
from kseq.training.encoded import IdPairs
from kseq.training.lexicon import commonest, joined_links, likeliest_links, within_budget
from kseq.training.progress import Progress, RunCallback

SMALLEST_VOCABULARY = 2000  # under this, a shortlist would save no time
_COMMON = 384
_WIDTHS = (8, 16, 32, 64)
_LEAST_COVERAGE = 0.985  # of the tokens of held-out targets
_HELD_OUT = 20  # one pair in this many
_MOST_LINKS = 40_000_000


class ShortlistFromData(RunCallback):
    """Gives the model the list that will suit it once it has trained on `batches`.

    That happens first, so that a model saved during training has it. None leaves it without one.
    """

    stage = 0  # before a checkpoint makes a new model look trained

    def __init__(self, batches: Iterable[IdPairs] | None) -> None:
        super().__init__()
        self._batches = batches

    def attach(self, progress: Progress) -> None:
        network, earlier = self.model.network, self.model.shortlist
        self.model.shortlist = None
        # A model that was trained without a list knows pairs that a new one would miss.
        is_new = not network.decoder_layer.output_bias.numpy().any()
        if self._batches is None or not (earlier or is_new):
            return
        self.model.shortlist = covering_shortlist(self._batches, network.vocabulary_size, earlier)
        if earlier and not self.model.shortlist:
            logging.getLogger("kseq").warning(
                "The shortlist does not cover these pairs, and a .tflite is slower without one. "
                "After training, call model.learn_shortlist(pairs)."
            )


def covering_shortlist(
    batches: Iterable[IdPairs], vocabulary_size: int, earlier: Shortlist | None = None
) -> Shortlist | None:
    """The narrowest list that covers held-out targets, or None if no list does.

    A model that is trained further keeps what it knew, so all of its `earlier` list stays.
    """
    if vocabulary_size < SMALLEST_VOCABULARY:
        return None
    batches = within_budget(batches, _MOST_LINKS)
    # Chosen by content, so that a pair's repeats fall on one side.
    chosen = [source.sum(axis=1) % _HELD_OUT == 0 for source, _ in batches]
    held_out, rest = _rows_of(batches, chosen), _rows_of(batches, [~rows for rows in chosen])
    if not (held_out and rest):
        return None
    common = commonest(batches, vocabulary_size, _COMMON) if earlier is None else earlier.common

    def listing(links: np.ndarray) -> Shortlist:
        return Shortlist(common, links if earlier is None else joined_links(earlier.linked, links))

    trial = likeliest_links(rest, common, vocabulary_size, _WIDTHS[-1])
    for width in _WIDTHS:
        if coverage(listing(trial[:, :width]), held_out) >= _LEAST_COVERAGE:
            found = listing(likeliest_links(batches, common, vocabulary_size, width))
            return found if found.linked.shape[1] <= _WIDTHS[-1] else None
    return None


def coverage(shortlist: Shortlist, batches: list[IdPairs]) -> float:
    """The share of the targets' tokens that are on their sources' lists."""
    admitted = [shortlist.admits(source, target)[target != PAD] for source, target in batches]
    return float(np.concatenate(admitted).mean()) if any(map(len, admitted)) else 0.0


def _rows_of(batches: list[IdPairs], masks: list[np.ndarray]) -> list[IdPairs]:
    both = zip(batches, masks, strict=True)
    return [(source[rows], target[rows]) for (source, target), rows in both if rows.any()]
