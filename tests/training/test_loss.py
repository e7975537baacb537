import keras
import numpy as np
import pytest
import tensorflow as tf

from kseq.model.config import ModelConfig
from kseq.training.loss import Perplexity, SmoothedCrossEntropy, TokenAccuracy
from kseq.training.optimizer import orthogonalize
from kseq.training.schedules import rate_share, teacher_chance

LABELS = tf.constant([[3, 1, 0], [2, 4, 4]])
LOGITS = tf.constant(np.random.default_rng(0).normal(size=(2, 3, 5)), tf.float32)


def test_the_loss_and_its_gradient_are_keras_own_over_real_tokens():
    with tf.GradientTape(persistent=True) as tape:
        tape.watch(LOGITS)
        ours = SmoothedCrossEntropy(0.2)(LABELS, LOGITS)
        each = keras.losses.categorical_crossentropy(tf.one_hot(LABELS, 5), LOGITS, True, 0.2)
        theirs = tf.reduce_mean(each[LABELS > 0])
    np.testing.assert_allclose(ours, theirs, rtol=1e-5)
    np.testing.assert_allclose(*(tape.gradient(x, LOGITS) for x in (ours, theirs)), atol=1e-6)


@pytest.mark.parametrize("measure", [SmoothedCrossEntropy, TokenAccuracy, Perplexity])
def test_padding_moves_no_metric(measure):
    padded = tf.pad(LABELS, [[0, 1], [0, 2]]), tf.pad(LOGITS, [[0, 1], [0, 2], [0, 0]])
    assert float(measure()(*padded)) == pytest.approx(float(measure()(LABELS, LOGITS)))


def test_the_metrics_have_their_known_values():
    assert float(Perplexity()(LABELS, tf.zeros_like(LOGITS))) == pytest.approx(5)
    logits = tf.one_hot([[3, 2, 0], [2, 4, 1]], 5)
    assert float(TokenAccuracy()(LABELS, logits)) == pytest.approx(3 / 5)


def test_the_rate_warms_up_holds_and_falls():
    shares = [rate_share(progress) for progress in (0.025, 0.2, 0.65, 1)]
    assert shares == pytest.approx([0.5, 1, 0.5, 0.01])


@pytest.mark.parametrize(
    ("shape", "early"), [("linear", 0.8125), ("exponential", 0.7071), ("inverse_sigmoid", 0.9474)]
)
def test_the_teachers_chance_falls_from_one_to_its_floor(shape, early):
    config = ModelConfig.resolve(scheduled_sampling=shape, final_teacher_chance=0.25)
    chances = [teacher_chance(config, progress) for progress in (0, 0.25, 1)]
    assert chances == pytest.approx([1, early, 0.25], abs=1e-3)


@pytest.mark.parametrize("shape", [(16, 64), (64, 16)])
def test_orthogonalizing_evens_the_singular_values_out_and_keeps_the_directions(shape):
    left, _, right = np.linalg.svd(np.random.default_rng(0).normal(size=shape), False)
    result = orthogonalize(tf.constant(left * np.logspace(0, -2, 16) @ right, tf.float32))
    core = left.T @ result.numpy() @ right.T
    assert 0.4 < core.diagonal().min() <= core.diagonal().max() < 1.9
    np.testing.assert_allclose(core, np.diag(core.diagonal()), atol=0.02)
