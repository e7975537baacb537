"""Find the parts of a text that a model must not change, and set them aside."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import partial
from itertools import islice

import regex

from kseq.text.glossary import Glossary
from kseq.text.rules import RULES, foreign_pattern, pattern, span_pattern

_DEEPEST_SEARCH = 16  # open tags that a closing one looks through, which keeps the time linear


class Kind(StrEnum):
    """What a span is. The value stands for it in masked text, and the rules know it."""

    WORD = "\ue010"  # takes part in the grammar: a URL, {name}
    POSITIONAL = "\ue011"  # %s and {} are filled by position, so their order matters
    NUMBER = "\ue012"
    TERM = "\ue013"
    FOREIGN = "\ue014"  # words in a script that the model never saw
    ORNAMENT = "\ue015"  # takes no part in the grammar: emoji, <img>
    OPENING = "\ue016"
    CLOSING = "\ue017"
    ACCELERATOR = "\ue018"  # the mark in _File and &File
    BREAK = "\ue019"  # no sentence crosses it: a newline, <p>


@dataclass(frozen=True, eq=False)  # two equal tags are still two spans
class Span:
    kind: Kind
    text: str


_Found = Iterator[tuple[int, int, Span]]


@dataclass(frozen=True)
class Masked:
    """A text in which each span is one character, its `Kind`, and those spans in order."""

    text: str
    spans: list[Span]

    def divide(self, pieces: Iterable[str]) -> list["Masked"]:
        """Share out the spans among `pieces`, which join into the text."""
        spans, marks = iter(self.spans), pattern("mark").findall
        return [Masked(piece, list(islice(spans, len(marks(piece))))) for piece in pieces]

    def unmask(self) -> str:
        spans = iter(self.spans)
        return pattern("mark").sub(lambda _: next(spans).text, self.text)


def mask(text: str, glossary: Glossary | None = None, scripts: tuple[str, ...] = ()) -> Masked:
    """Set aside the spans of `text`. A glossary term's span holds its translation."""

    def find_terms(gap: str) -> _Found:
        for start, end, translation in glossary.find(gap) if glossary else ():
            yield start, end, Span(Kind.TERM, translation)

    # A URL may contain a term, and a term a number.
    finders: list[Callable[[str], _Found]] = [find_verbatim, find_terms]
    if scripts:
        finders.append(partial(_find, Kind.FOREIGN, foreign_pattern(scripts)))
    finders.append(partial(_find, Kind.NUMBER, pattern("number")))
    parts = _with_lone_tags_as_ornaments(list(_take_apart(text, finders)))
    return Masked(
        "".join(part if isinstance(part, str) else part.kind for part in parts),
        [part for part in parts if isinstance(part, Span)],
    )


def peel(sentence: Masked) -> tuple[str, Masked, str]:
    """Take off the edges what the grammar does not need: space, bullets, emoji, quotes, tags."""
    text = sentence.text
    head, tail = pattern("head").search(text), pattern("tail").search(text)
    first, last = head.end() if head else 0, tail.start() if tail else len(text)
    if quoted := pattern("quoted").search(text[first:last]):
        first, last = first + len(quoted[1]), last - len(quoted[2])
    start, end, opened = first, last, []
    for mark in pattern("mark").finditer(text):
        if mark[0] == Kind.OPENING:
            opened.append(mark.start())
        elif mark[0] == Kind.CLOSING and opened:
            opening = opened.pop()
            # A tag whose partner is among the words has to move with it.
            if first <= opening < last or first <= mark.start() < last:
                start, end = min(start, opening), max(end, mark.end())
    before, body, after = sentence.divide([text[:start], text[start:end], text[end:]])
    return before.unmask(), body, after.unmask()


def find_verbatim(text: str) -> _Found:
    """Yield the start, end and span of everything but numbers, terms and foreign words."""
    for match in span_pattern().finditer(text):
        kind = Kind[RULES["spans"][(match.lastindex or 1) - 1]["kind"]]
        yield match.start(), match.end(), Span(kind, match[0])


def _find(kind: Kind, spelling: regex.Pattern[str], text: str) -> _Found:
    for match in spelling.finditer(text):
        yield match.start(), match.end(), Span(kind, match[0])


def _take_apart(text: str, finders: list[Callable[[str], _Found]]) -> Iterator[str | Span]:
    """Each finder searches the gaps that those before it left."""
    if not (text and finders):
        yield text
        return
    position = 0
    for start, end, span in finders[0](text):
        yield from _take_apart(text[position:start], finders[1:])
        yield span
        position = end
    yield from _take_apart(text[position:], finders[1:])


def _with_lone_tags_as_ornaments(parts: list[str | Span]) -> list[str | Span]:
    """The tags that remain are properly nested, so they pair up without their names."""
    result = list(parts)
    opened: list[tuple[int, str]] = []
    for index, part in enumerate(parts):
        if isinstance(part, str) or part.kind not in (Kind.OPENING, Kind.CLOSING):
            continue
        result[index] = Span(Kind.ORNAMENT, part.text)
        match = pattern("pair_name").search(part.text)
        name = match[0].lower() if match else ""
        if part.kind is Kind.OPENING:
            opened.append((index, name))
            continue
        for depth in reversed(range(len(opened))[-_DEEPEST_SEARCH:]):
            partner, its_name = opened[depth]
            if its_name == name:
                result[partner], result[index] = parts[partner], part
                del opened[depth:]
                break
    return result
