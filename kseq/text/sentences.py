"""Split text into pieces that a model can read. The pieces always join back into the text."""

from collections.abc import Iterator

from kseq.text.normalize import PLACEHOLDERS
from kseq.text.rules import RULES, pattern, size

UNSPACED = RULES["macros"]["UNSPACED"]  # inside a character class: scripts without spaces


def split_sentences(text: str) -> Iterator[str]:
    """Yield the sentences of a paragraph, each with the white space that follows it.

    >>> list(split_sentences("Dr. Rossi paid 3.50. Why?"))
    ['Dr. Rossi paid 3.50. ', 'Why?']
    """
    start = 0
    for end in pattern("sentence_end").finditer(text):
        if end[1] and end.end() < len(text):  # the other matches step over abbreviations
            yield text[start : end.end()]
            start = end.end()
    yield text[start:]


def split_to_fit(sentence: str, most_bytes: int) -> Iterator[str]:
    """Yield pieces of at most `most_bytes`, with no more runs of spans than there are placeholders.

    Cuts fall at clause marks, or else between words. A longer word stays whole.
    """
    spans = len(pattern("hidden").findall(sentence))
    if 0 < size(sentence) <= most_bytes and spans <= len(PLACEHOLDERS):  # as nearly all are
        yield sentence
        return
    atoms = pattern("atom").findall(sentence)
    start = 0
    while start < len(atoms):
        end, used, runs, after_clause, after_space = start, 0, 0, 0, 0
        while end < len(atoms):
            atom = atoms[end]
            used += size(atom)
            runs += bool(pattern("hidden").search(atom))
            if end > start and (used > most_bytes or runs > len(PLACEHOLDERS)):
                end = after_clause or after_space or end
                break
            end += 1
            if pattern("space_end").search(atom):
                after_space = end
            # A clause mark near the start would leave a scrap too short to translate well.
            if 3 * used > most_bytes and pattern("clause_end").search(atom):
                after_clause = end
        yield "".join(atoms[start:end])
        start = end
