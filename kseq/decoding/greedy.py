"""Searches that keep one hypothesis: greedy, and sampling."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from kseq.decoding.arrays import xp
from kseq.decoding.space import IMPOSSIBLE, Hypotheses, SearchSpace, push
from kseq.model.backend import Tensor
from kseq.text.vocabulary import END, PAD


def greedy(space: SearchSpace) -> Hypotheses:
    """Take the likeliest token at each step."""
    return _one_path(space, 1, lambda scores, _: scores)


def greedy_unchecked(space: SearchSpace, max_length: int) -> Hypotheses:
    """`greedy` without the rules at each step: a result that may break one is called unfinished."""
    space = replace(space, max_length=max_length)

    def advance(
        time: Tensor, history: Tensor, score: Tensor, live: Tensor, state: Any
    ) -> tuple[Any, ...]:
        token, chance, state = space.likeliest(history, state)
        score += xp.cast(live, xp.float32) * xp.math.log(chance)
        token = xp.where(live, token, PAD)
        return time + 1, push(token, history), score, token > END, state

    limits = space.limits[:, None]  # [B, 1]
    time, history, score, live, _ = xp.while_loop(
        lambda time, _history, _score, live, _state: xp.reduce_any(live) & (time < max_length),
        advance,
        (0, space.empty_history(1), xp.zeros_like(limits, xp.float32), limits > 0, space.state),
    )
    return Hypotheses(space.in_order(history, time), score, ~live & space.surely_allows(history))


def sample(
    space: SearchSpace, temperature: Tensor, top_k: Tensor, top_p: Tensor, seed: Tensor
) -> Hypotheses:
    """Draw each token from the `top_k` likeliest, cut to the fewest that hold `top_p` of them."""

    def perturb(scores: Tensor, time: Tensor) -> Tensor:
        allowed = scores > IMPOSSIBLE  # candidates come likeliest first
        allowed &= xp.cumsum(xp.cast(allowed, xp.int32), axis=2) <= top_k
        tempered = xp.where(allowed, scores / temperature, IMPOSSIBLE)
        allowed &= xp.cumsum(xp.nn.softmax(tempered), axis=2, exclusive=True) < top_p
        uniform = xp.random.stateless_uniform(xp.shape(scores), [seed, time], minval=1e-20)
        # The greatest of the scores plus Gumbel noise is a draw from their softmax.
        return xp.where(allowed, tempered - xp.math.log(-xp.math.log(uniform)), IMPOSSIBLE)

    return _one_path(space, len(space.banned), perturb)


def _one_path(
    space: SearchSpace, count: int, rate: Callable[[Tensor, Tensor], Tensor]
) -> Hypotheses:
    limits = space.limits[:, None]  # [B, 1]

    def advance(
        time: Tensor, history: Tensor, score: Tensor, live: Tensor, state: Any
    ) -> tuple[Any, ...]:
        tokens, scores, state, _ = space.extensions(history, state, time, count, live)
        choice = xp.argmax(rate(scores, time), axis=2, output_type=xp.int32)
        token = xp.where(live, xp.gather(tokens, choice, batch_dims=2), PAD)
        score += xp.where(live, xp.gather(scores, choice, batch_dims=2), 0.0)
        live = (token > END) & (time + 1 < limits)  # of the others, only PAD and END occur
        return time + 1, push(token, history), score, live, state

    time, history, score, _, _ = xp.while_loop(
        lambda _time, _history, _score, live, _state: xp.reduce_any(live),
        advance,
        (0, space.empty_history(1), xp.zeros_like(limits, xp.float32), limits > 0, space.state),
    )
    ended = xp.reduce_any(xp.equal(history, END), axis=2) | (limits < 1)
    return Hypotheses(space.in_order(history, time), score, ended)
