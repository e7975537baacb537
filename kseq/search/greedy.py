"""Searches that keep one hypothesis: greedy, and sampling."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import tensorflow as tf

from kseq.search.space import IMPOSSIBLE, Hypotheses, SearchSpace, push
from kseq.text.vocabulary import END, PAD


def greedy(space: SearchSpace) -> Hypotheses:
    """Take the likeliest token at each step."""
    return _one_path(space, 1, lambda scores, _: scores)


def hasty_greedy(space: SearchSpace, max_length: int) -> Hypotheses:
    """`greedy` in fewer ops. A result that it might refuse, or a longer one, is left unfinished."""
    space = replace(space, max_length=max_length)

    def advance(
        time: tf.Tensor, history: tf.Tensor, score: tf.Tensor, live: tf.Tensor, state: Any
    ) -> tuple[Any, ...]:
        token, chance, state = space.likeliest(history, state)
        score += tf.cast(live, tf.float32) * tf.math.log(chance)
        token = tf.where(live, token, PAD)
        return time + 1, push(token, history), score, token > END, state

    limits = space.limits[:, None]  # [B, 1]
    time, history, score, live, _ = tf.while_loop(
        lambda time, _history, _score, live, _state: tf.reduce_any(live) & (time < max_length),
        advance,
        (0, space.empty_history(1), tf.zeros_like(limits, tf.float32), limits > 0, space.state),
    )
    return Hypotheses(space.in_order(history, time), score, ~live & space.surely_allows(history))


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
        time: tf.Tensor, history: tf.Tensor, score: tf.Tensor, live: tf.Tensor, state: Any
    ) -> tuple[Any, ...]:
        tokens, scores, state, _ = space.extensions(history, state, time, count, live)
        choice = tf.argmax(rate(scores, time), axis=2, output_type=tf.int32)
        token = tf.where(live, tf.gather(tokens, choice, batch_dims=2), PAD)
        score += tf.where(live, tf.gather(scores, choice, batch_dims=2), 0.0)
        live = (token > END) & (time + 1 < limits)  # of the others, only PAD and END occur
        return time + 1, push(token, history), score, live, state

    time, history, score, _, _ = tf.while_loop(
        lambda _time, _history, _score, live, _state: tf.reduce_any(live),
        advance,
        (0, space.empty_history(1), tf.zeros_like(limits, tf.float32), limits > 0, space.state),
    )
    ended = tf.reduce_any(tf.equal(history, END), axis=2) | (limits < 1)
    return Hypotheses(space.in_order(history, time), score, ended)
