import numpy as np
import pytest
import tensorflow as tf

from kseq.training.sampled_softmax import VocabularySample

SOURCE, LABELS = tf.constant([[4000, 2]]), tf.constant([[4999, 7, 2, 0]])
SAMPLE = VocabularySample(10**6 // np.arange(1, 5001))


def test_a_sample_is_small_and_holds_the_batchs_tokens():
    ids, corrections, places = map(np.asarray, SAMPLE.draw(SOURCE, LABELS, 0))
    assert ids[places].tolist() == LABELS.numpy().tolist()
    assert places[0, -1] == 0  # the loss knows padding by its id
    assert 4000 in ids
    assert not corrections[places].any()
    assert len(ids) < 1500


def test_the_corrected_total_is_right_on_average():
    logits = np.random.default_rng(0).normal(size=5000)
    draws = [map(np.asarray, SAMPLE.draw(SOURCE, LABELS, step)) for step in range(100)]
    totals = [np.exp(logits[ids] + corrections).sum() for ids, corrections, _ in draws]
    assert np.mean(totals) == pytest.approx(np.exp(logits).sum(), rel=0.02)
    assert np.std(totals) > 0


@pytest.mark.parametrize("attention", ["multiplicative", "none"])
def test_with_every_token_drawn_a_step_is_the_plain_one(tiny, pairs, attention, monkeypatch):
    models = [tiny(dropout=0.0, attention=attention) for _ in range(2)]
    monkeypatch.setattr("kseq.training.sampled_softmax._LEAST_CHANCE", 1)
    losses = []
    for model in models:
        model.compile("sgd", run_eagerly=True, sampled_softmax=model is models[0])
        losses += model.fit(model.dataset(pairs[:8]), verbose=0).history["loss"]
    assert losses[0] == pytest.approx(losses[1], 1e-5)
    for ours, theirs in zip(*(model.get_weights() for model in models), strict=True):
        np.testing.assert_allclose(ours, theirs, atol=1e-6)
