"""Tell where hard-wrapped lines cut a sentence, and wrap their translation again."""

import textwrap

import regex

from kseq.text.sentences import UNSPACED

GLUE = "\0"  # a space at which no line may end; a file that holds NUL is refused

_STOP = regex.compile(r"[.!?:…。！？][\p{Pe}\p{Pf}\"'*_]*+\s*+$")
# At the start of a line, these would begin a list, a heading, a quotation or other block.
_BEFORE_MARKER = regex.compile(r" (?=[-+*•–—]++(?:\s|$)|[#>=<|:]|\d++[.)](?:\s|$)|```|~~~|___)")
_UNSPACED_GAP = regex.compile(rf"(?<=[{UNSPACED}])\n(?=[{UNSPACED}])")


def ends_sentence(line: str) -> bool:
    return bool(_STOP.search(line))


def unwrap(lines: list[str]) -> str:
    return _UNSPACED_GAP.sub("", "\n".join(line.strip() for line in lines)).replace("\n", " ")


def wrap(text: str, width: int) -> list[str]:
    """Lines of at most `width`, unless a word or a run of glued words is longer."""
    glued = _BEFORE_MARKER.sub(GLUE, text)
    lines = textwrap.wrap(glued, max(width, 20), break_long_words=False, break_on_hyphens=False)
    return [line.replace(GLUE, " ") for line in lines] or [""]
