"""The signatures of a .tflite, as TensorFlow functions with static shapes."""

import operator
from functools import partial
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
from kseq.export.tflite.subroutines import Subroutines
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


_BEAM_SETTINGS = {
    "length_penalty": tf.TensorSpec([1]),
    "coverage_penalty": tf.TensorSpec([1]),
    "n_best": tf.TensorSpec([1], tf.int32),
}
_FULL = _Size(MAX_SOURCE_BYTES + 1, MAX_TOKENS, MAX_TARGET_BYTES)
_SHORT = _Size(96, SHORT_TOKENS, 160)
# The encoder works on every place of its buffer, so a large model gains from length buckets.
# Each costs memory, since a runtime packs the weights again for every graph.
_BUCKETS_FROM = 1_000_000  # parameters
_BUCKETS = (
    _Size(32, 8, 64),
    _Size(64, 16, 96),
    _Size(144, 32, 256),
    _Size(224, 48, 384),
    _Size(320, 64, 512),
)
_BATCH_BUCKETS = (
    _Size(32, 6, 64),
    _Size(40, 8, 64),
    _Size(48, 10, 80),
    _Size(60, 12, 96),
    _Size(80, 16, 128),
)
# These have few rows, as each has its own memory and shortlist, and many overflow the cache.
# They have room for a translation that runs to its limit, which is slow to repeat.
_LONG_BATCH_BUCKETS = tuple(_Size(5 * tokens, tokens, 768) for tokens in (32, 40, 48, 64, 80))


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

    for name, search in searches(model, beam, fast).items():
        inputs = {"text": _ints(*search.batch, search.size.source_bytes)}
        inputs |= _BEAM_SETTINGS if search.beam > 1 else {}
        table[name] = trace(parts.search, search, **inputs)
    return table | parts.subroutines.signatures


def searches(model: Seq2Seq, beam: int, fast: bool) -> dict[str, Search]:
    """The signatures that search, by name."""
    singles, batches = {"": _FULL}, {}
    if fast:
        singles["_short"], batches["translate_batch"] = _SHORT, Search(_SHORT, (8,))
    if fast and model.count_params() >= _BUCKETS_FROM:
        singles |= {f"_{size.source_tokens}": size for size in _BUCKETS}
        for size in _BATCH_BUCKETS:
            batches[f"translate_batch_{size.source_tokens}"] = Search(size, (16,))
        for size in _LONG_BATCH_BUCKETS:  # older readers would fill any "translate" with anything
            batches[f"long_batch_{size.source_tokens}"] = Search(size, (4,))
    narrow = {f"translate{suffix}": Search(size) for suffix, size in singles.items()}
    beams = {f"beam{suffix}": Search(size, beam=beam) for suffix, size in singles.items()}
    return narrow | batches | (beams if beam > 1 else {})


def greedy_search(space: SearchSpace, source_tokens: int) -> Hypotheses:
    """What a signature that reads so many tokens runs. A brief translation seldom loops."""
    if source_tokens < SHORT_TOKENS:
        return greedy_unchecked(space, max_length=2 * source_tokens + 4)
    return greedy(space)


class _Parts:
    def __init__(self, model: Seq2Seq, shortlist: ShortlistGraph | None) -> None:
        self.subroutines = Subroutines()
        self._network = model.network
        self._search = NetworkSearch(model.network, model.tokenizer, model.task)
        self._candidates = shortlist or (lambda source: None)
        self._tokenize = TokenizerGraph(model.tokenizer)
        self._detokenize = DetokenizerGraph(model.tokenizer)

    def search(self, search: Search, text: tf.Tensor, **settings: tf.Tensor) -> Tensors:
        size = search.size
        ids, whole = self._tokenize(
            tf.reshape(text, (-1, size.source_bytes)), size.source_tokens - 1
        )
        wanted = None
        if size not in (_FULL, _SHORT):  # a length bucket answers at once, for a larger to be tried
            ids, wanted = ids * tf.expand_dims(tf.cast(whole, tf.int32), 1), tf.reduce_any(whole)
        source = with_end(ids)
        if search.beam == 1 and (search.batch or size.source_tokens <= SHORT_TOKENS):
            # A runtime plans a subroutine anew at each call, which would slow these by up to 25%.
            found = self._decode(search, source, **self._encode(source))
        else:  # these share an encoder, and are costly to run on a source that is too long
            found = self.subroutines.call(
                f"search_{source.shape[0]}_{source.shape[1]}_{search.beam}",
                partial(self._decode, search),
                {"source": source, **self._encoded(source, wanted), **settings},
                wanted,
            )
        result = self._spell(size, found, whole)
        if search.beam == 1 and not search.batch:
            result["translation"] = result["translation"][0]
        return result

    def tokenize(self, text: tf.Tensor) -> Tensors:
        ids, whole = self._tokenize(text[None], MAX_TOKENS - 1)
        return {"ids": tf.pad(ids[0], [[0, 1]]), "finished": tf.cast(whole, tf.int32)}

    def encode(self, ids: tf.Tensor) -> Tensors:
        return self._encoded(with_end(ids[None, :-1]))

    def decode_step(self, token: tf.Tensor, **tensors: tf.Tensor) -> Tensors:
        return step_outputs(self._network, token[None], tensors, axis=(0, 1))

    def detokenize(self, ids: tf.Tensor) -> Tensors:
        text, whole = self._detokenize(ids[None], MAX_TARGET_BYTES)
        return {"translation": text[0], "finished": tf.cast(whole, tf.int32)}

    def _encoded(self, source: tf.Tensor, wanted: tf.Tensor | None = None) -> Tensors:
        """Signatures with sources of one shape share an encoder."""
        name = f"encode_{source.shape[0]}_{source.shape[1]}"
        return self.subroutines.call(name, self._encode, {"source": source}, wanted)

    def _encode(self, source: tf.Tensor) -> Tensors:
        """The memory and the state."""
        return operator.or_(*self._network.encode(source))

    def _decode(self, search: Search, source: tf.Tensor, **tensors: tf.Tensor) -> Tensors:
        settings = {name: tensors.pop(name)[0] for name in _BEAM_SETTINGS if name in tensors}
        state = {name: tensors.pop(name) for name in self._network.state_names}
        memory = tensors  # all that is left
        candidates, encoded = self._candidates(source), (memory, state)
        if search.beam == 1:
            space = self._search.space(source, candidates=candidates, encoded=encoded)
            found = greedy_search(space, search.size.source_tokens)
        else:
            settings["n_best"] = tf.clip_by_value(settings["n_best"], 1, search.beam)
            found = self._search.beam(
                source, search.beam, **settings, candidates=candidates, encoded=encoded
            )
        # One row for each sentence of a batch, or for each hypothesis of one sentence
        return {
            "ids": tf.reshape(found.ids, (-1, found.ids.shape[2])),
            "score": tf.reshape(found.score, [-1]),
            "finished": tf.cast(tf.reshape(found.finished, [-1]), tf.int32),
        }

    def _spell(self, size: _Size, found: Tensors, whole: tf.Tensor) -> Tensors:
        text, fits = self._detokenize(found["ids"], size.target_bytes)
        finished = found["finished"] * tf.cast(whole & fits, tf.int32)
        return {"translation": text, "score": found["score"], "finished": finished}


def _ints(*shape: int) -> tf.TensorSpec:
    return tf.TensorSpec(shape, tf.int32)
