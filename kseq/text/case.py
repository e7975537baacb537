"""Capitals and Title Case: a model reads ordinary text best, so the case is set aside."""

from collections.abc import Callable

from kseq.text.rules import pattern


def set_case_aside(text: str) -> tuple[str, Callable[[str], str]]:
    """`text` in sentence case, and what gives a word of its translation the case that it had.

    >>> plain, restore = set_case_aside("LO SAPEVI?")
    >>> plain, restore("know")
    ('Lo sapevi?', 'KNOW')
    """
    restore: Callable[[str], str]
    if pattern("capitals").search(text):
        lowered, restore = text.lower(), str.upper
    elif pattern("title_case").search(text):
        # An acronym or a McDonald keeps its capitals.
        lowered = pattern("title_initial").sub(lambda letter: letter[0].lower(), text)
        restore = capitalize
    else:
        return text, str
    return pattern("cased_letter").sub(lambda letter: letter[0].upper(), lowered, count=1), restore


def capitalize(word: str) -> str:
    return word[:1].upper() + word[1:]
