"""The signatures of a .tflite, as TensorFlow functions with static shapes."""

from typing import Any, NamedTuple

import tensorflow as tf

from kseq.decoding import Tensors
from kseq.export.common import step_outputs, trace
from kseq.export.detokenizer_graph import DetokenizerGraph
from kseq.export.rows import with_end
from kseq.export.shortlist_graph import ShortlistGraph
from kseq.export.tokenizer_graph import TokenizerGraph
from kseq.search.greedy import greedy, hasty_greedy
from kseq.search.space import Hypotheses, SearchSpace
from kseq.seq2seq import Seq2Seq
from kseq.text.vocabulary import MAX_SOURCE_BYTES, MAX_TARGET_BYTES, MAX_TOKENS, SHORT_TOKENS


class _Size(NamedTuple):
    source_bytes: int
    source_tokens: int  # the end token included
    target_bytes: int


_FULL = _Size(MAX_SOURCE_BYTES + 1, MAX_TOKENS, MAX_TARGET_BYTES)
_SHORT = _Size(96, SHORT_TOKENS, 160)
# The encoder works on every place of its buffer, so a large model gains from closer fits.
_CLOSE_FITS_FROM = 1_000_000  # parameters
_CLOSE_FITS = (_Size(32, 8, 64), _Size(64, 16, 96))
_CLOSE_GREEDY_FITS = (_Size(224, 48, 384),)
_CLOSE_BATCH_FITS = (
    _Size(32, 6, 64),
    _Size(40, 8, 64),
    _Size(48, 10, 80),
    _Size(60, 12, 96),
    _Size(80, 16, 128),
)


def signatures(
    model: Seq2Seq, beam: int, fast: bool, shortlist: ShortlistGraph | None
) -> dict[str, Any]:
    """Concrete functions by name. docs/formats.md describes each."""
    parts = _Parts(model, shortlist)
    text = _ints(_FULL.source_bytes)
    table = {
        "tokenize": trace(parts.tokenize, text=text),
        "encode": trace(parts.encode, ids=_ints(MAX_TOKENS)),
        "detokenize": trace(parts.detokenize, ids=_ints(MAX_TOKENS)),
    }
    encoded = table["encode"].structured_outputs
    tensors = {name: tf.TensorSpec(tensor.shape) for name, tensor in encoded.items()}
    table["decode_step"] = trace(parts.decode_step, token=_ints(1), **tensors)

    singles, greedy_only, batches = {"": _FULL}, {}, {}
    if fast:
        singles["_short"], batches["_batch"] = _SHORT, (8, _SHORT)
    if fast and model.count_params() >= _CLOSE_FITS_FROM:
        singles |= {f"_{size.source_tokens}": size for size in _CLOSE_FITS}
        greedy_only = {f"_{size.source_tokens}": size for size in _CLOSE_GREEDY_FITS}
        batches |= {f"_batch_{size.source_tokens}": (16, size) for size in _CLOSE_BATCH_FITS}
    for suffix, size in (singles | greedy_only).items():
        table[f"translate{suffix}"] = trace(parts.translate, size, text=_ints(size.source_bytes))
    for suffix, (rows, size) in batches.items():
        text = _ints(rows, size.source_bytes)
        table[f"translate{suffix}"] = trace(parts.translate, size, text=text)
    number = tf.TensorSpec([1])
    knobs = {"length_penalty": number, "coverage_penalty": number, "n_best": _ints(1)}
    for suffix, size in singles.items() if beam > 1 else ():
        text = _ints(size.source_bytes)
        table[f"beam{suffix}"] = trace(parts.beam, size, beam, text=text, **knobs)
    return table


def greedy_search(space: SearchSpace, source_tokens: int) -> Hypotheses:
    """What a signature that reads so many tokens runs. A brief translation seldom loops."""
    if source_tokens < SHORT_TOKENS:
        return hasty_greedy(space, max_length=2 * source_tokens + 4)
    return greedy(space)


class _Parts:
    def __init__(self, model: Seq2Seq, shortlist: ShortlistGraph | None) -> None:
        self._decoding = model._decoding
        self._choices = shortlist or (lambda source: None)
        self._tokenize = TokenizerGraph(model.tokenizer)
        self._detokenize = DetokenizerGraph(model.tokenizer)

    def translate(self, size: _Size, text: tf.Tensor) -> Tensors:
        source, whole = self._source(size, tf.reshape(text, (-1, size.source_bytes)))
        space = self._decoding.space(source, choices=self._choices(source))
        result = self._spell(size, greedy_search(space, size.source_tokens), whole)
        return result | {"translation": tf.reshape(result["translation"], (*text.shape[:-1], -1))}

    def beam(self, size: _Size, width: int, text: tf.Tensor, **knobs: tf.Tensor) -> Tensors:
        source, whole = self._source(size, text[None])
        knobs = {name: knob[0] for name, knob in knobs.items()}
        knobs["n_best"] = tf.clip_by_value(knobs["n_best"], 1, width)
        found = self._decoding.beam(source, width, **knobs, choices=self._choices(source))
        return self._spell(size, found, whole)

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
        if size not in (_FULL, _SHORT):  # a close fit answers at once, for a larger to be tried
            ids *= tf.expand_dims(tf.cast(whole, tf.int32), 1)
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
