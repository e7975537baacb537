"""The signatures of a SavedModel: batches of strings in, and every tensor led by the batch."""

from collections.abc import Callable
from functools import partial
from typing import Any

import keras_nlp
import tensorflow as tf

from kseq.core.search_options import SearchOptions
from kseq.decoding.greedy import greedy
from kseq.decoding.network_search import NetworkSearch
from kseq.decoding.space import Hypotheses
from kseq.export.common import step_outputs, trace
from kseq.export.saved_model.shortlist_graph import BatchShortlistGraph
from kseq.export.text_ops.detokenizer_graph import DetokenizerGraph
from kseq.export.text_ops.rows import with_end
from kseq.model.backend import Tensors
from kseq.seq2seq import Seq2Seq
from kseq.text.vocabulary import END, MAX_SOURCE_BYTES, MAX_TARGET_BYTES, MAX_TOKENS, PAD, START
from kseq.training.preprocessor import normalize_strings

_RAW_BYTES = 4096  # read of a row before normalising, which bounds the work on a huge one
_GROUP_LENGTHS = (32, 64)  # rows are searched together with those of a similar length


class ServingGraph:
    def __init__(self, model: Seq2Seq, beam: int) -> None:
        self._network, self._beam = model.network, beam
        self._search = NetworkSearch(model.network, model.tokenizer, model.task)
        self._shortlist = model.shortlist and BatchShortlistGraph(model, model.shortlist)
        self._vocabulary_size = model.tokenizer.vocabulary_size
        self._detokenize = DetokenizerGraph(model.tokenizer)
        self.tokenizer = keras_nlp.tokenizers.SentencePieceTokenizer(model.tokenizer.proto)

    def signatures(self) -> dict[str, Any]:
        """Concrete functions by name. docs/deployment.md describes each."""
        strings = tf.TensorSpec([None], tf.string)
        table = {
            "serving_default": trace(self._greedy, text=strings),
            "score": trace(self._score, source=strings, target=strings),
            "encode": trace(self._encode, text=strings),
            "detokenize": trace(self._spell_ids, ids=tf.TensorSpec([None, None], tf.int32)),
        }
        table["fast"] = table["serving_default"]
        if self._shortlist:
            table["fast"] = trace(self._greedy_in_list, self._shortlist, text=strings)
        if self._beam > 1:
            table["beam"] = trace(self._beam_search, text=strings)
        tensors = {
            name: tf.TensorSpec(tensor.shape)
            for name, tensor in table["encode"].structured_outputs.items()
            if name not in ("context", "finished")
        }
        table["decode_step"] = trace(self._step, token=tf.TensorSpec([None], tf.int32), **tensors)
        return table

    def _greedy(self, text: tf.Tensor) -> Tensors:
        return self._translate(text, lambda source: greedy(self._search.space(source)))

    def _greedy_in_list(self, shortlist: BatchShortlistGraph, text: tf.Tensor) -> Tensors:
        def search(source: tf.Tensor) -> Hypotheses:
            candidates, bias = shortlist(source)
            return greedy(self._search.space(source, candidates=candidates, bias=bias))

        return self._translate(text, search, lone_row_apart=True)

    def _beam_search(self, text: tf.Tensor) -> Tensors:
        settings = (self._beam, SearchOptions.length_penalty, SearchOptions.coverage_penalty)
        return self._translate(text, lambda source: self._search.beam(source, *settings))

    def _translate(
        self,
        text: tf.Tensor,
        search: Callable[[tf.Tensor], Hypotheses],
        lone_row_apart: bool = False,
    ) -> Tensors:
        def best(source: tf.Tensor) -> list[tf.Tensor]:
            return [tensor[:, 0] for tensor in search(source)]

        source, whole = self._ids(text)
        blank = [tf.zeros(MAX_TOKENS, tf.int32), tf.constant(0.0), tf.constant(False)]
        grouped = partial(_in_groups, best, [source], blank)
        if lone_row_apart:  # a graph for one row spends no ops on setting finished rows aside
            ids, score, ended = tf.cond(tf.size(text) == 1, lambda: best(_lone(source)), grouped)
        else:
            ids, score, ended = grouped()
        result = self._spell(ids)
        return result | {"score": score, "finished": result["finished"] & whole & ended}

    def _score(self, source: tf.Tensor, target: tf.Tensor) -> Tensors:
        def total(source: tf.Tensor, target: tf.Tensor) -> list[tf.Tensor]:
            return [tf.reduce_sum(self._search.force(source, target)["scores"], axis=1)]

        (source, whole_source), (target, whole_target) = self._ids(source), self._ids(target)
        (score,) = _in_groups(total, [source, target], [tf.constant(0.0)])
        return {"score": score, "finished": whole_source & whole_target}

    def _encode(self, text: tf.Tensor) -> Tensors:
        source, whole = self._ids(text)  # always full width, so that a server can batch the steps
        return {**self._network.encoder(source), "finished": whole}

    def _step(self, token: tf.Tensor, **tensors: tf.Tensor) -> Tensors:
        tokens = self._known(token)[:, None]
        return step_outputs(self._network, tokens, tensors, axis=1)

    def _spell_ids(self, ids: tf.Tensor) -> Tensors:
        """A row ends at END, or at PAD after a token, since a server may add to it."""
        ids = tf.pad(ids, [[0, 0], [1, 0]])  # so that no row is empty
        is_end = tf.equal(ids, END) | (tf.equal(ids, PAD) & _from_first(ids > START))
        ended = _from_first(is_end)
        result = self._spell(tf.where(ended, PAD, self._known(ids)))
        doubtful = ~ended[:, -1] & _may_be_padded(ids[:, 1:])
        return result | {"finished": result["finished"] & ~doubtful}

    def _known(self, ids: tf.Tensor) -> tf.Tensor:
        """One caller's stray id must not fail the requests that it is batched with."""
        return tf.where((ids >= 0) & (ids < self._vocabulary_size), ids, PAD)

    def _spell(self, ids: tf.Tensor) -> Tensors:
        text, fits = self._detokenize(ids, MAX_TARGET_BYTES)
        characters = tf.gather([b"", *(bytes([byte]) for byte in range(1, 256))], text)
        return {"translation": tf.strings.reduce_join(characters, axis=1), "finished": fits}

    def _ids(self, raw: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        """Any bytes [B] to ids [B, MAX_TOKENS], and whether nothing was cut."""
        text = normalize_strings(tf.strings.substr(raw, 0, _RAW_BYTES))
        cut = tf.strings.substr(text, 0, MAX_SOURCE_BYTES)
        ids = self.tokenizer(tf.strings.unicode_transcode(cut, "UTF-8", "UTF-8", errors="ignore"))
        whole = (tf.strings.length(raw) <= _RAW_BYTES) & tf.equal(cut, text)
        whole &= ids.row_lengths() < MAX_TOKENS
        return with_end(ids.to_tensor(PAD, shape=(None, MAX_TOKENS - 1))), whole


def _lone(source: tf.Tensor) -> tf.Tensor:
    """The only row, without its padding: [1, S]."""
    return tf.ensure_shape(source[:, : tf.math.count_nonzero(source, dtype=tf.int32)], [1, None])


def _from_first(flags: tf.Tensor) -> tf.Tensor:
    """[B, N], true from each row's first true flag on."""
    return tf.cumsum(tf.cast(flags, tf.int32), axis=1) > 0


def _may_be_padded(ids: tf.Tensor) -> tf.Tensor:
    """[B]. TF Serving widens a request with its first id, which leads this row or an earlier."""
    last, rows = ids[:, 1:][:, -1:], tf.range(tf.shape(ids)[0])  # [B, 1], or [B, 0] if too narrow
    firsts = tf.reduce_max(ids[:, :1], axis=1)  # [B]
    repeats = tf.reduce_any(tf.equal(last[:, None], firsts[None, :, None]), axis=2)  # [B, B]
    return tf.reduce_any(repeats & (rows <= rows[:, None]) & (firsts > END), axis=1)


def _in_groups(
    function: Callable[..., list[tf.Tensor]], sides: list[tf.Tensor], blank: list[tf.Tensor]
) -> list[tf.Tensor]:
    """Apply `function` to groups of rows of similar length, each without its spare padding.

    `blank` has the shapes and types of one row's results.
    """
    lengths = [tf.math.count_nonzero(side, axis=1, dtype=tf.int32) for side in sides]
    longest = tf.reduce_max(lengths, axis=0)
    groups, group_of = tf.unique(tf.searchsorted(_GROUP_LENGTHS, longest))

    def run_group(index: tf.Tensor, results: list[tf.Tensor]) -> tuple[Any, ...]:
        rows = tf.where(tf.equal(group_of, index))[:, 0]
        trimmed = [
            tf.gather(side, rows)[:, : tf.reduce_max(tf.gather(length, rows))]
            for side, length in zip(sides, lengths, strict=True)
        ]
        updates = zip(results, function(*trimmed), strict=True)
        return index + 1, [tf.tensor_scatter_nd_update(a, rows[:, None], b) for a, b in updates]

    start = [tf.broadcast_to(row, [tf.size(longest), *row.shape]) for row in blank]
    return tf.while_loop(lambda index, _: index < tf.size(groups), run_group, (0, start))[1]
