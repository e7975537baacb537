"""Raw strings to token ids inside a TensorFlow graph, with keras-nlp and tensorflow-text."""

import base64
from typing import Any

import keras
import keras_nlp
import tensorflow as tf
import tensorflow_text

from kseq.text.vocabulary import END, MAX_TOKENS, PAD, START

_WHITE_SPACE = r"[\t-\r\x1c-\x1f\x{85}\p{Z}]+"  # as Python's str.split


def normalize_strings(text: tf.Tensor) -> tf.Tensor:
    """As `kseq.text.normalize`, for any bytes."""
    text = tf.strings.unicode_transcode(text, "UTF-8", "UTF-8", errors="replace")
    text = tf.strings.regex_replace(text, r"\x00", "")
    text = tf.strings.strip(tf.strings.regex_replace(text, _WHITE_SPACE, " "))
    return tensorflow_text.normalize_utf8(text, "NFC")


@keras.saving.register_keras_serializable("kseq")
class Seq2SeqPreprocessor(keras_nlp.models.Preprocessor):
    """Batches of sources and targets to `({"source", "prefix"}, labels, weights)`."""

    def __init__(self, proto: str, **kwargs: Any) -> None:
        """`proto` is a SentencePiece model, in base64."""
        super().__init__(**kwargs)
        self._encoded_proto = proto
        self.tokenizer = keras_nlp.tokenizers.SentencePieceTokenizer(base64.b64decode(proto))
        self.built = True

    def call(self, x: Any, y: Any = None, sample_weight: Any = None) -> Any:
        if y is None:  # [B, 2], from a list of pairs
            x, y = tf.unstack(tf.convert_to_tensor(x, tf.string), 2, axis=-1)
        source, labels = self._ids(x), self._ids(y)
        present = tf.cast(tf.not_equal(labels, PAD), tf.int32)
        prefix = tf.pad(labels[:, :-1], [[0, 0], [1, 0]], constant_values=START) * present
        weights = tf.cast(present, tf.float32)
        if sample_weight is not None:
            weights *= tf.reshape(tf.cast(sample_weight, tf.float32), (-1, 1))
        return {"source": source, "prefix": prefix}, labels, weights

    def get_config(self) -> dict[str, Any]:
        return {"name": self.name, "proto": self._encoded_proto}

    def _ids(self, text: Any) -> tf.Tensor:
        ids = self.tokenizer(normalize_strings(tf.reshape(text, [-1])))
        if isinstance(ids, list):  # what keras-nlp gives outside a graph
            ids = tf.ragged.constant(ids, tf.int32, ragged_rank=1)
        ends = tf.fill((ids.nrows(), 1), END)
        return tf.concat([ids[:, : MAX_TOKENS - 1], ends], axis=1).to_tensor(PAD)
