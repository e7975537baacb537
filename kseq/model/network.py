"""The four Functional models that share one encoder layer and one decoder layer."""

from typing import Any

import keras

from kseq.model.backend import Tensor, Tensors
from kseq.model.bridge import state_names
from kseq.model.config import ModelConfig
from kseq.model.decoder import Decoder
from kseq.model.encoder import Encoder


class Network:
    """The weights and what they compute. It knows nothing of text, search or training.

    The models take and give flat dicts of named tensors, apart from the encoder's input:

        encoder:       source -> memory, state, context
        decoder:       tokens (a prefix), memory, state -> logits, attention
        decoder_step:  tokens (one a hypothesis), memory, state -> the same, and the next state
        `inputs` to `logits`, with teacher forcing, is the fourth: `Seq2Seq` itself
    """

    def __init__(self, config: ModelConfig, vocabulary_size: int) -> None:
        self.vocabulary_size, self.state_names = vocabulary_size, state_names(config)
        self.encoder_layer = encoder = Encoder(config, vocabulary_size, name="read")
        tied = encoder.embedding if config.tie_embeddings else None
        self.decoder_layer = decoder = Decoder(config, vocabulary_size, tied, name="write")
        tables = (encoder.embedding, decoder.embedding, decoder.output_table)
        self.token_tables = [layer.table for layer in dict.fromkeys(tables)]  # the source's first

        source = _ids("source")
        encoded = encoder(source)
        flat = {"context": encoded["context"], **encoded["memory"], **encoded["state"]}
        self.encoder = keras.Model(source, flat, name="encoder")
        self.decoder = self._decoder_model(encoded, "decoder", single_step=False)
        self.decoder_step = self._decoder_model(encoded, "decoder_step", single_step=True)

        self.inputs = {"source": _ids("source"), "prefix": _ids("prefix")}
        self.logits = self.force(**self.inputs)["logits"]

    @property
    def weights(self) -> list[Any]:
        return [*self.encoder.weights, *self.decoder.weights]

    def encode(self, source: Tensor, training: bool = False) -> tuple[Tensors, Tensors]:
        """Ids [B, S] to the decoder's memory, and its first state."""
        memory = dict(self.encoder(source, training=training))
        del memory["context"]
        state = {name: memory.pop(name) for name in self.state_names}
        return memory, state

    def force(self, source: Tensor, prefix: Tensor) -> Tensors:
        """Teacher forcing: `logits` [B, T, V], and any `attention` [B, T, S]."""
        memory, state = self.encode(source)
        return dict(self.decoder({"tokens": prefix, **memory, **state}))

    def step(self, tokens: Tensor, state: Tensors, memory: Tensors) -> dict[str, Any]:
        """As `decoder_step`, but the `state` is a dict, and the `features` come too."""
        return self.decoder_layer(tokens, state, memory, single_step=True)

    def _decoder_model(self, encoded: dict[str, Any], name: str, single_step: bool) -> keras.Model:
        tokens = _ids("tokens")
        memory = {
            key: keras.Input(tensor.shape[1:], dtype=tensor.dtype, name=key)
            for key, tensor in encoded["memory"].items()
        }
        state = {
            key: keras.Input((None, tensor.shape[-1]), dtype=tensor.dtype, name=key)
            for key, tensor in encoded["state"].items()
        }
        outputs = self.decoder_layer(tokens, state, memory, single_step=single_step)
        del outputs["features"]
        next_state = outputs.pop("state")
        outputs |= next_state if single_step else {}
        return keras.Model({"tokens": tokens, **memory, **state}, outputs, name=name)


def _ids(name: str) -> Tensor:
    return keras.Input((None,), dtype="int32", name=name)
