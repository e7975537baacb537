"""What the name of a column or key says that it holds."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from kseq.corpus.languages import language_code
from kseq.text.normalize import normalize

_SOURCE_WORDS = {"source", "src", "original", "input", "msgid", "originale", "sorgente"}
_TARGET_WORDS = {"target", "tgt", "trg", "translation", "translated", "output", "reference"}
_TARGET_WORDS |= {"msgstr", "traduzione", "traduction", "traducción", "übersetzung"}
_FILLER_WORDS = {"text", "sentence", "sentences", "string", "segment", "phrase", "words", "frase"}
# The headings of glossaries and word lists.
_TERM_WORDS = {"term", "terms", "termine", "termini", "terme", "término", "termo", "begriff"}
_TERM_WORDS |= {"word", "parola", "parole", "voce", "lemma", "testo", "espressione", "expression"}
_MEANING_WORDS = {"translations", "traduzioni", "tradução", "meaning", "significato"}
_MEANING_WORDS |= {"equivalent", "equivalente", "replacement", "sostituzione"}
_MEANING_WORDS |= {"pronunciation", "phonemes", "ipa", "transliteration"}
_SENTENCE = re.compile(r"[.!?]$|( \S+){5}")


class Column(NamedTuple):
    name: str = ""
    side: str | None = None  # "source" or "target", where the name says
    language: str | None = None
    loose: bool = False  # `term` gives way to `source`, and `English (notes)` to `English`


def words_of(name: str) -> set[str]:
    """Take apart a name such as `sourceString`, `text_it` or `Target (en)`."""
    return set(re.split(r"[\s_()/-]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())) - {""}


def named(name: str) -> Column:
    """Read from a column's name what it holds."""
    name = normalize(name)
    if _SENTENCE.search(name):
        return Column(name)
    words = words_of(name)
    column = _column(name, words - _FILLER_WORDS)
    if column.side or column.language:
        return column
    plain = words_of(name.partition("(")[0] or name)  # "English (United States)"
    plain -= _FILLER_WORDS | _TERM_WORDS | _MEANING_WORDS
    column = _column(name, plain)._replace(loose=True)
    if words and not plain:
        return column._replace(side="target" if words & _MEANING_WORDS else "source")
    return column if column.side or column.language else Column(name)


def name_two_sides(columns: Sequence[Column]) -> bool:
    """Whether the names differ in meaning: "English, Italian" do, and "Italian, Italiano" not."""
    meanings = {column.language or column.side for column in columns} - {None}
    return len(meanings) > 1 or len({column.side for column in columns} - {None}) > 1


def _column(name: str, words: set[str]) -> Column:
    side = "source" if words & _SOURCE_WORDS else "target" if words & _TARGET_WORDS else None
    rest = words - _SOURCE_WORDS - _TARGET_WORDS
    if not rest:
        return Column(name, side)
    # "id" numbers the rows far more often than it means Indonesian.
    if "id" in rest:
        return Column(name)
    language = language_code(name)
    if not language and len(codes := set(map(language_code, rest))) == 1:
        language = codes.pop()
    return Column(name, side if language else None, language)
