"""The encoder: reads the whole source, and prepares all that the decoder will need of it."""

from typing import Any

import keras
from keras import ops

from kseq.model.attention import AttentionMemory
from kseq.model.backend import Tensor
from kseq.model.blocks import FeedForward, Residual, TokenTable, dense, saved_as, seeded_dropout
from kseq.model.bridge import Bridge
from kseq.model.cells import CELLS, run_cells
from kseq.model.config import ModelConfig
from kseq.model.unroll import State
from kseq.text.vocabulary import PAD


class EncoderLayer(keras.layers.Layer):
    """One level of the stack, one-way or bidirectional."""

    junction = saved_as("residual")

    def __init__(self, config: ModelConfig, depth: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        both = config.bidirectional == "all" or (config.bidirectional == "first" and depth == 0)
        directions = 2 if both else 1
        input_width = config.encoder_width if depth else config.embedding_width
        cell, width = CELLS[config.encoder_cell], config.encoder_width // directions
        self.cells = [cell(input_width, width) for _ in range(directions)]
        self.residual = Residual(config, config.encoder_width)
        self.feed_forward = None
        # Without attention, nothing reads the top layer's outputs.
        is_read = config.attention != "none" or depth < config.encoder_layers - 1
        if config.feed_forward and is_read:
            self.feed_forward = FeedForward(config, config.encoder_width)
        self.built = True

    def call(
        self, inputs: Tensor, lengths: Tensor, flip: Tensor, training: bool = False
    ) -> tuple[Tensor, Tensor, State]:
        """Return outputs [B, S, W], the final hidden state [B, W] and the forward final state."""
        # Both directions read their padding last, so the recurrence itself needs no mask.
        ordered = [inputs, ops.matmul(flip, inputs)] if len(self.cells) == 2 else [inputs]
        cell, directions = self.cells[0], len(self.cells)
        zeros = ops.zeros((directions * ops.shape(inputs)[0], cell.width), self.compute_dtype)
        start = [zeros] * len(cell.state_names)
        stacked = run_cells(self.cells, ordered, start, training, ops.max(lengths))
        # Both lists go by the part of the state (an LSTM's h and c), then by direction.
        history = [ops.split(tensor, directions, axis=0) for tensor in stacked]
        last = flip[:, :1]  # [B, 1, S], one-hot at each sentence's last token
        final = [[ops.matmul(last, one)[:, 0] for one in part] for part in history]
        forward, *backward = history[0]
        outputs = ops.concatenate([forward, *(ops.matmul(flip, each) for each in backward)], -1)
        outputs = self.residual(inputs, cell.output(outputs), training=training)
        if self.feed_forward is not None:
            outputs = self.feed_forward(outputs, training=training)
        return outputs, ops.concatenate(final[0], axis=-1), [part[0] for part in final]


class Encoder(keras.layers.Layer):
    """Source ids [B, S] to the decoder's `memory` and first `state`, and the `context` [B, W]."""

    def __init__(self, config: ModelConfig, vocabulary_size: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.config = config
        self.embedding = TokenTable(vocabulary_size, config.embedding_width)
        self.dropout = seeded_dropout(config.dropout)
        self.stack = [EncoderLayer(config, depth) for depth in range(config.encoder_layers)]
        self.bridge = Bridge(config)
        self.attention_memory = AttentionMemory(config) if config.attention != "none" else None
        self.first_input = None
        if config.context in ("input", "both"):
            self.first_input = dense(config.encoder_width, config.embedding_width)
        self.built = True

    def call(self, source: Tensor, training: bool = False) -> dict[str, Any]:
        present = ops.cast(source != PAD, "int32")
        lengths = ops.sum(present, axis=1)
        flip = self._reversal(source, lengths)
        embedded = self.embedding.embed(source)
        states = self.dropout(embedded, training=training)
        if self.config.reverse_source:
            reversal = self._reversal(source, lengths - 1)  # the end token stays last
            states = ops.matmul(reversal, states)
        final_state = []
        for layer in self.stack:
            states, context, final = layer(states, lengths, flip, training=training)
            final_state += final
        if self.config.reverse_source:
            states = ops.matmul(reversal, states)  # so that attention is in reading order

        memory: dict[str, Tensor] = {}
        if self.attention_memory is not None:
            memory |= self.attention_memory(states, ops.cast(present, self.compute_dtype))
        if self.config.copies_tokens:
            memory["embedded"] = embedded
        if self.first_input is not None:
            memory["first_input"] = self.first_input(context)[:, None]
        if self.config.context == "every_step":
            memory["every_step"] = context[:, None]
        return {"memory": memory, "state": self.bridge(final_state, context), "context": context}

    def _reversal(self, source: Tensor, lengths: Tensor) -> Tensor:
        """Permutation matrices [B, S, S] that reverse each row's first `lengths` positions."""
        positions = ops.arange(ops.shape(source)[1], dtype="int32")
        lengths = lengths[:, None]
        origins = ops.where(positions < lengths, lengths - 1 - positions, positions)
        return ops.cast(ops.expand_dims(origins, 2) == positions, self.compute_dtype)
