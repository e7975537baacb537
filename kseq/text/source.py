"""The sentence that the model reads: no tags, and placeholders in the place of spans."""

from dataclasses import dataclass
from itertools import islice

from kseq.text.markup import Tag
from kseq.text.normalize import PLACEHOLDERS, normalize
from kseq.text.rules import RULES, pattern, respell, size
from kseq.text.spans import Kind, Masked
from kseq.text.vocabulary import MAX_SOURCE_BYTES


@dataclass
class Run:
    """Spans that touch, as in `%s%d`. They travel through the model as one."""

    kinds: str
    text: str
    text_before: str  # in the masked sentence
    text_after: str


@dataclass
class Source:
    text: str
    fits: bool
    hidden: dict[str, Run]  # by placeholder
    numbers: list[str]  # those left in sight
    tags: list[Tag]


def write_source(body: Masked, hidden_numbers: set[str]) -> Source:
    source = Source("", True, {}, [], [])
    text, position, spans = "", 0, iter(body.spans)
    for match in pattern("run").finditer(body.text):
        text += body.text[position : match.start()]
        position = match.end()
        run = list(islice(spans, len(match[0])))
        spelling = "".join(span.text for span in run)
        if not pattern("hidden").search(match[0]):
            source.tags.append(Tag(run[0], size(_clean(text + "x")) - 1))  # x keeps a last space
        elif match[0] == Kind.NUMBER and spelling not in hidden_numbers:
            # A model translates best with the digits in sight: they decide plurals and dates.
            source.numbers.append(spelling)
            text += spelling
        else:
            placeholder = PLACEHOLDERS[len(source.hidden)]
            sides = body.text[: match.start()], body.text[position:]
            source.hidden[placeholder] = Run(match[0], spelling, *sides)
            text += placeholder
    text += body.text[position:]
    source.text, source.fits = _clean(text), len(text) <= MAX_SOURCE_BYTES + 1
    return source


def _clean(text: str) -> str:
    # The model would read no more, and NFC takes quadratic time on a long run of accents.
    return normalize(respell(text[: MAX_SOURCE_BYTES + 1], RULES["source_spellings"]))
