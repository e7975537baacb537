"""Terms whose translation the user has fixed."""

import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from kseq.core.errors import KseqError, option
from kseq.text.case import capitalize
from kseq.text.normalize import normalize
from kseq.text.rules import RULES, pattern, respell

_LONGEST_TERM = 200  # characters


@dataclass
class _Node:
    """A point in the tree of case-folded tokens, with the translation of each spelling of it."""

    children: dict[str, "_Node"] = field(default_factory=dict)
    translations: dict[str, str] = field(default_factory=dict)


class Glossary:
    """Forced translations of whole words and phrases; the longest match wins.

    A term in lower case matches any case, and passes its capitals on to a translation in lower
    case. A term with a capital matches only as written, so "Apple" leaves "apple" alone.

    Args:
        entries: (term, translation) pairs. `Glossary.of` takes a dict or a file.
        origin: What error messages call the glossary.

    >>> list(kseq.Glossary([("rete neurale", "neural net")]).find("Una rete neurale."))
    [(4, 16, 'neural net')]
    """

    def __init__(self, entries: Iterable[tuple[str, str]], origin: str = "The glossary") -> None:
        self._root = _Node()
        for term, translation in entries:
            self._add(term, translation, origin)

    @classmethod
    def of(cls, source: "Mapping[str, str] | str | os.PathLike[str] | Glossary") -> "Glossary":
        """Build a glossary from a dict or a two-column file, in any format that a corpus has.

        Args:
            source: Terms with their translations, the path of a file of them, or a glossary,
                which is returned as it is. A file's header is not a term.

        >>> list(kseq.Glossary.of({"rete": "net"}).find("Rete assente"))
        [(0, 4, 'Net')]
        """
        if isinstance(source, Glossary):
            return source
        if isinstance(source, Mapping):
            return cls(source.items())
        if not isinstance(source, str | os.PathLike):
            raise KseqError(
                f"A glossary is a dict or the path of a file, not {type(source).__name__}."
            )
        from kseq.corpus import read_corpus  # most translations never need the file readers

        try:
            entries = read_corpus(source, clean=False)
        except KseqError as error:
            cause, flag, _ = str(error).partition(option("columns"))
            if not flag:
                raise
            # A glossary takes no columns, so the sentence that advises them is replaced.
            raise KseqError(
                f"{cause.rpartition('. ')[0] or cause}. In a glossary, keep only the terms and "
                "their translations, or head those two columns source and target."
            ) from None
        return cls(entries, origin=f"The glossary {os.fspath(source)}")

    def find(self, text: str) -> Iterator[tuple[int, int, str]]:
        """Yield the start, end and translation of each term in `text`, from left to right.

        Args:
            text: The text to search. Starts and ends count its characters.

        >>> list(kseq.Glossary.of({"rete": "net"}).find("Il prete è in rete."))
        [(14, 18, 'net')]
        """
        tokens = _tokens(text)
        spellings = [_spelling(token) for token in tokens]
        index = offset = 0
        while index < len(tokens):
            following, translation = self._longest_match(spellings, index)
            end = offset + sum(map(len, tokens[index:following]))
            if translation:
                yield offset, end, translation
            index, offset = following, end

    def _longest_match(self, spellings: list[str], start: int) -> tuple[int, str]:
        node, match = self._root, (start + 1, "")
        for index in range(start, len(spellings)):
            if (child := node.children.get(_fold(spellings[index]))) is None:
                break
            node = child
            if translation := _choose(node.translations, "".join(spellings[start : index + 1])):
                match = (index + 1, translation)
        return match

    def _add(self, term: str, translation: str, origin: str) -> None:
        entry = f"{origin} has the entry {term!r:.60}: {translation!r:.60}"
        if not (isinstance(term, str) and isinstance(translation, str)):
            raise KseqError(f"{entry}. Give both sides as strings.")
        term, translation = normalize(term), normalize(translation)
        if not (term and translation):
            raise KseqError(f"{entry}, with an empty side. Fill it in or remove the entry.")
        if len(term) > _LONGEST_TERM:
            raise KseqError(f"{entry}. Shorten the term to at most {_LONGEST_TERM} characters.")
        if any("\ud800" <= character <= "\udfff" for character in term + translation):
            raise KseqError(f"{entry}, which is not valid Unicode. Remove the lone surrogate.")

        spellings = [_spelling(token) for token in _tokens(respell(term, RULES["spellings"]))]
        node = self._root
        for spelling in spellings:
            node = node.children.setdefault(_fold(spelling), _Node())
        known = node.translations.setdefault("".join(spellings), translation)
        if known != translation:
            raise KseqError(
                f"{origin} translates {term!r} as both {known!r} and {translation!r}. Keep one."
            )


def _tokens(text: str) -> list[str]:
    """Matching by token makes terms whole words. Without spaces, each character is a token."""
    return pattern("term_token").findall(text)


def _fold(spelling: str) -> str:
    return spelling.upper().lower()  # by way of capitals, ß meets ss


def _spelling(token: str) -> str:
    # Clipped, because NFC takes quadratic time on a long run of accents.
    return normalize(token[: 4 * _LONGEST_TERM]).replace("’", "'") or " "


def _choose(translations: dict[str, str], spelling: str) -> str:
    if spelling in translations:
        return translations[spelling]
    translation = next((text for term, text in translations.items() if term == term.lower()), "")
    if translation != translation.lower() or spelling == spelling.lower():
        return translation
    if spelling == spelling.upper() and len(spelling) > 1:
        return translation.upper()
    return translation if spelling[0] == spelling[0].lower() else capitalize(translation)
