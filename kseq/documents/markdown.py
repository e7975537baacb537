"""Markdown. The text of paragraphs, headings and table cells changes, in place."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import regex
from markdown_it.token import Token

from kseq.documents.document import Document
from kseq.documents.markdown_inline import Inline, make_parser
from kseq.documents.passages import Passage
from kseq.documents.wrapping import GLUE, ends_sentence, wrap

_FRONT_MATTER = regex.compile(r"(?s)(---|\+\+\+) *\n(?!\s*\n).*?(?<=\n)(?:\1|\.\.\.) *(?:\n|$)")


@dataclass
class _Block:
    start: int
    end: int
    inline: Inline
    is_cell: bool
    margin: str  # what starts a further line: the indent of a list, the > of a quotation
    width: int | None  # to wrap at


def translate(document: Document) -> str:
    """Translate the prose. Code, HTML blocks, link targets and front matter stay."""
    front_matter = _FRONT_MATTER.match(document.text)
    head = front_matter[0] if front_matter else ""
    parser = make_parser()
    references: dict[str, Any] = {}
    tokens = parser.parse("\n" * head.count("\n") + document.text[len(head) :], references)
    blocks = list(_blocks(document, tokens))
    passages = [Passage(document.line_at(block.start), block.inline.pieces) for block in blocks]

    edits = []
    for block, pieces in zip(blocks, document.translate(passages), strict=True):
        if pieces is None:
            continue
        lines = block.inline.write(pieces, parser, references, GLUE).split("\n")
        if block.width:
            lines = [part for line in lines for part in wrap(line, block.width)]
        text = f"\n{block.margin}".join(lines).replace(GLUE, " ")
        end = block.end
        if block.is_cell:
            text = text.replace("|", "\\|")
            # The next bar stays in its column, if the padding allows.
            if padding := regex.match(r" +(?= \|)|(?= \|)", document.text, pos=end):
                end = padding.end()
                text = text.ljust(end - block.start)
        edits.append((block.start, end, text))
    return document.edited(edits)


def _blocks(document: Document, tokens: list[Token]) -> Iterator[_Block]:
    text, end = document.text, 0
    for parent, token in pairwise(tokens):
        if token.type != "inline" or not token.content or not token.map:
            continue
        first, lines = token.map[0] + 1, [line.strip() for line in token.content.split("\n")]
        is_cell = parent.type in ("th_open", "td_open")
        while not is_cell and lines[0] not in text[slice(*document.bounds(first))]:
            first += 1  # the parser trims a first line that is only a no-break space
        line_start, line_end = document.bounds(first)
        if is_cell:
            cell = token.content.replace("|", "\\|")
            start = text.index(cell, max(line_start, end), line_end)
            end = start + len(cell)
        else:
            start = text.rindex(lines[0], line_start, line_end)
            end = text.rindex(lines[-1], *document.bounds(first + len(lines) - 1)) + len(lines[-1])
        is_wrapped = not all(map(ends_sentence, lines[:-1]))  # or it has a sentence on each line
        inline = Inline(token.children or [], keep_lines=not is_wrapped)
        has_soft_breaks = " " in inline.pieces and len(lines) > 1
        yield _Block(
            start,
            end,
            inline,
            is_cell,
            margin=regex.sub(r"[^>\s]", " ", text[line_start:start]),
            width=max(map(len, lines)) if is_wrapped and has_soft_breaks else None,
        )
