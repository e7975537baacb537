"""Plain text. Hard-wrapped lines are joined for the model; all other lines stay apart."""

from collections.abc import Iterator
from itertools import pairwise

import regex

from kseq.documents.document import Document
from kseq.documents.passages import Passage, join, split
from kseq.documents.wrapping import ends_sentence, unwrap, wrap

_WIDTHS = range(25, 133)  # at which text is wrapped
_BLOCK = regex.compile(r"(?m)^.*\p{L}.*(?:\n.*[\p{L}\d].*)*+")
_LINE = regex.compile(
    r"(?P<margin>(?P<indent>[\s>]*+)(?P<bullet>(?:[-+*•–—]|\(?(?:\d{1,3}|[a-z])\)|\d{1,3}\.)\s++)?)"
    r"(?P<words>.*\S|)\s*"
)
_COLUMN_GAP = regex.compile(r"(?P<BREAK>[ ]*+\t\s*+| {3,}+)")

_Line = regex.Match[str]


def translate(document: Document) -> str:
    """Translate each paragraph or line. Blank lines, indents, bullets and columns stay."""
    paragraphs = [
        paragraph
        for block in _BLOCK.finditer(document.text)
        for paragraph in _paragraphs(list(_lines(document, block)))
    ]
    passages = [
        Passage(
            document.line_at(lines[0].start()),
            list(split(unwrap([line["words"] for line in lines]), _COLUMN_GAP)),
        )
        for lines in paragraphs
    ]
    edits = []
    for lines, pieces in zip(paragraphs, document.translate(passages), strict=True):
        if pieces is None:
            continue
        text = join(pieces)
        if len(lines) > 1:
            margin = lines[1]["margin"]
            width = max(_length(line) for line in lines) - len(margin)
            extra = "." * (len(lines[0]["margin"]) - len(margin))  # room for a first-line indent
            text = f"\n{margin}".join(wrap(extra + text, width)).removeprefix(extra)
        edits.append((lines[0].start("words"), lines[-1].end("words"), text))
    return document.edited(edits)


def _lines(document: Document, block: regex.Match[str]) -> Iterator[_Line]:
    for number in range(document.line_at(block.start()), document.line_at(block.end()) + 1):
        line = _LINE.match(document.text, *document.bounds(number))
        assert line  # it matches any line
        yield line


def _length(line: _Line) -> int:
    return line.end("words") - line.start()


def _paragraphs(lines: list[_Line]) -> Iterator[list[_Line]]:
    width = max(map(_length, lines))
    has_stops = any(regex.search(r"[.!?。]\W*$", line["words"]) for line in lines)
    has_capitals = any(line["words"][:1].isupper() for line in lines)

    def is_cut(line: _Line, following: _Line) -> bool:
        if ends_sentence(line["words"]) or not _may_go_on(line, following, width):
            return False
        if following["words"][:1].islower():
            return has_stops or has_capitals or bool(line["bullet"])
        return has_stops and _reach(line, following) > width

    # Lines of one length may also be a list. Wrapping shows in a sentence that is cut.
    is_wrapped = any(is_cut(*pair) for pair in pairwise(lines))
    paragraph = [lines[0]]
    for line, following in pairwise(lines):
        if not (is_wrapped and _may_go_on(line, following, width)):
            yield paragraph
            paragraph = []
        paragraph.append(following)
    yield paragraph


def _may_go_on(line: _Line, following: _Line, width: int) -> bool:
    """Whether `line` may have ended only because the next word did not fit."""
    if width not in _WIDTHS or following["bullet"]:
        return False
    if line["indent"].count(">") != following["indent"].count(">"):
        return False
    if any(_COLUMN_GAP.search(one["words"]) for one in (line, following)):
        return False
    # People who wrap by hand leave a ragged edge.
    return _reach(line, following) > width * (1 if ends_sentence(line["words"]) else 0.6)


def _reach(line: _Line, following: _Line) -> int:
    """The length of `line` with one more word."""
    return _length(line) + 1 + len(following["words"].partition(" ")[0])
