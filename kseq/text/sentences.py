"""Split text into pieces that a model can read. The pieces always join back into the text."""

from collections.abc import Iterator
from itertools import islice

import regex

from kseq.text.normalize import PLACEHOLDERS

# The insides of character classes.
UNSPACED = (  # scripts that put no space between words, and their punctuation
    r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}ー\u3001-\u303f\uff01-\uff0f"
    r"\uff1a-\uff1f"
)
MARKS = "".join(PLACEHOLDERS)
_STOPS = ".!?…؟।"
_CLOSERS = r"\p{Pe}\p{Pf}"

_SENTENCE_END = regex.compile(
    rf"(?<![{_STOPS}])(?P<stop>[{_STOPS}]++[{_CLOSERS}\"'“{MARKS}]*+)\s++"
    rf"|[。！？][。！？{_CLOSERS}]*+\s*+"
)
_LAST_WORD = regex.compile(r"(\.?)(\p{L}+)$")
MARK_RUN = regex.compile(rf"[{MARKS}]+")
# From the best place to cut to the worst; (?r) searches from the end.
_CLAUSE_END = regex.compile(r"(?r)(?:[,;:.!?)–—،]\s+|[，、；：]\s*)(?!\s)")
_SPACE = regex.compile(r"(?r)\s+")
_WORD_EDGE = regex.compile(
    rf"(?<=[{MARKS}])(?![{MARKS}])|(?<=\s)(?!\s)|(?<=[{UNSPACED}])(?![\s\p{{M}}])"
)

# fmt: off
_ABBREVIATIONS = frozenset({
    "capt", "cf", "dr", "gen", "gov", "jr", "lt", "messrs", "mr", "mrs", "ms", "mt", "prof", "rev",
    "sen", "sgt", "st", "vs",  # English
    "arch", "avv", "cfr", "dott", "egr", "geom", "ing", "rag", "sig", "sigg", "spett",  # Italian
    "bzw", "dra", "fr", "ggf", "hr", "mlle", "mme", "sr", "sra", "srta", "vgl",  # other languages
})
# These are also plain words, or may end a sentence, so they count only before a number.
_BEFORE_NUMBER = frozenset({
    "approx", "art", "ca", "cap", "ch", "fig", "n", "no", "nr", "p", "pag", "pagg", "pp", "sec",
    "tel", "vol", "jan", "feb", "apr", "aug", "sep", "sept", "oct", "nov", "dec",
})
# fmt: on


def split_sentences(text: str) -> Iterator[str]:
    """Yield the sentences of a paragraph, each with the white space that follows it.

    >>> list(split_sentences("Dr. Rossi paid 3.50. Why?"))
    ['Dr. Rossi paid 3.50. ', 'Why?']
    """
    start = 0
    for end in _SENTENCE_END.finditer(text):
        if end.end() < len(text) and _ends_sentence(text, end):
            yield text[start : end.end()]
            start = end.end()
    yield text[start:]


def split_to_fit(sentence: str, most_bytes: int) -> Iterator[str]:
    """Yield pieces of at most `most_bytes`, with no more runs of placeholders than a model knows.

    Cuts fall at clause marks, or else between words. A longer word stays whole.
    """
    start = 0
    while True:
        window = sentence[start : start + most_bytes].encode()[:most_bytes].decode(errors="ignore")
        if extra := next(islice(MARK_RUN.finditer(window), len(PLACEHOLDERS), None), None):
            window = window[: extra.start()]
        end = start + len(window)
        if end < len(sentence):
            end = _best_cut(sentence, start, end)
        yield sentence[start:end]
        if end == len(sentence):
            return
        start = end


def _ends_sentence(text: str, end: regex.Match[str]) -> bool:
    stop, following = end["stop"], text[end.end()]
    if stop is None or stop[-1] in "!?":
        return True
    if following.islower():
        return False
    word = stop == "." and _LAST_WORD.search(text[max(0, end.start() - 12) : end.start()])
    if not word:
        return True
    dot, letters = word.groups()
    is_initial = len(letters) == 1 and (letters.isupper() or dot)  # J. Doe, e.g.
    is_dotted = dot and letters in ("ra", "na", "ssa")  # Sig.ra, Dott.ssa
    is_numbering = letters.lower() in _BEFORE_NUMBER and (following.isdigit() or following in MARKS)
    return not (is_initial or is_dotted or is_numbering or letters.lower() in _ABBREVIATIONS)


def _best_cut(sentence: str, start: int, limit: int) -> int:
    # A clause mark near the start would leave a scrap too short to translate well.
    cut = _CLAUSE_END.search(sentence, start + (limit - start) // 3, limit)
    if cut := cut or _SPACE.search(sentence, start, limit):
        return cut.end()
    edges = [edge.end() for edge in _WORD_EDGE.finditer(sentence, start + 1, limit + 1)]
    if fitting := [edge for edge in edges if edge <= limit]:
        return fitting[-1]
    edge = _WORD_EDGE.search(sentence, limit + 1)
    return edge.end() if edge else len(sentence)
