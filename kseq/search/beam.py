"""Beam search, ranked as in Wu et al. 2016."""

from typing import Any, NamedTuple

import tensorflow as tf

from kseq.search.space import IMPOSSIBLE, Extensions, Hypotheses, SearchSpace, newest, push
from kseq.text.vocabulary import END

_CUT = -1e4  # puts a hypothesis that the length limit cut behind all that ended by themselves


class _Live(NamedTuple):
    history: tf.Tensor  # [B, K, H]
    score: tf.Tensor  # [B, K]; IMPOSSIBLE in an empty slot
    coverage: tf.Tensor  # [B, K, S], the attention that each source token has had
    state: Any


class _Frozen(NamedTuple):
    """The best K hypotheses that have stopped, best first."""

    history: tf.Tensor
    score: tf.Tensor
    rank: tf.Tensor  # the score with its penalties
    finished: tf.Tensor  # 0 or 1


def beam(
    space: SearchSpace,
    width: int,
    padding: tf.Tensor,
    length_penalty: tf.Tensor | float = 0.0,
    coverage_penalty: tf.Tensor | float = 0.0,
    n_best: tf.Tensor | int = 1,
) -> Hypotheses:
    """Search until no live hypothesis can enter the `n_best` first of the `width` results.

    `padding` [B, S] is 1.0 at source positions that need no attention. A place that no
    hypothesis filled has the score IMPOSSIBLE.
    """
    limits = space.limits[:, None]  # [B, 1]
    lengths = tf.range(space.max_length + 1, dtype=tf.float32)
    discounts = ((5 + lengths) / 6) ** -length_penalty
    best_discount = tf.gather(discounts, limits)
    last_wanted = tf.reshape(n_best - 1, [1])

    def hopeful(live: _Live, frozen: _Frozen) -> tf.Tensor:
        """[B, K]. Scores only fall and coverage never adds, so this bounds every future."""
        hope = live.score * best_discount > tf.gather(frozen.rank, last_wanted, axis=1)
        return hope & (live.score > IMPOSSIBLE / 2)

    def advance(time: tf.Tensor, live: _Live, frozen: _Frozen) -> tuple[Any, ...]:
        found = space.extensions(live.history, live.state, time, width, hopeful(live, frozen))
        live = _best(live, found, width)
        real = live.score > IMPOSSIBLE / 2
        ended = tf.equal(newest(live.history), END)
        stops = real & (ended | (time + 1 >= limits))
        neglect = tf.reduce_sum(tf.math.log(tf.clip_by_value(live.coverage, 1e-6, 1)), axis=2)
        rank = live.score * tf.gather(discounts, time + 1) + coverage_penalty * neglect
        rank = tf.where(stops, rank + tf.where(ended, 0.0, _CUT), IMPOSSIBLE)
        stopped = _Frozen(live.history, live.score, rank, tf.cast(ended, tf.int32))

        frozen = frozen._replace(history=push(tf.zeros_like(frozen.finished), frozen.history))
        both = _Frozen(*(tf.concat(pair, axis=1) for pair in zip(frozen, stopped, strict=True)))
        frozen = _select(both, tf.math.top_k(both.rank, width).indices)
        return time + 1, live._replace(score=tf.where(stops, IMPOSSIBLE, live.score)), frozen

    def spread(tensor: tf.Tensor) -> tf.Tensor:
        return tf.tile(tensor, [1, width, 1])

    history = space.empty_history(width)
    first, blank = tf.range(width) < 1, limits < 1  # a blank source has one result, the empty one
    live = _Live(
        history,
        tf.where(first & ~blank, 0.0, IMPOSSIBLE),
        spread(padding[:, None]),
        tf.nest.map_structure(spread, space.state),
    )
    empty = tf.where(first & blank, 0.0, IMPOSSIBLE)
    frozen = _Frozen(history, empty, empty, tf.cast(first & blank, tf.int32))
    time, _, frozen = tf.while_loop(
        lambda _, *both: tf.reduce_any(hopeful(*both)), advance, (0, live, frozen)
    )
    return Hypotheses(space.in_order(frozen.history, time), frozen.score, frozen.finished > 0)


def _best(live: _Live, found: Extensions, width: int) -> _Live:
    """The best `width` one-token extensions of the live hypotheses."""
    tokens, scores, state, attention = found
    count = tokens.shape[2]
    flat = (-1, width * count)
    score, best = tf.math.top_k(tf.reshape(tf.expand_dims(live.score, 2) + scores, flat), width)
    coverage = live.coverage if attention is None else live.coverage + attention
    history, coverage, state = _select((live.history, coverage, state), best // count)
    token = tf.gather(tf.reshape(tokens, flat), best, batch_dims=1)
    return _Live(push(token, history), tf.maximum(score, IMPOSSIBLE), coverage, state)


def _select(tensors: Any, hypotheses: tf.Tensor) -> Any:
    return tf.nest.map_structure(lambda each: tf.gather(each, hypotheses, batch_dims=1), tensors)
