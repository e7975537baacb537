"""The peer: a random-weight CTranslate2 int8 Transformer of a given size."""

import tempfile

import ctranslate2
import numpy as np
from ctranslate2.specs import TransformerSpec

_HEADS = 4


def parameters(width: int, vocabulary_size: int) -> int:
    """One tied table; 2 encoder layers of 8 squares of the width, and 1 decoder layer of 12."""
    return vocabulary_size * width + 28 * width**2


def build_peer(target: int, vocabulary_size: int) -> tuple[ctranslate2.Translator, int]:
    """The peer whose parameter count is nearest `target`, on one thread, and that count."""
    width = min(range(8, 2048, 8), key=lambda each: abs(parameters(each, vocabulary_size) - target))
    rng = np.random.default_rng(0)

    def fill(linear: object, rows: int, columns: int) -> None:
        linear.weight = rng.normal(0, columns**-0.5, (rows, columns)).astype(np.float32)
        linear.bias = np.zeros(rows, np.float32)

    def norm(layer: object) -> None:
        layer.gamma, layer.beta = np.ones(width, np.float32), np.zeros(width, np.float32)

    def attention(layer: object, *fused: int) -> None:
        norm(layer.layer_norm)
        for linear, count in zip(layer.linear, fused, strict=True):
            fill(linear, count * width, width)

    spec = TransformerSpec.from_config((2, 1), _HEADS)
    for stack in (spec.encoder, spec.decoder):
        norm(stack.layer_norm)
        for layer in stack.layer:
            attention(layer.self_attention, 3, 1)
            norm(layer.ffn.layer_norm)
            fill(layer.ffn.linear_0, 2 * width, width)
            fill(layer.ffn.linear_1, width, 2 * width)
    attention(spec.decoder.layer[0].attention, 1, 2, 1)
    fill(spec.decoder.projection, vocabulary_size, width)
    table = spec.decoder.projection.weight
    spec.encoder.embeddings[0].weight = spec.decoder.embeddings.weight = table
    words = ["<unk>", "<s>", "</s>", *map(str, range(3, vocabulary_size))]
    spec.register_source_vocabulary(words)
    spec.register_target_vocabulary(words)
    spec.validate()
    spec.optimize("int8")
    with tempfile.TemporaryDirectory() as folder:
        spec.save(folder)
        peer = ctranslate2.Translator(folder, compute_type="int8", intra_threads=1)
    return peer, parameters(width, vocabulary_size)
