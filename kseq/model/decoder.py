"""The decoder: a language model conditioned on the source."""

from collections.abc import Callable
from typing import Any

import keras
from keras import ops

from kseq.model.attention import Attention, CopyGate
from kseq.model.backend import Tensor, Tensors
from kseq.model.blocks import FeedForward, Residual, TokenTable, dense, saved_as, seeded_dropout
from kseq.model.bridge import state_names
from kseq.model.cells import CELLS, Cell, run_cells
from kseq.model.config import ModelConfig
from kseq.model.unroll import State, unroll_drawing
from kseq.text.vocabulary import START


class Decoder(keras.layers.Layer):
    """Tokens to `logits` [B, Q, V], `attention` [B, Q, S] if it has any, and the next `state`.

    The logits are the `features` [B, Q, W] times `output_rows`, for those who need only some.

    `tokens` [B, Q] are a prefix, read in order from a state [B, 1, W]. With `single_step` they
    are the last tokens of Q hypotheses, each with a state of its own, [B, Q, W].
    """

    junctions, attention_junction = saved_as("residuals"), saved_as("attention_residual")

    def __init__(
        self, config: ModelConfig, vocabulary_size: int, tied: TokenTable | None, **kwargs: Any
    ) -> None:
        super().__init__(**kwargs)
        self.config = config
        width = config.decoder_width
        self.embedding = tied or TokenTable(vocabulary_size, config.embedding_width)
        self.dropout = seeded_dropout(config.dropout)
        first_width = config.embedding_width + config.input_feeding * width
        first_width += (config.context == "every_step") * config.encoder_width
        self.cells = [
            CELLS[config.decoder_cell](width if depth else first_width, width)
            for depth in range(config.decoder_layers)
        ]
        self.residuals = [Residual(config, width) for _ in self.cells]
        self.attention = self.attention_residual = self.narrowing = None
        if config.attention != "none":
            self.attention, self.attention_residual = Attention(config), Residual(config, width)
        self.feed_forward = FeedForward(config, width) if config.feed_forward else None
        self.copy_gate = CopyGate(config.embedding_width) if config.copies_tokens else None
        if tied and tied.width != width:
            self.narrowing = dense(width, tied.width)
        self.output_table = tied or TokenTable(vocabulary_size, width)
        self.output_bias = self.add_weight((vocabulary_size,), "zeros", name="output_bias")
        if config.scheduled_sampling != "none":
            self.teacher_chance = self.add_weight((), "ones", trainable=False, name="chance")
            self.coin = keras.random.SeedGenerator()
        self.built = True

    def call(
        self,
        tokens: Tensor,
        state: Tensors,
        memory: Tensors,
        single_step: bool = False,
        training: bool = False,
    ) -> dict[str, Any]:
        def whole_prefix(cell: Cell, inputs: Tensor, state: State) -> State:
            return run_cells([cell], [inputs], [tensor[:, 0] for tensor in state], training)

        names = state_names(self.config)
        samples = training and self.config.scheduled_sampling != "none"
        if single_step:
            result = self._advance(tokens, state, memory, Cell.step, training)
        elif samples or self.config.input_feeding:
            result = self._advance_in_turn(tokens, state, memory, samples, training)
        else:
            result = self._advance(tokens, state, memory, whole_prefix, training)
        outputs = {
            "logits": self._logits(result["features"]),
            "features": result["features"],
            "state": {name: result[name] for name in names},
        }
        if self.attention is not None:
            outputs["attention"] = ops.cast(result["attention"], "float32")
        return outputs

    def output_rows(self, ids: Tensor) -> tuple[Tensor, Tensor]:
        """The output layer's weights [N, W] and biases [N] for the tokens [N]."""
        rows = ops.take(self.output_table.table, ids, axis=0)
        return rows, ops.take(self.output_bias, ids, axis=0)

    def _advance(
        self,
        tokens: Tensor,
        state: Tensors,
        memory: Tensors,
        recur: Callable[[Cell, Tensor, State], State],
        training: bool,
    ) -> Tensors:
        """The decoder's one definition. `recur` moves a cell by one step or by a whole prefix."""
        x = self.embedding.embed(tokens)
        if "first_input" in memory:
            x = ops.where((tokens == START)[:, :, None], memory["first_input"], x)
        inputs = [x := self.dropout(x, training=training)]
        if "every_step" in memory:
            inputs.append(memory["every_step"] + ops.zeros_like(x[:, :, :1]))
        if self.config.input_feeding:
            inputs.append(state["feed"])

        result: Tensors = {}
        for depth, (cell, residual) in enumerate(zip(self.cells, self.residuals, strict=True)):
            names = [f"{part}{depth}" for part in cell.state_names]
            cell_input = x if depth else ops.concatenate(inputs, axis=-1)
            new = recur(cell, cell_input, [state[name] for name in names])
            result |= zip(names, new, strict=True)
            x = residual(x, cell.output(new[0]), training=training)
            if depth == 0 and self.attention is not None and self.attention_residual is not None:
                attended, weights = self.attention(x, memory)
                result["attention"] = ops.mean(weights, axis=1)
                x = result["feed"] = self.attention_residual(x, attended, training=training)
        if self.feed_forward is not None:
            x = self.feed_forward(x, training=training)
        if self.narrowing is not None:
            x = self.narrowing(x)
        if self.copy_gate is not None:
            x = self.copy_gate(x, weights, memory["embedded"])
        return result | {"features": x}

    def _advance_in_turn(
        self, tokens: Tensor, state: Tensors, memory: Tensors, samples: bool, training: bool
    ) -> Tensors:
        """Read a prefix token by token, for steps that depend on the last step's output."""
        carried = {name: tensor[:, 0] for name, tensor in state.items()}
        carried["features"] = ops.zeros(
            (ops.shape(tokens)[0], self.output_table.width), self.compute_dtype
        )
        if self.attention is not None:
            carried["attention"] = ops.zeros_like(memory["padding"][:, 0, 0])

        def step(token: Tensor, values: State) -> State:
            last = {name: value[:, None] for name, value in zip(carried, values, strict=True)}
            if samples:
                token = self._reference_or_guess(token, last["features"])
            result = self._advance(token, last, memory, Cell.step, training)
            return [result[name][:, 0] for name in carried]

        history = unroll_drawing(self, step, tokens[:, :, None], list(carried.values()), training)
        return dict(zip(carried, history, strict=True))

    def _reference_or_guess(self, reference: Tensor, last_features: Tensor) -> Tensor:
        guess = ops.argmax(ops.stop_gradient(self._logits(last_features)), axis=-1)
        draw = keras.random.uniform(ops.shape(reference), dtype="float32", seed=self.coin)
        taught = draw < ops.cast(self.teacher_chance, "float32")
        return ops.where(taught | (reference == START), reference, guess)

    def _logits(self, features: Tensor) -> Tensor:
        return ops.cast(self.output_table.logits(features) + self.output_bias, "float32")
