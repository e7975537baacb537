"""What all searches share: the step, the tokens that it may choose, and the running history."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from kseq.decoding.arrays import xp
from kseq.model.backend import Tensor
from kseq.text.vocabulary import END, PAD, START

IMPOSSIBLE = -1e9  # finite, so that sums of it stay free of NaN

# A token is refused if it would continue a loop of at most this period that has already
# repeated this many tokens. Nine equal digits in a row still pass.
_LONGEST_PERIOD = 8
_LONGEST_REPEAT = 8
_BLOCK = 40  # tokens; it divides the usual sizes of a vocabulary


class Hypotheses(NamedTuple):
    ids: Tensor  # [B, K, L], ending in END unless cut, then padded
    score: Tensor  # [B, K], the unpenalised log-probability
    finished: Tensor  # [B, K], bool


class Extensions(NamedTuple):
    """The likeliest next tokens of each hypothesis, likeliest first."""

    tokens: Tensor  # [B, K, C]
    scores: Tensor  # [B, K, C], log-probabilities; IMPOSSIBLE for a token that is refused
    state: Any
    attention: Tensor  # [B, K, S]


@dataclass(frozen=True)
class SearchSpace:
    """The sentences to search for."""

    # tokens [B, K], state, memory -> logits [B, K, V], state, attention [B, K, S] or None
    step: Callable[[Tensor, Any, Any], tuple[Tensor, Any, Tensor]]
    state: Any  # any structure of tensors [B, 1, W]
    memory: Any  # any structure of tensors [B, ...] that no step changes
    limits: Tensor  # [B], the most tokens that each result may have; 0 for a blank source
    max_length: int  # no result is longer
    banned: np.ndarray  # [V], 1.0 for a token that is never chosen
    space_id: int = START  # a token that is only a space: no result ends right after it
    prefix: Tensor = None  # [B, max_length], tokens to force, then padding
    listed: Tensor = None  # [B, N], the tokens that logits are for, if not all V
    refuses_loops: bool = True

    def __post_init__(self) -> None:
        assert self.prefix is None or self.listed is None, "a prefix may need any token"

    def empty_history(self, width: int) -> Tensor:
        """[B, K, H]. Newest token first: pushing one is then a shift, which every runtime has."""
        size = max(self.max_length, _LONGEST_REPEAT + 1) + _LONGEST_PERIOD
        row = xp.constant([START] + [PAD] * (size - 1))
        return row + xp.zeros((xp.size(self.limits), width, 1), xp.int32)

    def in_order(self, history: Tensor, length: Tensor) -> Tensor:
        """The `length` tokens that were pushed, oldest first: [B, K, max_length]."""
        ages = length - 1 - xp.range(self.max_length)
        return xp.gather(history, xp.maximum(ages, 0), axis=2) * xp.cast(ages >= 0, xp.int32)

    def extensions(
        self, history: Tensor, state: Any, time: Tensor, count: int, live: Tensor
    ) -> Extensions:
        """Take a step. The `count` best allowed tokens are among the results.

        Where shapes may change, a sentence with no `live` [B, K] hypothesis costs nothing, and
        all of its extensions are IMPOSSIBLE.
        """
        arguments = (history, state, self.memory, self.prefix, self.listed)
        if self.limits.shape[0] is not None:
            return self._extend(time, count, *arguments)
        wanted = xp.reduce_any(live, axis=1)
        rows = xp.where(wanted)  # [R, 1]
        found = self._extend(time, count, *_each(lambda x: xp.gather_nd(x, rows), arguments))

        def spread(part: Tensor) -> Tensor:
            shape = xp.concat([xp.shape(live, xp.int64)[:1], xp.shape(part, xp.int64)[1:]], axis=0)
            return xp.ensure_shape(xp.scatter_nd(rows, part, shape), part.shape)

        found = _each(spread, found)
        return found._replace(scores=xp.where(wanted[:, None, None], found.scores, IMPOSSIBLE))

    def likeliest(self, history: Tensor, state: Any) -> tuple[Tensor, Tensor, Any]:
        """Take a step, refusing only banned tokens: the tokens [B, K], their chances, the state."""
        assert self.prefix is None
        logits, state, _ = self.step(newest(history), state, self.memory)
        chances = xp.nn.softmax(logits)
        if self.listed is None:
            chances -= 2 * self.banned
        tokens = xp.argmax(chances, axis=2, output_type=xp.int32)
        if self.listed is not None:
            tokens = xp.gather(self.listed, tokens, batch_dims=1)
        return tokens, xp.reduce_max(chances, axis=2), state

    def surely_allows(self, history: Tensor) -> Tensor:
        """[B, K]. True only if a history keeps its limit and `extensions` would refuse no step."""
        tokens = _first(history, self.max_length)
        written = tokens > START
        earlier = _shifts(history, self.max_length)  # [B, K, P, L]
        ends_early = xp.equal(tokens, END) & self._nothing_to_end(earlier[:, :, 0])
        allowed = (_count(written) <= self.limits[:, None]) & ~xp.reduce_any(ends_early, axis=2)
        if self.refuses_loops:
            repeats = _count(xp.equal(earlier, xp.expand_dims(xp.where(written, tokens, -1), 2)))
            allowed &= xp.reduce_max(repeats, axis=2) <= _LONGEST_REPEAT
        return allowed

    def _nothing_to_end(self, last: Tensor) -> Tensor:
        return xp.equal(last, START) | xp.equal(last, self.space_id)

    def _extend(
        self,
        time: Tensor,
        count: int,
        history: Tensor,
        state: Any,
        memory: Any,
        prefix: Tensor,
        listed: Tensor,
    ) -> Extensions:
        logits, state, attention = self.step(newest(history), state, memory)
        # The rules that change from step to step refuse two tokens at most, so they are applied
        # to `count` + 2 candidates and not to the whole vocabulary.
        count = min(count + 2, len(self.banned))
        banned, free = 2 * self.banned, True
        if prefix is not None:
            forced = prefix[:, time, None, None]  # [B, 1, 1]
            free = xp.equal(forced, PAD)
            others = xp.not_equal(xp.range(len(self.banned)), forced)
            banned = xp.where(free, banned, 2 * xp.cast(others, xp.float32))
        if listed is None:
            chances, tokens = _top(xp.nn.softmax(logits) - banned, count)
        else:  # a list has no banned token
            chances, places = xp.math.top_k(xp.nn.softmax(logits), count)
            tokens = xp.gather(listed, places, batch_dims=1)
        scores = xp.math.log(xp.maximum(chances, 1e-37))

        refused = xp.equal(tokens, END) & self._nothing_to_end(_first(history, 1))
        if self.refuses_loops:
            refused |= xp.equal(tokens, _looping(history))
        if listed is None:
            refused = (refused & free) | (chances < 0)
        return Extensions(tokens, xp.where(refused, IMPOSSIBLE, scores), state, attention)


def newest(history: Tensor) -> Tensor:
    return xp.squeeze(_first(history, 1), 2)


def push(tokens: Tensor, history: Tensor) -> Tensor:
    return xp.concat([xp.expand_dims(tokens, 2), _first(history, history.shape[2] - 1)], axis=2)


def _first(history: Tensor, count: int) -> Tensor:
    """A plain slice, since TFLite takes several times longer over `history[:, :, :count]`."""
    return xp.slice(history, (0, 0, 0), (-1, -1, count))


def _shifts(history: Tensor, count: int) -> Tensor:
    """For each period, the tokens that came that long before the newest `count`: [B, K, P, C]."""
    periods = np.arange(1, _LONGEST_PERIOD + 1, dtype=np.int32)
    return xp.gather(history, periods[:, None] + np.arange(count, dtype=np.int32), axis=2)


def _count(flags: Tensor) -> Tensor:
    return xp.reduce_sum(xp.cast(flags, xp.int32), axis=-1)


def _each(function: Callable[[Tensor], Tensor], tensors: Any) -> Any:
    return xp.nest.map_structure(lambda each: None if each is None else function(each), tensors)


def _top(values: Tensor, count: int) -> tuple[Tensor, Tensor]:
    """`top_k` of [B, K, V], which is slow, over only the blocks that have the highest peaks."""
    size = values.shape[2]
    if size < 8 * count * _BLOCK:
        return xp.math.top_k(values, count)
    if size % _BLOCK:
        values = xp.pad(values, [[0, 0], [0, 0], [0, -size % _BLOCK]], constant_values=IMPOSSIBLE)
    blocks = xp.reshape(values, (-1, values.shape[1], values.shape[2] // _BLOCK, _BLOCK))
    best = xp.math.top_k(xp.reduce_max(blocks, axis=3), count).indices  # [B, K, count]
    inside = xp.reshape(xp.gather(blocks, best, batch_dims=2), (-1, best.shape[1], count * _BLOCK))
    top, places = xp.math.top_k(inside, count)
    return top, xp.gather(best, places // _BLOCK, batch_dims=2) * _BLOCK + places % _BLOCK


def _looping(history: Tensor) -> Tensor:
    """The token [B, K, 1] that would carry an overlong loop on, or PAD."""
    earlier = _shifts(history, _LONGEST_REPEAT)
    recent = xp.expand_dims(_first(history, _LONGEST_REPEAT), 2)
    loops = xp.reduce_all(xp.equal(earlier, recent), axis=3)
    continuations = xp.where(loops, _first(history, _LONGEST_PERIOD), PAD)
    return xp.reduce_max(continuations, axis=2, keepdims=True)
