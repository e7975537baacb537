"""Splitting Hangul syllables into their letters, as NFD does, in TFLite's builtin ops."""

import tensorflow as tf

from kseq.export.text_ops.rows import compact, shifted
from kseq.text.tokenizer import Tokenizer

_FIRST, _COUNT = 0xAC00, 19 * 21 * 28  # initial consonants, vowels, and final consonants or none


def splits_hangul(tokenizer: Tokenizer) -> bool:
    return tokenizer.decode(tokenizer.encode(chr(_FIRST))) != chr(_FIRST)


def split_hangul(text: tf.Tensor) -> tf.Tensor:
    """UTF-8 bytes [B, N], to as many. What no longer fits leaves a full buffer, which means cut."""
    code = (text - 0xE0) * 4096 + (shifted(text, -1) - 0x80) * 64 + shifted(text, -2) - 0x80
    index = code - _FIRST
    whole = (text >= 0xE0) & (shifted(text, -2) >= 0x80)
    starts = tf.cast(whole & (index >= 0) & (index < _COUNT), tf.int32)
    index *= starts
    final = index % 28
    # Each of a syllable's three bytes makes way for one of its letters.
    letter = starts * (0x1100 + index // (21 * 28))
    letter += shifted(starts * (0x1161 + index // 28 % 21), 1)
    letter += shifted(tf.minimum(final, 1) * (0x11A7 + final), 2)
    is_letter = tf.minimum(letter, 1)
    is_other = 1 - starts - shifted(starts, 1) - shifted(starts, 2)
    parts = [is_letter * 0xE1 + is_other * text, 0x80 + letter // 64 % 64, 0x80 + letter % 64]
    kept = [is_letter + is_other, is_letter, is_letter]
    size = text.shape[1]
    values, flags = (tf.reshape(tf.stack(each, axis=2), (-1, 3 * size)) for each in (parts, kept))
    return compact(values, flags, size)[0]
