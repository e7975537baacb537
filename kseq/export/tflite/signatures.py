"""The signatures of a .tflite, as TensorFlow functions with static shapes."""

from typing import Any, NamedTuple

import tensorflow as tf

from kseq.decoding.greedy import greedy, greedy_unchecked
from kseq.decoding.network_search import NetworkSearch
from kseq.decoding.space import Hypotheses, SearchSpace
from kseq.export.common import step_outputs, trace
from kseq.export.text_ops.detokenizer_graph import DetokenizerGraph
from kseq.export.text_ops.rows import with_end
from kseq.export.text_ops.tokenizer_graph import TokenizerGraph
from kseq.export.tflite.shortlist_graph import ShortlistGraph
from kseq.model.backend import Tensors
from kseq.seq2seq import Seq2Seq
from kseq.text.vocabulary import MAX_SOURCE_BYTES, MAX_TARGET_BYTES, MAX_TOKENS, SHORT_TOKENS


class _Size(NamedTuple):
    source_bytes: int
    source_tokens: int  # the end token included
    target_bytes: int


class Search(NamedTuple):
    size: _Size
    batch: tuple[int, ...] = ()  # the number of rows, if it takes several
    beam: int = 1


_FULL = _Size(MAX_SOURCE_BYTES + 1, MAX_TOKENS, MAX_TARGET_BYTES)
_SHORT = _Size(96, SHORT_TOKENS, 160)
# The encoder works on every place of its buffer, so a large model gains from length buckets.
_BUCKETS_FROM = 1_000_000  # parameters
_BUCKETS = (_Size(32, 8, 64), _Size(64, 16, 96))
_GREEDY_BUCKETS = (_Size(224, 48, 384),)
_BATCH_BUCKETS = (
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
    table = {
        "tokenize": trace(parts.tokenize, text=_ints(_FULL.source_bytes)),
        "encode": trace(parts.encode, ids=_ints(MAX_TOKENS)),
        "detokenize": trace(parts.detokenize, ids=_ints(MAX_TOKENS)),
    }
    encoded = table["encode"].structured_outputs
    tensors = {name: tf.TensorSpec(tensor.shape) for name, tensor in encoded.items()}
    table["decode_step"] = trace(parts.decode_step, token=_ints(1), **tensors)

    number = tf.TensorSpec([1])
    settings = {"length_penalty": number, "coverage_penalty": number, "n_best": _ints(1)}
    for name, (size, batch, width) in searches(model, beam, fast).items():
        text = _ints(*batch, size.source_bytes)
        if width == 1:
            table[name] = trace(parts.translate, size, text=text)
        else:
            table[name] = trace(parts.beam, size, width, text=text, **settings)
    return table


def searches(model: Seq2Seq, beam: int, fast: bool) -> dict[str, Search]:
    """The signatures that search, by name."""
    singles, greedy_only, batches = {"": _FULL}, {}, {}
    if fast:
        singles["_short"], batches["_batch"] = _SHORT, Search(_SHORT, (8,))
    if fast and model.count_params() >= _BUCKETS_FROM:
        singles |= {f"_{size.source_tokens}": size for size in _BUCKETS}
        greedy_only = {f"_{size.source_tokens}": size for size in _GREEDY_BUCKETS}
        batches |= {f"_batch_{size.source_tokens}": Search(size, (16,)) for size in _BATCH_BUCKETS}
    greedy_ones = {
        suffix: Search(size) for suffix, size in (singles | greedy_only).items()
    } | batches
    beams = {
        f"beam{suffix}": Search(size, beam=beam) for suffix, size in singles.items() if beam > 1
    }
    return {f"translate{suffix}": search for suffix, search in greedy_ones.items()} | beams


def greedy_search(space: SearchSpace, source_tokens: int) -> Hypotheses:
    """What a signature that reads so many tokens runs. A brief translation seldom loops."""
    if source_tokens < SHORT_TOKENS:
        return greedy_unchecked(space, max_length=2 * source_tokens + 4)
    return greedy(space)


class _Parts:
    def __init__(self, model: Seq2Seq, shortlist: ShortlistGraph | None) -> None:
        self._network = model.network
        self._search = NetworkSearch(model.network, model.tokenizer, model.task)
        self._candidates = shortlist or (lambda source: None)
        self._tokenize = TokenizerGraph(model.tokenizer)
        self._detokenize = DetokenizerGraph(model.tokenizer)

    def translate(self, size: _Size, text: tf.Tensor) -> Tensors:
        source, whole = self._source(size, tf.reshape(text, (-1, size.source_bytes)))
        space = self._search.space(source, candidates=self._candidates(source))
        result = self._spell(size, greedy_search(space, size.source_tokens), whole)
        return result | {"translation": tf.reshape(result["translation"], (*text.shape[:-1], -1))}

    def beam(self, size: _Size, width: int, text: tf.Tensor, **settings: tf.Tensor) -> Tensors:
        source, whole = self._source(size, text[None])
        settings = {name: value[0] for name, value in settings.items()}
        settings["n_best"] = tf.clip_by_value(settings["n_best"], 1, width)
        found = self._search.beam(source, width, **settings, candidates=self._candidates(source))
        return self._spell(size, found, whole)

    def tokenize(self, text: tf.Tensor) -> Tensors:
        ids, whole = self._tokenize(text[None], MAX_TOKENS - 1)
        return {"ids": tf.pad(ids[0], [[0, 1]]), "finished": tf.cast(whole, tf.int32)}

    def encode(self, ids: tf.Tensor) -> Tensors:
        memory, state = self._network.encode(with_end(ids[None, :-1]))
        return memory | state

    def decode_step(self, token: tf.Tensor, **tensors: tf.Tensor) -> Tensors:
        return step_outputs(self._network, token[None], tensors, axis=(0, 1))

    def detokenize(self, ids: tf.Tensor) -> Tensors:
        text, whole = self._detokenize(ids[None], MAX_TARGET_BYTES)
        return {"translation": text[0], "finished": tf.cast(whole, tf.int32)}

    def _source(self, size: _Size, text: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        ids, whole = self._tokenize(text, size.source_tokens - 1)
        if size not in (_FULL, _SHORT):  # a length bucket answers at once, for a larger to be tried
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
