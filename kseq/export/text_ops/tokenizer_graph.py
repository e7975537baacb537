"""SentencePiece's unigram segmentation in TFLite's builtin ops, for all positions at once."""

import numpy as np
import tensorflow as tf

from kseq.export.text_ops.hangul import split_hangul, splits_hangul
from kseq.export.text_ops.rows import compact, shifted
from kseq.export.text_ops.trie import build_trie
from kseq.text.tokenizer import SPACE_MARK, Tokenizer, piece_scores, spellings

_SPACE = ord(" ")
_NO_PIECE = -1e9


class TokenizerGraph:
    def __init__(self, tokenizer: Tokenizer) -> None:
        scores, spelled = piece_scores(tokenizer), spellings(tokenizer)
        # Every byte has a fallback token, which a real piece of the same spelling replaces.
        ids = sorted(range(len(scores)), key=lambda index: scores[index] is not None)
        # Pieces are matched backward from their last byte, which is how Viterbi indexes them.
        self._trie = build_trie({spelled[i][::-1]: i for i in ids if spelled[i].strip(b"\0")})
        self._longest = max(map(len, spelled))
        fallback = min(score for score in scores if score is not None) - 10
        self._scores = np.array([fallback if s is None else s for s in scores], np.float32)
        self._scores[0] = _NO_PIECE
        self._splits_hangul = splits_hangul(tokenizer)

    def __call__(self, text: tf.Tensor, count: int) -> tuple[tf.Tensor, tf.Tensor]:
        """Bytes [B, N] to the first `count` ids, zero-padded, and whether that is all of them."""
        if self._splits_hangul:
            text = split_hangul(text)
        space = tf.minimum(text[:, :1], 1) * _SPACE
        rows = tf.concat([tf.zeros_like(space), space, _without_space_marks(text[:, :-1])], axis=1)
        flat = tf.reshape(rows, [-1])  # [P]; the zero that leads each row keeps rows apart
        inside_word = tf.not_equal(flat, _SPACE) & tf.not_equal(flat, 0)

        pieces, scores = self._pieces_ending_at(flat)
        choice = self._best_last_piece(scores, inside_word)
        size = flat.shape[0]
        piece = tf.gather(tf.reshape(pieces, [-1]), choice * size + tf.range(size))
        present = tf.minimum(flat, 1)
        kept = _trace_back((self._longest - choice) * present, inside_word) * present

        ids, total = compact(tf.reshape(piece, rows.shape), tf.reshape(kept, rows.shape), count)
        return ids, (total <= count) & tf.equal(text[:, -1], 0)

    def _pieces_ending_at(self, flat: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        """The piece of each length that ends at each position, and its score: [L, P].

        The longest comes first. Where there is none, the score is `_NO_PIECE` or less.
        """
        trie, earlier = self._trie, _windows(flat, self._longest)
        nodes = tf.constant(trie.nodes)  # or the graph would hold a copy for each step
        node, walk = trie.root, []
        for byte in tf.unstack(earlier)[::-1]:
            walk.append(node + byte)
            node = tf.gather(nodes, walk[-1])
        # Labels are checked after the walk, in fewer ops: a wrong one spoils all longer pieces.
        slots = tf.stack(walk[::-1])
        wrong = tf.cast(tf.not_equal(tf.gather(trie.labels, slots), earlier), tf.float32)
        rows = np.arange(self._longest, dtype=np.float32)[:, None]
        spoilt = tf.nn.relu(tf.reduce_max(wrong * (rows + 1), axis=0) - rows)  # or 0
        pieces = tf.gather(trie.values, slots)
        return pieces, tf.gather(self._scores, pieces) + spoilt * _NO_PIECE

    def _best_last_piece(self, scores: tf.Tensor, inside_word: tf.Tensor) -> tf.Tensor:
        """Viterbi: for each position, the row of the piece that ends its word's best prefix.

        Scores restart at each word, so there are as many rounds as a word has pieces.
        """
        carries = tf.cast(inside_word, tf.float32)

        def relax(_: tf.Tensor, best: tf.Tensor, _totals: tf.Tensor) -> tuple[tf.Tensor, ...]:
            totals = scores + _windows(shifted(best, 1) * carries, self._longest)
            better = tf.maximum(best, tf.reduce_max(totals, axis=0))
            return tf.reduce_any(better > best), better, totals

        start = (True, tf.fill(carries.shape, _NO_PIECE), scores)
        totals = tf.while_loop(lambda changed, *_: changed, relax, start)[2]
        # On a tie SentencePiece keeps the longest last piece, and argmax the first row.
        return tf.argmax(totals, axis=0, output_type=tf.int32)


def _windows(values: tf.Tensor, length: int) -> tf.Tensor:
    """[P] to [length, P], whose column p holds the values up to p. A gather is far slower."""
    size = values.shape[0] + length - 1
    copies = tf.concat([tf.pad(values, [[length - 1, 0]])] * (length + 1), axis=0)
    # Read in rows one longer than the copies, each row starts one value later.
    rows = tf.reshape(copies[: length * (size + 1)], (length, size + 1))
    return rows[:, : values.shape[0]]


def _trace_back(lengths: tf.Tensor, inside_word: tf.Tensor) -> tf.Tensor:
    """1 at the end of each piece on the way back from the end of each word."""
    earlier = tf.maximum(tf.range(lengths.shape[0]) - lengths, 0)[:, None]

    def step(_: tf.Tensor, marked: tf.Tensor) -> tuple[tf.Tensor, ...]:
        more = tf.minimum(marked + tf.scatter_nd(earlier, marked, marked.shape), 1)
        return tf.reduce_any(more > marked), more

    word_ends = 1 - shifted(tf.cast(inside_word, tf.int32), -1)
    return tf.while_loop(lambda changed, _: changed, step, (True, word_ends))[1]


def _without_space_marks(text: tf.Tensor) -> tf.Tensor:
    """SentencePiece reads a literal "▁" as a space."""
    window = (text * 256 + shifted(text, -1)) * 256 + shifted(text, -2)
    mark = tf.cast(tf.equal(window, int.from_bytes(SPACE_MARK.encode())), tf.int32)
    kept = 1 - shifted(mark, 1) - shifted(mark, 2)
    return compact(text + mark * (_SPACE - text), kept, text.shape[1])[0]
