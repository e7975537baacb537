"""`Tokenizer.decode` in TFLite's builtin ops. The SavedModel uses it too, so both spell alike."""

import numpy as np
import tensorflow as tf

from kseq.export.text_ops.rows import scatter_rows, shifted
from kseq.text.tokenizer import Tokenizer, spellings


class DetokenizerGraph:
    def __init__(self, tokenizer: Tokenizer) -> None:
        spelled = spellings(tokenizer)
        self._bytes = np.frombuffer(b"\0" + b"".join(spelled), np.uint8)
        self._lengths = np.array([len(spelling) for spelling in spelled], np.int32)
        self._offsets = 1 + np.cumsum(self._lengths, dtype=np.int32) - self._lengths

    def __call__(self, ids: tf.Tensor, size: int) -> tuple[tf.Tensor, tf.Tensor]:
        """Ids [B, L] to zero-padded UTF-8 bytes [B, size], and whether they all fit."""
        lengths = tf.gather(self._lengths, ids)
        ends = tf.cumsum(lengths, axis=1)
        starts, total = ends - lengths, ends[:, -1:]
        # Within a token, a byte's place in the table is its place in the text plus one constant.
        jumps = tf.gather(self._offsets, ids) - starts
        jump_at = tf.cumsum(scatter_rows(jumps - shifted(jumps, 1), starts, size + 1), axis=1)
        places = tf.range(size + 1)
        text = tf.gather(self._bytes, (places + jump_at) * tf.cast(places < total, tf.int32))
        text = tf.cast(text, tf.int32)
        leading_space = tf.cast(tf.equal(text[:, :1], ord(" ")), tf.int32)
        text = text[:, :-1] + leading_space * (text[:, 1:] - text[:, :-1])
        return _valid_utf8(text), (total - leading_space)[:, 0] <= size


def _valid_utf8(text: tf.Tensor) -> tf.Tensor:
    """Replace each byte that is part of no valid character with "?"."""
    size, lowest, highest = (tf.gather(column, text) for column in _lead_byte_rules())
    second, continues = shifted(text, -1), tf.cast(size < 0, tf.int32)
    second_fits = tf.cast((second >= lowest) & (second <= highest), tf.int32)
    available = 1 + second_fits * (1 + shifted(continues, -2) * (1 + shifted(continues, -3)))
    size *= tf.cast(size <= available, tf.int32)  # of the character that starts here, if one does
    for distance in (1, 2):  # passes each size on to the bytes that follow, less their distance
        size = tf.maximum(size, shifted(size, distance) - distance)
    return tf.where(size > 0, text, ord("?"))


def _lead_byte_rules() -> np.ndarray:
    """For each byte: its character's size (-1 if it only continues one), and the next's range."""
    rules = np.tile(np.array([0, 0x80, 0xBF], np.int32), (256, 1))
    for first, last, size in ((0, 0x7F, 1), (0x80, 0xBF, -1), (0xC2, 0xDF, 2), (0xE0, 0xEF, 3)):
        rules[first : last + 1, 0] = size
    rules[0xF0:0xF5, 0] = 4
    rules[[0xE0, 0xF0], 1] = 0xA0, 0x90  # no overlong form
    rules[[0xED, 0xF4], 2] = 0x9F, 0x8F  # no surrogate, and nothing past U+10FFFF
    return np.ascontiguousarray(rules.T)
