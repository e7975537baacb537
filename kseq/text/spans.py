"""Find the parts of a text that a model must not change, and set them aside."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from itertools import islice

import regex

from kseq.text.glossary import Glossary
from kseq.text.normalize import PLACEHOLDERS
from kseq.text.sentences import MARKS


class Kind(StrEnum):
    """What a span is. The value stands for it in masked text."""

    WORD = PLACEHOLDERS[0]  # takes part in the grammar: a URL, {name}
    POSITIONAL = PLACEHOLDERS[1]  # %s and {} are filled by position, so their order matters
    NUMBER = PLACEHOLDERS[2]
    TERM = PLACEHOLDERS[3]
    ORNAMENT = PLACEHOLDERS[4]  # takes no part in the grammar: emoji, <img>
    OPENING = PLACEHOLDERS[5]
    CLOSING = PLACEHOLDERS[6]
    BREAK = PLACEHOLDERS[7]  # no sentence crosses it: a newline, <p>


@dataclass(frozen=True, eq=False)  # two equal tags are still two spans
class Span:
    kind: Kind
    text: str


# Every repeat either stops at the character that starts its pattern or may not start inside a
# run, which keeps the time linear on any input.
_ATTRIBUTES = r"""(?:[ /](?:"[^"<\n]*+"|[^<>\n])*+)?"""
_BLOCK_TAGS = "blockquote|body|br|d[dlt]|div|h[1-6r]|html|li|[ou]l|p|t[dhr]|table|tbody|thead|title"
_ALPHANUMERIC = r"\p{LC}\p{M}\d_"
_URL_PART = r"""[^\s<>"()\u3001-\u303f\uff01-\uff1f]"""
_URL_REST = rf"(?:{_URL_PART}|\({_URL_PART}*+\))+(?<![.,;:!?'…»”’\]])"
_DOMAINS = "app|ch|co|com|de|dev|edu|es|eu|fr|gov|info|io|it|jp|net|org|uk"
_EXTENSIONS = "csv|docx?|exe|html?|jpe?g|js|json|md|mp[34]|pdf|png|pptx?|py|tsv|txt|xlsx?|xml|zip"
_CONVERSION = r"[-+#0]?(?:\d{1,3}|\*)?(?:\.(?:\d{1,3}|\*))?(?:hh|ll|[hlz])?[sdifuxXoeEgGcpr@]"
_IN_BRACES = r"[^{}\n]"
_PATTERNS = {
    Kind.BREAK: [r"[\n\r\v\f\x85\u2028\u2029]++", rf"</?(?i:{_BLOCK_TAGS}){_ATTRIBUTES}>"],
    Kind.ORNAMENT: [
        r"(?:[#*0-9]\ufe0f?\u20e3|[\p{Extended_Pictographic}\p{Regional_Indicator}\p{Emoji_Modifier}]"
        r"[\ufe0e\ufe0f\u200d\U000e0020-\U000e007f]*+)++",
        rf"<(?i:img|input|wbr){_ATTRIBUTES}>|<\w[\w:-]*+{_ATTRIBUTES}(?<=/)>|<[!?][^<>\n]*+>",
        r"\x1b\[[\d;]*+m",  # terminal colours
    ],
    Kind.OPENING: [rf"<\w[\w:-]*+{_ATTRIBUTES}>"],
    Kind.CLOSING: [r"</\w[\w:-]*+ *+>"],
    Kind.POSITIONAL: [
        rf"(?!(?<=\d)%\p{{L}}{{2}}|%[A-Z_]{{2,}}+%)%{_CONVERSION}",  # but not "50%di" or %DIR%
        rf"\{{(?:[:!]{_IN_BRACES}*+)?\}}",
    ],
    Kind.WORD: [
        rf"(?<![A-Za-z])(?i:[a-z]{{2,12}}\d?://|www\.|mailto:){_URL_REST}",
        rf"(?<![{_ALPHANUMERIC}.+-])[{_ALPHANUMERIC}.+-]++"
        rf"(?:@[{_ALPHANUMERIC}-]++(?:\.[{_ALPHANUMERIC}-]++)++)",
        rf"(?<![{_ALPHANUMERIC}.-])(?:[{_ALPHANUMERIC}-]++\.){{1,6}}(?:{_DOMAINS})"
        rf"(?![{_ALPHANUMERIC}])(?::\d++)?(?:/(?:{_URL_REST})?)?",
        r"(?<![A-Za-z])[A-Za-z]:\\[^\s<>\"]*(?<![.,;:!?)])",
        rf"(?<![{_ALPHANUMERIC}./~-])(?:[{_ALPHANUMERIC}/~-]*+\.){{1,6}}(?:{_EXTENSIONS})"
        rf"(?![{_ALPHANUMERIC}])",
        rf"%(?:\(\w++\)|\d++\$){_CONVERSION}|%[A-Z_]++%|%%|%\d++",
        rf"[$%#]?\{{(?:{_IN_BRACES}|\{{(?:{_IN_BRACES}|\{{{_IN_BRACES}*+\}})*+\}})*+\}}",
        rf"\$[A-Za-z_][A-Za-z_\d]*+|(?<!\w)[@#]\p{{LC}}[{_ALPHANUMERIC}]*+",
        r"&(?:[A-Za-z][A-Za-z\d]*+|#\d++|#[xX][\dA-Fa-f]++);",
        r"`[^`\n]++`",
        rf"[{MARKS}]++",
    ],
}
NUMBER = regex.compile(
    r"(?:(?<!\p{LC})[A-Za-z]++\d[A-Za-z\d]*+|(?:(?<![\w)])[-+−])?\p{N}++)(?:[-.,:/]\d++)*+"
)
MARK = regex.compile(f"[{MARKS}]")
_TAG_NAME = regex.compile(r"[\w:-]+")
_EDGE = rf"[\s\x1c-\x1f\ufeff{Kind.ORNAMENT}{Kind.OPENING}{Kind.CLOSING}{Kind.BREAK}]"
_HEAD = regex.compile(rf"(?:{_EDGE}++|[-–—*•#>]++\s)*+")
_TAIL = regex.compile(rf"(?r){_EDGE}*")

_Found = Iterator[tuple[int, int, Span]]


@dataclass(frozen=True)
class Masked:
    """A text in which each span is one character, its `Kind`, and those spans in order."""

    text: str
    spans: list[Span]

    def divide(self, pieces: Iterable[str]) -> list["Masked"]:
        """Share out the spans among `pieces`, which join into the text."""
        spans = iter(self.spans)
        return [Masked(piece, list(islice(spans, len(MARK.findall(piece))))) for piece in pieces]

    def unmask(self) -> str:
        spans = iter(self.spans)
        return MARK.sub(lambda _: next(spans).text, self.text) if self.spans else self.text


def mask(text: str, glossary: Glossary | None = None) -> Masked:
    """Set aside the spans of `text`. A glossary term's span holds its translation."""

    def find_terms(gap: str) -> _Found:
        for start, end, translation in glossary.find(gap) if glossary else ():
            yield start, end, Span(Kind.TERM, translation)

    # A URL may contain a term, and a term a number.
    parts = list(_take_apart(text, [find_verbatim, find_terms, _find_numbers]))
    return Masked(
        "".join(part if isinstance(part, str) else part.kind for part in parts),
        [part for part in parts if isinstance(part, Span)],
    )


def peel(sentence: Masked) -> tuple[str, Masked, str]:
    """Take off the edges what the grammar does not need: space, bullets, emoji, wrapping tags."""
    text, spans = sentence.text, sentence.spans
    head, tail = _HEAD.match(text), _TAIL.match(text)
    assert head and tail  # both match the empty string
    start, end = head.end(), tail.start()
    if spans:
        # A tag whose partner is among the words has to move with it.
        positions = dict(zip(spans, (mark.start() for mark in MARK.finditer(text)), strict=True))
        for tag, partner in nesting(spans)[0].items():
            if head.end() <= positions[partner] < tail.start():
                start, end = min(start, positions[tag]), max(end, positions[tag] + 1)
    before, body, after = sentence.divide([text[:start], text[start:end], text[end:]])
    return before.unmask(), body, after.unmask()


def find_verbatim(text: str) -> _Found:
    """Yield the start, end and span of everything but numbers and terms."""
    for match in _verbatim_pattern().finditer(text):
        yield match.start(), match.end(), Span(Kind[str(match.lastgroup)], match[0])


def nesting(spans: Iterable[Span]) -> tuple[dict[Span, Span], list[Span]]:
    """Give each paired tag's partner, and in order the tags that have none."""
    partners: dict[Span, Span] = {}
    unpaired: list[Span] = []
    for span in spans:
        if span.kind is Kind.CLOSING and unpaired and _opens(unpaired[-1], span):
            opening = unpaired.pop()
            partners |= {opening: span, span: opening}
        elif span.kind in (Kind.OPENING, Kind.CLOSING):
            unpaired.append(span)
    return partners, unpaired


def _opens(opening: Span, closing: Span) -> bool:
    name = _TAG_NAME.match(opening.text, 1) if opening.kind is Kind.OPENING else None
    return name is not None and name[0].lower() == closing.text.strip("</ >").lower()


@cache  # compiled on first use, so that a plain sentence does not wait for it
def _verbatim_pattern() -> regex.Pattern[str]:
    groups = (f"(?P<{kind.name}>{'|'.join(patterns)})" for kind, patterns in _PATTERNS.items())
    # Most of prose is spaces and the insides of words, where no span starts.
    return regex.compile(f"(?! |(?<=[A-Za-z])[A-Za-z])(?:{'|'.join(groups)})")


def _find_numbers(text: str) -> _Found:
    for match in NUMBER.finditer(text):
        yield match.start(), match.end(), Span(Kind.NUMBER, match[0])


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
