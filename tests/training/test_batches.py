import numpy as np
import pytest

import kseq
from kseq.text.vocabulary import START
from kseq.training.batches import Batches
from kseq.training.config import DataConfig
from kseq.training.datasets import epochs, stream


def rows(tokenizer, batches):
    return [
        (tokenizer.decode(source), tokenizer.decode(target))
        for inputs, labels, _ in batches.as_numpy_iterator()
        for source, target in zip(inputs["source"], labels, strict=True)
    ]


@pytest.mark.parametrize("batch_tokens", [1, 100, 10**6])
def test_each_epoch_holds_every_pair_once_in_a_new_order(tokenizer, pairs, batch_tokens):
    dataset = epochs(Batches(tokenizer, pairs[:90], DataConfig(batch_tokens)))
    first, second = rows(tokenizer, dataset), rows(tokenizer, dataset)
    assert sorted(first) == sorted(second) == sorted(pairs[:90])
    assert first != second


def test_batches_keep_to_their_token_count_with_little_padding(tokenizer):
    batches = epochs(Batches(tokenizer, kseq.phrasebook(3000, clauses=4), DataConfig(400)))
    weights = []
    for inputs, labels, weight in batches.as_numpy_iterator():
        assert labels.size < 500
        assert (inputs["prefix"][:, 0] == START).all()
        np.testing.assert_array_equal(inputs["prefix"][:, 1:], labels[:, :-1] * weight[:, 1:])
        weights += weight.ravel().tolist()
    assert np.mean(weights) > 0.95


def test_a_stream_can_start_anywhere(tokenizer, pairs):
    batches = Batches(tokenizer, pairs, DataConfig(1000, copy_rate=0.1, repeat_damping=0.5))
    later, whole = stream(batches, batches.steps + 2), stream(batches, 0).skip(batches.steps + 2)
    assert rows(tokenizer, later.take(9)) == rows(tokenizer, whole.take(9))


def test_damping_thins_pairs_that_share_a_target(tokenizer):
    pairs = [(f"si {number}", "yes") for number in range(16)] + [("no", "no")]
    seen = rows(tokenizer, epochs(Batches(tokenizer, pairs, DataConfig(repeat_damping=0.5))))
    assert sorted(target for _, target in seen) == ["no"] + ["yes"] * 4


def test_copy_examples_come_on_top_and_as_many_real_pairs_are_edited(tokenizer, pairs):
    seen = rows(tokenizer, epochs(Batches(tokenizer, pairs, DataConfig(copy_rate=0.1))))
    assert len(seen) == 660
    assert 30 < len(set(pairs) - set(seen)) < 90  # those that were given placeholders


def test_pairs_over_the_limit_are_counted(tokenizer, caplog):
    pairs = [("a " * 127, "b"), ("a " * 128, "b")]
    assert len(rows(tokenizer, epochs(Batches(tokenizer, pairs, DataConfig())))) == 1
    assert "Left out 1 pairs with more than 127 tokens" in caplog.text
    with pytest.raises(kseq.KseqError, match="no pair of at most 127 tokens"):
        Batches(tokenizer, pairs[1:], DataConfig())
