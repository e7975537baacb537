"""Searches that keep one hypothesis: greedy, and sampling."""

from collections.abc import Callable
from typing import Any

import tensorflow as tf

from kseq.search.space import IMPOSSIBLE, Hypotheses, SearchSpace, push
from kseq.text.vocabulary import END


def greedy(space: SearchSpace) -> Hypotheses:
    """Take the likeliest token at each step."""
    return _one_path(space, 1, lambda scores, _: scores)


def sample(
    space: SearchSpace, temperature: tf.Tensor, top_k: tf.Tensor, top_p: tf.Tensor, seed: tf.Tensor
) -> Hypotheses:
    """Draw each token from the `top_k` likeliest, cut to the fewest that hold `top_p` of them."""

    def perturb(scores: tf.Tensor, time: tf.Tensor) -> tf.Tensor:
        allowed = scores > IMPOSSIBLE  # candidates come likeliest first
        allowed &= tf.cumsum(tf.cast(allowed, tf.int32), axis=2) <= top_k
        tempered = tf.where(allowed, scores / temperature, IMPOSSIBLE)
        allowed &= tf.cumsum(tf.nn.softmax(tempered), axis=2, exclusive=True) < top_p
        uniform = tf.random.stateless_uniform(tf.shape(scores), [seed, time], minval=1e-20)
        # The greatest of the scores plus Gumbel noise is a draw from their softmax.
        return tf.where(allowed, tempered - tf.math.log(-tf.math.log(uniform)), IMPOSSIBLE)

    return _one_path(space, len(space.banned), perturb)


def _one_path(
    space: SearchSpace, count: int, rate: Callable[[tf.Tensor, tf.Tensor], tf.Tensor]
) -> Hypotheses:
    limits = space.limits[:, None]  # [B, 1]

    def advance(
        time: tf.Tensor, history: tf.Tensor, score: tf.Tensor, ended: tf.Tensor, state: Any
    ) -> tuple[Any, ...]:
        logits, state, _ = space.step(history[:, :, 0], state)
        tokens, scores = space.candidates(logits, history, time, count)
        choice = tf.argmax(rate(scores, time), axis=2, output_type=tf.int32)
        live = ~ended & (time < limits)
        token = tf.gather(tokens, choice, batch_dims=2) * tf.cast(live, tf.int32)
        score += tf.gather(scores, choice, batch_dims=2) * tf.cast(live, tf.float32)
        return time + 1, push(token, history), score, ended | tf.equal(token, END), state

    time, history, score, ended, _ = tf.while_loop(
        lambda time, _history, _score, ended, _state: tf.reduce_any(~ended & (time < limits)),
        advance,
        (0, space.empty_history(1), tf.zeros_like(limits, tf.float32), limits < 1, space.state),
    )
    return Hypotheses(space.in_order(history, time), score, ended)
