"""Scoring only the tokens on each sentence's shortlist, in TFLite's builtin ops."""

import numpy as np
import tensorflow as tf

from kseq.decoding.network_search import Candidates
from kseq.decoding.shortlist import Shortlist
from kseq.export.common import ABSENT, listed_tokens
from kseq.export.tflite.quantize import integer_rows
from kseq.seq2seq import Seq2Seq
from kseq.text.vocabulary import MAX_TOKENS, PAD


class ShortlistGraph:
    """With `bits`, rows are picked from the integer table that the quantizer will make."""

    def __init__(self, model: Seq2Seq, shortlist: Shortlist, bits: int | None = None) -> None:
        every_token = np.arange(len(shortlist.linked), dtype=np.int32)
        rows, biases = map(np.asarray, model.network.decoder_layer.output_rows(every_token))
        self._common, linked = listed_tokens(model, shortlist)
        self._common_rows = rows[self._common]
        self._rows, self._scales = (
            integer_rows(rows, bits) if bits else (rows, np.ones_like(biases))
        )
        self._biases = biases
        self._linked = linked.astype(np.int16 if len(every_token) <= 2**15 else np.int32)

    def __call__(self, source: tf.Tensor) -> Candidates:
        """The lists for sources [B, S]. How far a source is padded makes no difference."""
        batch = source.shape[0]
        linked = tf.cast(tf.gather(self._linked, source), tf.int32)  # [B, S, K]
        own = tf.reshape(linked, (batch, -1))  # [B, N]
        biases = tf.where(self._is_first(linked), tf.gather(self._biases, linked), ABSENT)
        biases, scales = (
            tf.reshape(each, (batch, 1, -1)) for each in (biases, tf.gather(self._scales, own))
        )
        common = self._common + tf.minimum(own[:, :1], 0)  # a tile would be stored in full
        # Were these a constant, the product would absorb them and end XNNPACK's part of the step.
        # Its AVX-512 kernel leaves the registers dirty, which halves the next op's speed.
        common_biases = tf.gather(self._biases, common[:1])
        table = tf.constant(self._rows)  # or the graph would hold a copy for each sentence
        rows = [tf.gather(table, ids) for ids in tf.unstack(own)]  # each [N, W]

        def logits(features: tf.Tensor) -> tf.Tensor:
            """[B, K, W] to [B, K, C + N]. The common part is one product for the whole batch."""
            flat = tf.reshape(features, (-1, features.shape[2]))
            shared = tf.matmul(flat, self._common_rows, transpose_b=True) + common_biases
            products = [
                tf.matmul(part, tf.cast(matrix, tf.float32), transpose_b=True)
                for part, matrix in zip(
                    tf.split(flat, batch) if batch > 1 else [flat], rows, strict=True
                )
            ]
            shape = (*features.shape[:2], -1)
            rest = tf.reshape(tf.concat(products, axis=0), shape) * scales + biases
            return tf.concat([tf.reshape(shared, shape), rest], axis=2)

        return Candidates(tf.concat([common, own], axis=1), logits)

    def _is_first(self, ids: tf.Tensor) -> tf.Tensor:
        """For ids [B, S, K], whether a place has a token that no earlier source position brings.

        Each position votes with a third of the weight of the one before, so only the first has
        over half of its token's votes. TFLite's `segment_min` would make shapes dynamic.
        """
        batch, size = ids.shape[0], len(self._linked)
        weights = 3.0 ** (MAX_TOKENS // 2 - np.arange(ids.shape[1]))[:, None]
        votes = tf.cast(tf.not_equal(ids, PAD), tf.float32) * weights.astype(np.float32)
        keys = ids + size * np.arange(batch, dtype=np.int32)[:, None, None]
        totals = tf.scatter_nd(tf.expand_dims(keys, 3), votes, [batch * size])
        return tf.gather(totals, keys) < 2 * votes
