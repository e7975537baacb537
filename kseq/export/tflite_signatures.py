"""The signatures of a .tflite, as TensorFlow functions with static shapes."""

from typing import Any, NamedTuple

import tensorflow as tf

from kseq.decoding import Tensors
from kseq.export.common import step_outputs, trace
from kseq.export.detokenizer_graph import DetokenizerGraph
from kseq.export.rows import with_end
from kseq.export.tokenizer_graph import TokenizerGraph
from kseq.search.greedy import greedy
from kseq.search.space import Hypotheses
from kseq.seq2seq import Seq2Seq
from kseq.text.vocabulary import MAX_SOURCE_BYTES, MAX_TARGET_BYTES, MAX_TOKENS


class _Size(NamedTuple):
    source_bytes: int
    source_tokens: int
    target_bytes: int


_FULL = _Size(MAX_SOURCE_BYTES + 1, MAX_TOKENS, MAX_TARGET_BYTES)
_SHORT = _Size(96, 24, 160)
_BATCH = 8


def signatures(model: Seq2Seq, beam: int, fast: bool) -> dict[str, Any]:
    """Concrete functions by name. docs/formats.md describes each."""
    parts = _Parts(model)
    text, number = _ints(_FULL.source_bytes), tf.TensorSpec([1])
    knobs = {"length_penalty": number, "coverage_penalty": number, "n_best": _ints(1)}
    table = {
        "translate": trace(parts.translate, _FULL, text=text),
        "tokenize": trace(parts.tokenize, text=text),
        "encode": trace(parts.encode, ids=_ints(MAX_TOKENS)),
        "detokenize": trace(parts.detokenize, ids=_ints(MAX_TOKENS)),
    }
    encoded = table["encode"].structured_outputs
    tensors = {name: tf.TensorSpec(tensor.shape) for name, tensor in encoded.items()}
    table["decode_step"] = trace(parts.decode_step, token=_ints(1), **tensors)
    short = _SHORT.source_bytes
    if beam > 1:
        table["beam"] = trace(parts.beam, _FULL, beam, text=text, **knobs)
    if beam > 1 and fast:
        table["beam_short"] = trace(parts.beam, _SHORT, beam, text=_ints(short), **knobs)
    if fast:
        table["translate_short"] = trace(parts.translate, _SHORT, text=_ints(short))
        table["translate_batch"] = trace(parts.translate, _SHORT, text=_ints(_BATCH, short))
    return table


class _Parts:
    def __init__(self, model: Seq2Seq) -> None:
        self._decoding = model._decoding
        self._tokenize = TokenizerGraph(model.tokenizer)
        self._detokenize = DetokenizerGraph(model.tokenizer)

    def translate(self, size: _Size, text: tf.Tensor) -> Tensors:
        source, whole = self._source(size, tf.reshape(text, (-1, size.source_bytes)))
        result = self._spell(size, greedy(self._decoding.space(source)), whole)
        return result | {"translation": tf.reshape(result["translation"], (*text.shape[:-1], -1))}

    def beam(self, size: _Size, width: int, text: tf.Tensor, **knobs: tf.Tensor) -> Tensors:
        source, whole = self._source(size, text[None])
        knobs = {name: knob[0] for name, knob in knobs.items()}
        knobs["n_best"] = tf.clip_by_value(knobs["n_best"], 1, width)
        return self._spell(size, self._decoding.beam(source, width, **knobs), whole)

    def tokenize(self, text: tf.Tensor) -> Tensors:
        ids, whole = self._tokenize(text[None], MAX_TOKENS - 1)
        return {"ids": tf.pad(ids[0], [[0, 1]]), "finished": tf.cast(whole, tf.int32)}

    def encode(self, ids: tf.Tensor) -> Tensors:
        memory, state = self._decoding.encode(with_end(ids[None, :-1]))
        return memory | state

    def decode_step(self, token: tf.Tensor, **tensors: tf.Tensor) -> Tensors:
        return step_outputs(self._decoding, token[None], tensors, axis=(0, 1))

    def detokenize(self, ids: tf.Tensor) -> Tensors:
        text, whole = self._detokenize(ids[None], MAX_TARGET_BYTES)
        return {"translation": text[0], "finished": tf.cast(whole, tf.int32)}

    def _source(self, size: _Size, text: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        ids, whole = self._tokenize(text, size.source_tokens - 1)
        return with_end(ids), whole

    def _spell(self, size: _Size, found: Hypotheses, whole: tf.Tensor) -> Tensors:
        """One row for each sentence of a batch, or for each hypothesis of one sentence."""
        ids = tf.reshape(found.ids, (-1, found.ids.shape[2]))
        text, fits = self._detokenize(ids, size.target_bytes)
        finished = tf.reshape(found.finished, [-1]) & whole & fits
        score = tf.reshape(found.score, [-1])
        return {"translation": text, "score": score, "finished": tf.cast(finished, tf.int32)}


def _ints(*shape: int) -> tf.TensorSpec:
    return tf.TensorSpec(shape, tf.int32)
