"""What all searches share: the step, the tokens that it may choose, and the running history."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import tensorflow as tf

from kseq.text.vocabulary import END, PAD, START

IMPOSSIBLE = -1e9  # finite, so that sums of it stay free of NaN

# A token is refused if it would continue a loop of at most this period that has already
# repeated this many tokens. Nine equal digits in a row still pass.
_LONGEST_PERIOD = 8
_LONGEST_REPEAT = 8


class Hypotheses(NamedTuple):
    ids: tf.Tensor  # [B, K, L], ending in END unless cut, then padded
    score: tf.Tensor  # [B, K], the unpenalised log-probability
    finished: tf.Tensor  # [B, K], bool


@dataclass(frozen=True)
class SearchSpace:
    """The sentences to search for."""

    # tokens [B, K], state -> logits [B, K, V], state, attention [B, K, S] or None
    step: Callable[[tf.Tensor, Any], tuple[tf.Tensor, Any, tf.Tensor | None]]
    state: Any  # any structure of tensors [B, 1, W]
    limits: tf.Tensor  # [B], the most tokens that each result may have; 0 for a blank source
    max_length: int  # no limit is greater
    banned: np.ndarray  # [V], 1.0 for a token that is never chosen
    space_id: int = START  # a token that is only a space: no result ends right after it
    prefix: tf.Tensor | None = None  # [B, max_length], tokens to force, then padding

    def empty_history(self, width: int) -> tf.Tensor:
        """[B, K, H]. Newest token first: pushing one is then a shift, which every runtime has."""
        size = max(self.max_length, _LONGEST_PERIOD + _LONGEST_REPEAT) + 1
        row = tf.constant([START] + [PAD] * (size - 1))
        return row + tf.zeros((tf.size(self.limits), width, 1), tf.int32)

    def in_order(self, history: tf.Tensor, length: tf.Tensor) -> tf.Tensor:
        """The `length` tokens that were pushed, oldest first: [B, K, max_length]."""
        ages = length - 1 - tf.range(self.max_length)
        return tf.gather(history, tf.maximum(ages, 0), axis=2) * tf.cast(ages >= 0, tf.int32)

    def candidates(
        self, logits: tf.Tensor, history: tf.Tensor, time: tf.Tensor, count: int
    ) -> tuple[tf.Tensor, tf.Tensor]:
        """Tokens and log-probabilities [B, K, C] among which are the `count` best allowed.

        The rules that change from step to step refuse two tokens at most, so they are applied to
        `count` + 2 candidates and not to the whole vocabulary.
        """
        banned, free = 2 * self.banned, True
        if self.prefix is not None:
            forced = self.prefix[:, time, None, None]  # [B, 1, 1]
            free = tf.equal(forced, PAD)
            others = tf.not_equal(tf.range(len(self.banned)), forced)
            banned = tf.where(free, banned, 2 * tf.cast(others, tf.float32))
        count = min(count + 2, len(self.banned))
        chances, tokens = tf.math.top_k(tf.nn.softmax(logits) - banned, count)

        last = history[:, :, :1]
        nothing_to_end = tf.equal(last, START) | tf.equal(last, self.space_id)
        refused = tf.equal(tokens, _looping(history)) | (tf.equal(tokens, END) & nothing_to_end)
        scores = tf.math.log(tf.maximum(chances, 1e-37))
        return tokens, tf.where((refused & free) | (chances < 0), IMPOSSIBLE, scores)


def push(tokens: tf.Tensor, history: tf.Tensor) -> tf.Tensor:
    return tf.concat([tf.expand_dims(tokens, 2), history[:, :, :-1]], axis=2)


def _looping(history: tf.Tensor) -> tf.Tensor:
    """The token [B, K, 1] that would carry an overlong loop on, or PAD."""
    periods = np.arange(1, _LONGEST_PERIOD + 1, dtype=np.int32)
    earlier = tf.gather(history, periods[:, None] + np.arange(_LONGEST_REPEAT), axis=2)
    loops = tf.reduce_all(
        tf.equal(earlier, tf.expand_dims(history[:, :, :_LONGEST_REPEAT], 2)), axis=3
    )
    continuations = history[:, :, :_LONGEST_PERIOD] * tf.cast(loops, tf.int32)
    return tf.reduce_max(continuations, axis=2, keepdims=True)
