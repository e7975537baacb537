"""A vocabulary for transduction: single characters, and the symbols that pairs are written in."""

import io
import math
import tempfile
import unicodedata
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import sentencepiece
from sentencepiece.sentencepiece_model_pb2 import ModelProto

from kseq.text.normalize import PLACEHOLDERS, normalize
from kseq.text.pairs import Pair
from kseq.text.tokenizer import SPACE_MARK, Tokenizer
from kseq.text.vocabulary import END, MAX_TOKENS, PAD, START, UNKNOWN

_HANGUL = {code: unicodedata.normalize("NFD", chr(code)) for code in range(0xAC00, 0xD7A4)}
_SYMBOL_SHARE = 0.005  # of the pairs. A rarer word is spelt out, so that new ones work like it.
_FEWEST_USES = 5


def symbol_tokenizer(pairs: Sequence[Pair]) -> Tokenizer:
    """Each character is a piece, and so is each common word without digits, such as a phone.

    Subwords would hide the spelling that a model has to generalise over. Pairs that are too long
    to spell out get them all the same.
    """
    sources, targets = ([normalize(pair[side]) for pair in pairs] for side in (0, 1))
    # A Hangul syllable is rare, and its two or three letters are not. Nothing joins them again.
    splits_hangul = _has_hangul(sources) and not _has_hangul(targets)
    texts = [text.translate(_HANGUL) for text in sources] if splits_hangul else sources
    texts = [text.replace(SPACE_MARK, " ") for text in texts + targets]

    counts = Counter(character for text in texts for character in f" {text}")
    words = Counter(word for text in texts for word in set(text.split()))
    fewest = max(_FEWEST_USES, _SYMBOL_SHARE * len(pairs))
    for word, count in words.items():
        if count >= fewest and len(word) <= 16 and not any(map(str.isdigit, word)):
            counts[f" {word}"] = count

    model = _reserved_pieces(splits_hangul)
    for piece, count in sorted(counts.items(), key=lambda each: (-each[1], each[0])):
        if not set(piece) & set(PLACEHOLDERS):
            # Two pieces always score less than one. Multiples of 1/64 keep float32 sums exact.
            score = -16 + round(math.log2(count) * 8) / 64
            model.pieces.add(piece=piece.replace(" ", SPACE_MARK), score=score)
    tokenizer = Tokenizer(model.SerializeToString())
    lengths = [len(tokenizer.encode(text)) for text in sources + targets]
    return tokenizer if np.quantile(lengths, 0.99) < MAX_TOKENS else Tokenizer.train(pairs)


def _has_hangul(texts: list[str]) -> bool:
    return any(text.translate(_HANGUL) != text for text in texts)


def _reserved_pieces(splits_hangul: bool) -> ModelProto:
    """A SentencePiece model with only the special tokens, the placeholders and the bytes."""
    proto = io.BytesIO()
    with tempfile.TemporaryDirectory() as folder:
        rules = Path(folder, "rules.tsv")  # only the trainer can compile a normalizer
        rules.write_text(
            "".join(
                f"{code:X}\t{' '.join(f'{ord(letter):X}' for letter in letters)}\n"
                for code, letters in _HANGUL.items()
            )
        )
        normalizer: dict[str, Any] = {"normalization_rule_name": "identity"}
        if splits_hangul:
            normalizer = {"normalization_rule_tsv": str(rules)}
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=iter(["a"]),
            model_writer=proto,
            hard_vocab_limit=False,
            byte_fallback=True,
            remove_extra_whitespaces=False,
            user_defined_symbols=list(PLACEHOLDERS),
            pad_id=PAD,
            bos_id=START,
            eos_id=END,
            unk_id=UNKNOWN,
            minloglevel=2,
            **normalizer,
        )
    model = ModelProto.FromString(proto.getvalue())
    model.normalizer_spec.ClearField("normalization_rule_tsv")  # the scratch file's name
    learnt = [piece for piece in model.pieces if piece.type == piece.NORMAL]
    del model.pieces[-len(learnt) :]
    return model
