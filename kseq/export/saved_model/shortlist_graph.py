"""Scoring only the tokens on each sentence's shortlist, for batches of any size."""

import numpy as np
import tensorflow as tf

from kseq.decoding.network_search import Candidates
from kseq.decoding.shortlist import Shortlist
from kseq.export.common import ABSENT, listed_tokens
from kseq.seq2seq import Seq2Seq
from kseq.text.vocabulary import PAD


class BatchShortlistGraph:
    """One product scores the union of a batch's lists, and a bias keeps each row to its own."""

    def __init__(self, model: Seq2Seq, shortlist: Shortlist) -> None:
        self._output_rows = model.network.decoder_layer.output_rows
        common, linked = listed_tokens(model, shortlist)
        self._common, self._linked = common.astype(np.int32), linked.astype(np.int32)

    def __call__(self, source: tf.Tensor) -> tuple[Candidates, tf.Tensor]:
        """For sources [B, S], the union's U tokens, and a bias [B, U] to add to their logits."""
        batch = tf.shape(source)[0]
        own = tf.reshape(tf.gather(self._linked, source), (batch, -1))  # [B, N], none common
        distinct, places = tf.unique(tf.reshape(own, [-1]))
        size = tf.size(distinct)
        places = tf.reshape(places, tf.shape(own)) + size * tf.range(batch)[:, None]
        uses = tf.scatter_nd(places[..., None], tf.cast(own > PAD, tf.int32), [batch * size])
        absent = tf.where(tf.reshape(uses, (batch, size)) > 0, 0.0, ABSENT)

        tokens = tf.concat([self._common, distinct], axis=0)
        rows, biases = self._output_rows(tokens)  # [U, W], [U]

        def logits(features: tf.Tensor) -> tf.Tensor:
            """[B, 1, W] to [B, 1, U]."""
            return tf.matmul(features[:, 0], rows, transpose_b=True)[:, None]

        bias = biases + tf.pad(absent, [[0, 0], [len(self._common), 0]])
        return Candidates(tf.broadcast_to(tokens, tf.shape(bias)), logits), bias
