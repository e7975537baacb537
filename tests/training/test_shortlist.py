"""Learning shortlists from a synthetic language, in which token n translates to n + 3000."""

import numpy as np
import pytest

from kseq.decoding.shortlist import Shortlist
from kseq.text.vocabulary import END
from kseq.training.shortlist import coverage, covering_shortlist

SIZE = 6000


def batches(first, last, offset=3000, seed=0):
    sources = np.random.default_rng(seed).integers(first, last, (20, 200, 4), np.int32)
    ends = ((0, 0), (0, 1))
    return [
        tuple(
            np.pad(side, ends, constant_values=END) for side in (source, source[:, ::-1] + offset)
        )
        for source in sources
    ]


@pytest.fixture(scope="module")
def learnt():
    return covering_shortlist(batches(10, 1500), SIZE)


def test_each_token_is_linked_first_to_its_translation(learnt):
    rare = [token for token in range(10, 1500) if token + 3000 not in learnt.common]
    assert np.mean(learnt.linked[rare, 0] == np.add(rare, 3000)) > 0.97
    assert learnt.linked.shape == (SIZE, 8)
    assert coverage(learnt, batches(10, 1500, seed=1)) > 0.995


def test_a_list_admits_the_sources_own_tokens_and_few_others(learnt):
    source, target = np.array([[2900, END]]), np.array([[2900, 5900, END]])
    assert learnt.admits(source, target).tolist() == [[True, False, True]]


def test_there_is_no_list_where_it_would_lose_tokens_or_save_no_time():
    mismatched = zip(batches(10, 2900), batches(10, 2900, seed=1), strict=True)
    assert covering_shortlist([(a[0], b[1]) for a, b in mismatched], SIZE) is None
    assert covering_shortlist(batches(10, 100, offset=100), 1000) is None
    assert covering_shortlist([], SIZE) is None


def test_further_training_keeps_the_earlier_links(learnt):
    tuned = covering_shortlist(batches(1500, 2500), SIZE, earlier=learnt)
    assert coverage(tuned, batches(1500, 2500, seed=1)) > 0.99
    assert all(set(old) <= {0, *new} for old, new in zip(learnt.linked, tuned.linked, strict=True))


def test_it_survives_being_stored(learnt):
    restored = Shortlist.from_text(learnt.to_text())
    np.testing.assert_array_equal(restored.linked, learnt.linked)
    np.testing.assert_array_equal(restored.common, learnt.common)


def test_the_same_pairs_again_change_nothing_and_repeats_do_not_flatter_a_list(learnt):
    again = covering_shortlist(batches(10, 1500), SIZE, earlier=learnt)
    np.testing.assert_array_equal(again.linked, learnt.linked)
    assert covering_shortlist(batches(10, 2900)[:3] * 7, SIZE) is None
