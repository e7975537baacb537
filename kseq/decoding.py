"""A model's graphs joined to the searches: ids in, ids out. Keras and both exports run this."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import tensorflow as tf

from kseq.model.bridge import state_names
from kseq.model.config import ModelConfig
from kseq.model.graphs import Graphs
from kseq.search.beam import beam
from kseq.search.space import Hypotheses, SearchSpace
from kseq.text.tokenizer import Tokenizer, spellings
from kseq.text.vocabulary import END, MAX_TOKENS, PAD, START

Tensors = dict[str, tf.Tensor]


class Choices(NamedTuple):
    """A part of the vocabulary to search in, for each sentence."""

    tokens: tf.Tensor  # [B, N]
    logits: Callable[[tf.Tensor], tf.Tensor]  # features [B, K, W] -> [B, K, N]


class Decoding:
    """Sources are ids [B, S]: a sentence's tokens, END, then padding."""

    def __init__(self, graphs: Graphs, config: ModelConfig, tokenizer: Tokenizer) -> None:
        self.graphs = graphs
        self.state_names = state_names(config)
        spelled = spellings(tokenizer)
        # Special tokens spell nothing. Control bytes would end a buffer or break a line.
        unwanted = [not text or min(text) < 0x20 or 0x7F in text for text in spelled]
        space_byte, self._space_id = (index for index, text in enumerate(spelled) if text == b" ")
        self.banned = np.array(unwanted, np.float32)
        self.banned[[END, space_byte]] = 0, 1

    def encode(self, source: tf.Tensor, training: bool = False) -> tuple[Tensors, Tensors]:
        """The decoder's memory, and its first state."""
        memory = dict(self.graphs.encoder(source, training=training))
        del memory["context"]
        state = {name: memory.pop(name) for name in self.state_names}
        return memory, state

    def force(self, source: tf.Tensor, target: tf.Tensor) -> Tensors:
        """Each target token's `scores` [B, T], 0 at padding, and any `attention` [B, T, S]."""
        memory, state = self.encode(source)
        prefix = tf.pad(target[:, :-1], [[0, 0], [1, 0]], constant_values=START)
        outputs = dict(self.graphs.decoder({"tokens": prefix, **memory, **state}))
        scores = tf.gather(tf.nn.log_softmax(outputs.pop("logits")), target, batch_dims=2)
        return outputs | {"scores": tf.where(tf.equal(target, PAD), 0.0, scores)}

    def space(
        self, source: tf.Tensor, prefix: tf.Tensor | None = None, choices: Choices | None = None
    ) -> SearchSpace:
        memory, state = self.encode(source)

        def step(
            tokens: tf.Tensor, state: Tensors, memory: Tensors
        ) -> tuple[tf.Tensor, Tensors, tf.Tensor | None]:
            outputs = self.graphs.writer(tokens, state, memory, single_step=True)
            logits = outputs["logits"] if choices is None else choices.logits(outputs["features"])
            return logits, outputs["state"], outputs.get("attention")

        lengths = _lengths(source)
        limits = _length_limit(lengths) + (0 if prefix is None else _lengths(prefix))
        limits = tf.minimum(limits, MAX_TOKENS) * tf.cast(lengths > 1, tf.int32)
        longest = min(_length_limit(source.shape[1] or MAX_TOKENS), MAX_TOKENS)
        listed = None if choices is None else choices.tokens
        return SearchSpace(
            step, state, memory, limits, longest, self.banned, self._space_id, prefix, listed
        )

    def beam(
        self,
        source: tf.Tensor,
        width: int,
        length_penalty: tf.Tensor | float,
        coverage_penalty: tf.Tensor | float,
        n_best: tf.Tensor | int = 1,
        prefix: tf.Tensor | None = None,
        choices: Choices | None = None,
    ) -> Hypotheses:
        padding = tf.cast(tf.equal(source, PAD), tf.float32)
        space = self.space(source, prefix, choices)
        return beam(space, width, padding, length_penalty, coverage_penalty, n_best)


def _lengths(ids: tf.Tensor) -> tf.Tensor:
    return tf.reduce_sum(tf.cast(tf.not_equal(ids, PAD), tf.int32), axis=1)


def _length_limit(source_length: tf.Tensor | int) -> tf.Tensor | int:
    return 3 * source_length + 12  # generous: a rare script takes three byte tokens a character
