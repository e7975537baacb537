"""Capitals and Title Case: a model reads ordinary text best, so the case is set aside."""

from collections.abc import Callable

import regex

_WORD = regex.compile(r"\p{LC}[\p{L}\p{M}'’]*")
_WORD_START = regex.compile(r"(?<![\w'’])\p{Ll}")
_LONGEST_ACRONYM = 3  # alone, a word this short is more likely USA than a shout
_FEWEST_TITLE_WORDS = 3  # two capitalised words are usually a name


def set_case_aside(text: str) -> tuple[str, Callable[[str], str]]:
    """`text` in sentence case, and what gives a translation the case that it had.

    >>> plain, restore = set_case_aside("LO SAPEVI?")
    >>> plain, restore("Did you know?")
    ('Lo sapevi?', 'DID YOU KNOW?')
    """
    words = _WORD.findall(text)
    letters = "".join(words)
    if letters.isupper() and len(letters) > _LONGEST_ACRONYM:
        restore: Callable[[str], str] = str.upper
        lowered = text.lower()
    elif len(words) >= _FEWEST_TITLE_WORDS and all(word[0].isupper() for word in words):
        restore = _title_case
        # An acronym or a McDonald keeps its capitals.
        lowered = _WORD.sub(lambda word: word[0].lower() if _is_plain(word[0]) else word[0], text)
    else:
        return text, str
    first = _WORD.search(lowered)
    start = first.start() if first else 0
    return lowered[:start] + lowered[start].title() + lowered[start + 1 :], restore


def _is_plain(word: str) -> bool:
    return all(part[1:] == part[1:].lower() for part in regex.split("['’]", word))


def _title_case(text: str) -> str:
    return _WORD_START.sub(lambda letter: letter[0].title(), text)
