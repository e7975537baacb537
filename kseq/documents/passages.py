"""Carry any format's inline markup through the text layer, which knows only HTML's."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

import regex

from kseq.text.spans import Kind, Span, find_verbatim

Piece = str | Span  # plain text, unescaped; or markup, as the file spells it

# For each kind of span, a spelling that the text layer takes for that kind.
_STAND_INS = {
    Kind.WORD: "{%s}",
    Kind.POSITIONAL: "{:%s}",
    Kind.ORNAMENT: "<%s/>",
    Kind.OPENING: "<%s>",
    Kind.CLOSING: "</%s>",
    Kind.BREAK: "<br %s>",
}
_LETTER = regex.compile(r"\p{L}")
# A directive of C's, Python's or Java's format strings.
PRINTF = (
    r"%(?:\d+\$|\(\w+\))?[-+#0',(]*+(?:\d+|\*)?(?:\.(?:\d+|\*))?"
    r"(?:<PRI\w+>|(?:hh|ll|[hlLjztT])?[A-Za-z]|%)"
)


@dataclass
class Passage:
    """Text that is translated as one: a message, a paragraph, a subtitle's sentence."""

    line: int
    pieces: list[Piece]

    @property
    def has_words(self) -> bool:
        return any(isinstance(piece, str) and _LETTER.search(piece) for piece in self.pieces)


class StandIns:
    """A passage as the `text` to translate, and the way back from its translation."""

    def __init__(self, pieces: list[Piece]) -> None:
        stem, plain = "k", join(pieces).lower()
        while regex.search(rf"{stem}\d", plain):
            stem += "k"
        self._spans: dict[str, Span] = {}
        parts, opened = [], []
        for piece in pieces:
            if isinstance(piece, Span):
                name = f"{stem}{len(self._spans)}"
                if piece.kind is Kind.OPENING:
                    opened.append(name)
                elif piece.kind is Kind.CLOSING and opened:
                    name = opened.pop()
                stand_in = _STAND_INS[piece.kind] % name
                self._spans[stand_in], piece = piece, stand_in
            parts.append(piece)
        self.text = "".join(parts)
        self._stem = stem

    def restore(self, translation: str) -> list[Piece]:
        # A model may put a space inside a pair, where it would undo Markdown's emphasis.
        if not regex.search(rf"<{self._stem}\d+> | </{self._stem}\d+>", self.text):
            translation = regex.sub(rf" ?((?:<{self._stem}\d+> ?)+) ", _space_before, translation)
            translation = regex.sub(rf" ((?: ?</{self._stem}\d+>)+) ?", _space_after, translation)
        parts = regex.split(rf"((?:</?|<br |\{{:?){self._stem}\d+(?:/?>|\}}))", translation)
        return [self._spans.get(part, part) for part in parts if part]


def _space_before(tags: regex.Match[str]) -> str:
    return (" " if tags.start() else "") + tags[1].replace(" ", "")


def _space_after(tags: regex.Match[str]) -> str:
    spaced = tags[0].endswith(" ") or tags.string[tags.end() :][:1].isalnum()
    return tags[1].replace(" ", "") + (" " if spaced else "")


def split(
    text: str, markup: regex.Pattern[str], read: Callable[[regex.Match[str]], Piece] | None = None
) -> Iterator[Piece]:
    """Take `text` apart. Without `read`, each group of `markup` is named after its `Kind`."""
    position = 0
    for match in markup.finditer(text):
        if match.start() > position:
            yield text[position : match.start()]
        yield read(match) if read else Span(Kind[str(match.lastgroup)], match[0])
        position = match.end()
    if position < len(text):
        yield text[position:]


def join(pieces: Iterable[Piece], escape: Callable[[str], str] = str) -> str:
    return "".join(escape(piece) if isinstance(piece, str) else piece.text for piece in pieces)


def tag_kind(tag: str) -> Kind:
    """Whether an HTML-like tag opens, closes, breaks the sentence or stands alone."""
    name = regex.match(r"</?[A-Za-z][\w:-]*", tag)
    if not name:
        return Kind.ORNAMENT
    return next(find_verbatim(name[0] + ("/>" if tag.endswith("/>") else ">")))[2].kind
