"""Which of a teacher's translations a student should not learn from."""

import regex

from kseq.core.results import Translation
from kseq.core.tasks import Task

_WORD = regex.compile(r"\d+(?:[.,]\d+)*|\w+")
_LETTER_OR_DIGIT = regex.compile(r"[\p{L}\p{N}]")
_SPECIAL_TOKEN = regex.compile(r"<(?:unk|pad|extra_id_\d+)>")
# A loop inside a word, or in a script without spaces. Digits repeat rightly: 1000000000000.
_STUTTER = regex.compile(r"([^\s\d]{1,3})\1{5}|([^\s\d]{4,40})\2{2}")
_FEWEST_REPEATED = 3  # words, so that "had had" and "no, no, no" are no loops


def flaw(source: str, result: Translation, task: Task) -> str | None:
    """Name the reason to drop a translation, if there is one."""
    if not result.finished:
        return "cut"
    if not result.text:
        return "empty"
    if task == "transduce":  # any symbols may be right, any number of times
        return None
    if _LETTER_OR_DIGIT.search(source) and not _LETTER_OR_DIGIT.search(result.text):
        return "empty"
    if any(token not in source for token in _SPECIAL_TOKEN.findall(result.text)):
        return "unknown token"
    return "looping" if _loops(source, result.text) else None


def _loops(source: str, target: str) -> bool:
    """Whether the target repeats itself in a way that the source does not."""
    copies, stutters = _most_copies(target, _FEWEST_REPEATED), bool(_STUTTER.search(target))
    if (copies == 1 and not stutters) or _STUTTER.search(source):
        return False
    return max(copies, 3 * stutters) > _most_copies(source, 1)


def _most_copies(text: str, fewest_repeated: int) -> int:
    """The most times in a row that any phrase stands, of those that repeat enough words."""
    words, most = _WORD.findall(text.casefold()), 1
    for period in range(1, len(words) // 2 + 1):
        run = 0
        for word, earlier in zip(words[period:], words, strict=False):
            run = run + 1 if word == earlier else 0
            if run >= period and run // period * period >= fewest_repeated:
                most = max(most, 1 + run // period)
    return most
