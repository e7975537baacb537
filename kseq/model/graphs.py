"""The Functional models that share one encoder layer and one decoder layer."""

from typing import NamedTuple

import keras

from kseq.model.config import ModelConfig
from kseq.model.decoder import Decoder
from kseq.model.encoder import Encoder
from kseq.model.unroll import Tensor


class Graphs(NamedTuple):
    """The models take and give flat dicts of named tensors, apart from the encoder's input."""

    encoder: keras.Model  # source -> memory, state, context
    decoder: keras.Model  # tokens (a prefix), memory, state -> logits, attention
    decoder_step: keras.Model  # tokens (one a hypothesis), memory, state -> the same, and state
    writer: Decoder  # the layer inside both decoders


def build_graphs(config: ModelConfig, vocabulary_size: int) -> Graphs:
    encoder = Encoder(config, vocabulary_size, name="read")
    tied = encoder.embedding if config.tie_embeddings else None
    decoder = Decoder(config, vocabulary_size, tied, name="write")

    source = keras.Input((None,), dtype="int32", name="source")
    encoded = encoder(source)

    def decoding(name: str, single_step: bool) -> keras.Model:
        tokens = keras.Input((None,), dtype="int32", name="tokens")
        memory = {key: _like(key, tensor) for key, tensor in encoded["memory"].items()}
        state = {
            key: keras.Input((None, tensor.shape[-1]), dtype=tensor.dtype, name=key)
            for key, tensor in encoded["state"].items()
        }
        outputs = decoder(tokens, state, memory, single_step=single_step)
        del outputs["features"]
        next_state = outputs.pop("state")
        outputs |= next_state if single_step else {}
        return keras.Model({"tokens": tokens, **memory, **state}, outputs, name=name)

    flat = {"context": encoded["context"], **encoded["memory"], **encoded["state"]}
    return Graphs(
        keras.Model(source, flat, name="encoder"),
        decoding("decoder", single_step=False),
        decoding("decoder_step", single_step=True),
        decoder,
    )


def _like(name: str, tensor: Tensor) -> Tensor:
    return keras.Input(tensor.shape[1:], dtype=tensor.dtype, name=name)
