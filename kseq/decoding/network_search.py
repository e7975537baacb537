"""A network joined to the searches: ids in, ids out. Keras and both exports run this."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from kseq.core.tasks import Task
from kseq.decoding.arrays import on_arrays, xp
from kseq.decoding.beam import beam
from kseq.decoding.space import Hypotheses, SearchSpace
from kseq.model.backend import Tensor, Tensors
from kseq.model.network import Network
from kseq.text.tokenizer import Tokenizer, spellings
from kseq.text.vocabulary import END, MAX_TOKENS, PAD, START


class Candidates(NamedTuple):
    """A part of the vocabulary to search in, for each sentence."""

    tokens: Tensor  # [B, N]
    logits: Callable[[Tensor], Tensor]  # features [B, K, W] -> [B, K, N]


class NetworkSearch:
    """Sources are ids [B, S]: a sentence's tokens, END, then padding."""

    def __init__(self, network: Network, tokenizer: Tokenizer, task: Task = "translate") -> None:
        self._translates = task == "translate"
        self._encode = on_arrays(network, network.encode)
        self._step = on_arrays(network, network.step)
        self._force = on_arrays(network, network.force)
        self.context = on_arrays(network, lambda source: network.encoder(source)["context"])
        spelled = spellings(tokenizer)
        # Special tokens spell nothing. Control bytes would end a buffer or break a line.
        unwanted = [not text or min(text) < 0x20 or 0x7F in text for text in spelled]
        space_byte, self._space_id = (index for index, text in enumerate(spelled) if text == b" ")
        self.banned = np.array(unwanted, np.float32)
        self.banned[[END, space_byte]] = 0, 1

    def force(self, source: Tensor, target: Tensor) -> Tensors:
        """Each target token's `scores` [B, T], 0 at padding, and any `attention` [B, T, S]."""
        prefix = xp.pad(target[:, :-1], [[0, 0], [1, 0]], constant_values=START)
        outputs = self._force(source, prefix)
        scores = xp.gather(xp.nn.log_softmax(outputs.pop("logits")), target, batch_dims=2)
        return outputs | {"scores": xp.where(xp.equal(target, PAD), 0.0, scores)}

    def space(
        self,
        source: Tensor,
        prefix: Tensor = None,
        candidates: Candidates | None = None,
        bias: Tensor = None,
        encoded: tuple[Tensors, Tensors] | None = None,
    ) -> SearchSpace:
        """Any `bias` [B, V] is added to the logits. `encoded` is `source`'s memory and state."""
        memory, state = encoded or self._encode(source)

        def step(tokens: Tensor, state: Tensors, fixed: Tensor) -> tuple[Tensor, Tensors, Tensor]:
            memory, bias = fixed
            outputs = self._step(tokens, state, memory)
            logits = candidates.logits(outputs["features"]) if candidates else outputs["logits"]
            logits = logits if bias is None else logits + bias[:, None]
            return logits, outputs["state"], outputs.get("attention")

        lengths = _lengths(source)
        limits = self._length_limit(lengths) + (0 if prefix is None else _lengths(prefix))
        limits = xp.minimum(limits, MAX_TOKENS) * xp.cast(lengths > 1, xp.int32)
        widest = source.shape[1] if prefix is None else None
        longest = min(self._length_limit(widest or MAX_TOKENS), MAX_TOKENS)
        listed = candidates.tokens if candidates else None
        rules = (self.banned, self._space_id, prefix, listed, self._translates)
        return SearchSpace(step, state, (memory, bias), limits, longest, *rules)

    def beam(
        self,
        source: Tensor,
        width: int,
        length_penalty: Tensor | float,
        coverage_penalty: Tensor | float,
        n_best: Tensor | int = 1,
        prefix: Tensor = None,
        candidates: Candidates | None = None,
        encoded: tuple[Tensors, Tensors] | None = None,
    ) -> Hypotheses:
        padding = xp.cast(xp.equal(source, PAD), xp.float32)
        space = self.space(source, prefix, candidates, encoded=encoded)
        return beam(space, width, padding, length_penalty, coverage_penalty, n_best)

    def _length_limit(self, source_length: Tensor | int) -> Tensor | int:
        # Generous: a rare script takes three byte tokens a character. In other tasks the lengths
        # may be unrelated, as those of "1e12" and "1000000000000" are.
        return 3 * source_length + (12 if self._translates else MAX_TOKENS)


def _lengths(ids: Tensor) -> Tensor:
    return xp.reduce_sum(xp.cast(xp.not_equal(ids, PAD), xp.int32), axis=1)
