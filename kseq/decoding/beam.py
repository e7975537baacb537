"""Beam search, ranked as in Wu et al. 2016."""

from typing import Any, NamedTuple

from kseq.decoding.arrays import xp
from kseq.decoding.space import IMPOSSIBLE, Extensions, Hypotheses, SearchSpace, newest, push
from kseq.model.backend import Tensor
from kseq.text.vocabulary import END

_CUT = -1e4  # puts a hypothesis that the length limit cut behind all that ended by themselves


class _Live(NamedTuple):
    history: Tensor  # [B, K, H]
    score: Tensor  # [B, K]; IMPOSSIBLE in an empty slot
    coverage: Tensor  # [B, K, S], the attention that each source token has had
    state: Any


class _Frozen(NamedTuple):
    """The best K hypotheses that have stopped, best first."""

    history: Tensor
    score: Tensor
    rank: Tensor  # the score with its penalties
    finished: Tensor  # 0 or 1


def beam(
    space: SearchSpace,
    width: int,
    padding: Tensor,
    length_penalty: Tensor | float = 0.0,
    coverage_penalty: Tensor | float = 0.0,
    n_best: Tensor | int = 1,
) -> Hypotheses:
    """Search until no live hypothesis can enter the `n_best` first of the `width` results.

    `padding` [B, S] is 1.0 at source positions that need no attention. A place that no
    hypothesis filled has the score IMPOSSIBLE.
    """
    limits = space.limits[:, None]  # [B, 1]
    lengths = xp.range(space.max_length + 1, dtype=xp.float32)
    discounts = ((5 + lengths) / 6) ** -length_penalty
    best_discount = xp.gather(discounts, limits)
    last_wanted = xp.reshape(n_best - 1, [1])

    def hopeful(live: _Live, frozen: _Frozen) -> Tensor:
        """[B, K]. Scores only fall and coverage never adds, so this bounds every future."""
        hope = live.score * best_discount > xp.gather(frozen.rank, last_wanted, axis=1)
        return hope & (live.score > IMPOSSIBLE / 2)

    def advance(time: Tensor, live: _Live, frozen: _Frozen) -> tuple[Any, ...]:
        found = space.extensions(live.history, live.state, time, width, hopeful(live, frozen))
        live = _best(live, found, width)
        real = live.score > IMPOSSIBLE / 2
        ended = xp.equal(newest(live.history), END)
        stops = real & (ended | (time + 1 >= limits))
        neglect = xp.reduce_sum(xp.math.log(xp.clip_by_value(live.coverage, 1e-6, 1)), axis=2)
        rank = live.score * xp.gather(discounts, time + 1) + coverage_penalty * neglect
        rank = xp.where(stops, rank + xp.where(ended, 0.0, _CUT), IMPOSSIBLE)
        stopped = _Frozen(live.history, live.score, rank, xp.cast(ended, xp.int32))

        frozen = frozen._replace(history=push(xp.zeros_like(frozen.finished), frozen.history))
        both = _Frozen(*(xp.concat(pair, axis=1) for pair in zip(frozen, stopped, strict=True)))
        frozen = _select(both, xp.math.top_k(both.rank, width).indices)
        return time + 1, live._replace(score=xp.where(stops, IMPOSSIBLE, live.score)), frozen

    def spread(tensor: Tensor) -> Tensor:
        return xp.tile(tensor, [1, width, 1])

    history = space.empty_history(width)
    first, blank = xp.range(width) < 1, limits < 1  # a blank source has one result, the empty one
    live = _Live(
        history,
        xp.where(first & ~blank, 0.0, IMPOSSIBLE),
        spread(padding[:, None]),
        xp.nest.map_structure(spread, space.state),
    )
    empty = xp.where(first & blank, 0.0, IMPOSSIBLE)
    frozen = _Frozen(history, empty, empty, xp.cast(first & blank, xp.int32))
    time, _, frozen = xp.while_loop(
        lambda _, *both: xp.reduce_any(hopeful(*both)), advance, (0, live, frozen)
    )
    return Hypotheses(space.in_order(frozen.history, time), frozen.score, frozen.finished > 0)


def _best(live: _Live, found: Extensions, width: int) -> _Live:
    """The best `width` one-token extensions of the live hypotheses."""
    tokens, scores, state, attention = found
    count = tokens.shape[2]
    flat = (-1, width * count)
    score, best = xp.math.top_k(xp.reshape(xp.expand_dims(live.score, 2) + scores, flat), width)
    coverage = live.coverage if attention is None else live.coverage + attention
    history, coverage, state = _select((live.history, coverage, state), best // count)
    token = xp.gather(xp.reshape(tokens, flat), best, batch_dims=1)
    return _Live(push(token, history), xp.maximum(score, IMPOSSIBLE), coverage, state)


def _select(tensors: Any, hypotheses: Tensor) -> Any:
    return xp.nest.map_structure(lambda each: xp.gather(each, hypotheses, batch_dims=1), tensors)
