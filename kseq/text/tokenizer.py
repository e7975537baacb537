"""The subword vocabulary that source and target share."""

import io
import random
import re
from collections.abc import Iterable, Sequence
from functools import cached_property

import sentencepiece

from kseq.core.errors import KseqError
from kseq.text.normalize import PLACEHOLDERS, normalize
from kseq.text.pairs import Weighted, as_pairs_of_text
from kseq.text.vocabulary import END, PAD, START, UNKNOWN

SPACE_MARK = "▁"
_RESERVED_PIECES = 4 + len(PLACEHOLDERS) + 256  # special tokens, placeholders, bytes
_DEFAULT_SIZE = 5000
_SAMPLE_SIZE = 300_000  # sentences; more would cost memory and barely change the pieces
_SAMPLE_CHARACTERS = 16_000_000  # the same, for a mix
_STRAY_BYTE = re.compile("[\udc80-\udcff]")


class Tokenizer:
    """A SentencePiece unigram model with byte fallback, so that no character is unknown.

    Args:
        proto: A serialized SentencePiece model, as `train` makes and `tokenizer.proto` holds.

    >>> tokenizer = kseq.Tokenizer.train([("Buongiorno.", "Good morning.")])
    >>> tokenizer.decode(tokenizer.encode("Good 아침 🙂"))
    'Good 아침 🙂'
    """

    def __init__(self, proto: bytes) -> None:
        self.proto = proto
        self._processor = sentencepiece.SentencePieceProcessor(model_proto=proto)

    @classmethod
    def train(
        cls, pairs: Iterable[tuple[str, str]], vocabulary_size: int | None = None
    ) -> "Tokenizer":
        """Learn one vocabulary from both sides.

        Args:
            pairs: (source, target) pairs, a `Mix`, or a `tf.data.Dataset` of string pairs.
            vocabulary_size: The most pieces to learn. The default suits the corpus.

        >>> kseq.Tokenizer.train(train, 400).vocabulary_size <= 400
        True
        """
        sentences = list(filter(None, map(normalize, _sample(pairs))))
        if not sentences:
            raise KseqError("The corpus holds no text to learn a vocabulary from.")
        smallest = _RESERVED_PIECES + len(set("".join(sentences)) | {" "})
        if vocabulary_size is None:
            # A piece needs examples to be learnt from, so a small corpus gets few.
            vocabulary_size = max(min(_DEFAULT_SIZE, len(set(sentences)) // 4), smallest + 400)
        if vocabulary_size < smallest:
            raise KseqError(
                f"vocabulary_size={vocabulary_size} cannot hold this corpus's characters. "
                f"Use at least {smallest}."
            )
        proto = io.BytesIO()
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=iter(sentences),
            model_writer=proto,
            vocab_size=vocabulary_size,
            hard_vocab_limit=False,
            character_coverage=0.9999,
            byte_fallback=True,
            split_digits=True,
            normalization_rule_name="identity",
            remove_extra_whitespaces=False,
            user_defined_symbols=list(PLACEHOLDERS),
            pad_id=PAD,
            bos_id=START,
            eos_id=END,
            unk_id=UNKNOWN,
            num_threads=4,  # the pieces depend on it, so it is the same on every machine
            minloglevel=2,
        )
        return cls(_with_exact_scores(proto.getvalue()))

    @property
    def vocabulary_size(self) -> int:
        """The number of pieces, with the special tokens, the placeholders and the 256 bytes.

        >>> model.tokenizer.vocabulary_size > 268
        True
        """
        return self._processor.get_piece_size()

    def encode(self, text: str) -> list[int]:
        """The ids of the normalised text, with no start or end token.

        Args:
            text: One sentence.

        >>> ids = model.tokenizer.encode("Sei libero?")
        """
        return self._processor.encode(normalize(text))

    def decode(self, ids: Iterable[int]) -> str:
        """The text that `ids` spell. A byte that is part of no valid character becomes "?".

        Args:
            ids: Special tokens among them spell nothing.

        >>> model.tokenizer.decode(model.tokenizer.encode("Sei  libero?"))
        'Sei libero?'
        """
        spelling = b"".join(self._spellings[index] for index in ids).removeprefix(b" ")
        return _STRAY_BYTE.sub("?", spelling.decode(errors="surrogateescape"))

    def pieces(self, ids: Iterable[int]) -> list[str]:
        """A label for each id, such as "▁domani" or "</s>".

        Args:
            ids: Any ids of this vocabulary.

        >>> model.tokenizer.pieces([1, 2])
        ['<s>', '</s>']
        """
        return [self._processor.id_to_piece(int(index)) for index in ids]

    @cached_property
    def _spellings(self) -> list[bytes]:
        return spellings(self)


def spellings(tokenizer: Tokenizer) -> list[bytes]:
    """The bytes that each id stands for; none for a special token."""
    processor = tokenizer._processor  # noqa: SLF001  (this module's own)

    def spell(index: int, piece: str) -> bytes:
        if processor.is_byte(index):
            return bytes.fromhex(piece[3:5])  # "<0x41>"
        return piece.replace(SPACE_MARK, " ").encode() if index > UNKNOWN else b""

    labels = tokenizer.pieces(range(tokenizer.vocabulary_size))
    return [spell(index, piece) for index, piece in enumerate(labels)]


def token_sizes(tokenizer: Tokenizer, ids: Iterable[int]) -> list[int]:
    """How many bytes each id spells."""
    return [len(tokenizer._spellings[index]) for index in ids]  # noqa: SLF001  (this module's own)


def is_mostly_lower_case(tokenizer: Tokenizer) -> bool:
    """Whether it was learnt from ordinary text, where words in capitals are the exception."""
    words = [text.decode(errors="ignore").strip() for text in spellings(tokenizer)]
    words = [word for word in words if len(word) > 1]
    lower, upper = sum(map(str.islower, words)), sum(map(str.isupper, words))
    return lower >= 50 and upper < lower / 20


def piece_scores(tokenizer: Tokenizer) -> Sequence[float | None]:
    """Each piece's log-probability; None for ids that are never matched against text."""
    processor = tokenizer._processor  # noqa: SLF001  (this module's own)
    return [
        None if index <= UNKNOWN or processor.is_byte(index) else processor.get_score(index)
        for index in range(tokenizer.vocabulary_size)
    ]


def _sample(pairs: Iterable[tuple[str, str]]) -> list[str]:
    if isinstance(pairs, Weighted):  # here repeats count: they are what a weight means
        return [side for pair in pairs.sample(_SAMPLE_CHARACTERS) for side in pair]
    sentences = list(dict.fromkeys(side for pair in as_pairs_of_text(pairs) for side in pair))
    if len(sentences) > _SAMPLE_SIZE:
        return random.Random(0).sample(sentences, _SAMPLE_SIZE)
    return sentences


def _with_exact_scores(proto: bytes) -> bytes:
    """Round scores to 1/64, so that float32 sums are exact and all segmenters tie alike."""
    from sentencepiece.sentencepiece_model_pb2 import ModelProto

    model = ModelProto.FromString(proto)
    for piece in model.pieces:
        piece.score = round(piece.score * 64) / 64
    return model.SerializeToString()
