"""Put protected spans back into a translation, whatever the model did to their placeholders."""

from dataclasses import dataclass
from itertools import islice

import regex

from kseq.text.sentences import MARK_RUN, MARKS, UNSPACED
from kseq.text.spans import MARK, Kind, Masked, Span, find_verbatim, nesting

_WORD = regex.compile(r"\w[\w'’]*")
_CONTROL = regex.compile(r"[\p{Cc}\p{Cs}\p{Zl}\p{Zp}]")
_SPACED_MARK = regex.compile(rf"( ?)([{MARKS}])(?=(\w?))")
_FINAL_STOP = regex.compile(r"(?r)[.!?…:。！？ ]*")
_SPACED_LETTER = regex.compile(rf"(?![{UNSPACED}])\w")
_MARKUP = (Kind.ORNAMENT, Kind.OPENING, Kind.CLOSING)


@dataclass
class Run:
    """Spans that touch, as in `<b>%s</b>`. They travel through the model as one."""

    spans: list[Span]
    text_before: str  # in the masked sentence
    text_after: str
    hidden: bool  # behind a placeholder

    @property
    def text(self) -> str:
        return "".join(span.text for span in self.spans)

    def has(self, *kinds: Kind) -> bool:
        return any(span.kind in kinds for span in self.spans)


def find_runs(body: Masked) -> list[Run]:
    runs, remaining = [], iter(body.spans)
    for run in MARK_RUN.finditer(body.text):
        spans = list(islice(remaining, len(run[0])))
        # A model translates best with the digits in sight: they decide plurals, dates and units.
        hidden = run[0] != Kind.NUMBER
        runs.append(Run(spans, body.text[: run.start()], body.text[run.end() :], hidden))
    return runs


def without_copies(text: str, verbatim: set[str]) -> str:
    """The model saw no URL or emoji, so one that it writes would come out twice."""
    for start, end, span in reversed(list(find_verbatim(text)) if verbatim else []):
        if span.text in verbatim and not MARK.match(span.text):
            text = text[:start] + text[end:]
    return text


def tidy(text: str, expected: set[str]) -> str:
    """Drop control characters, and every placeholder but the first of each `expected` one."""
    unseen = set(expected)

    def keep_first(match: regex.Match[str]) -> str:
        space, mark, next_letter = match.groups()
        if mark not in unseen:
            return space if next_letter else ""
        unseen.remove(mark)
        return space + mark

    text = _SPACED_MARK.sub(keep_first, _CONTROL.sub(" ", text))
    return " ".join(filter(None, text.split(" ")))


def restore(text: str, marks: dict[str, Run]) -> str:
    """Swap the placeholders in tidy `text` for their spans, with room made for any it lacks."""
    if not marks:
        return text
    for mark, run in marks.items():
        if mark not in text:
            text = _insert(text, mark, run, others=list(marks))
    runs = iter(_in_valid_order([marks[mark] for mark in MARK.findall(text)], list(marks.values())))

    def swap(mark: regex.Match[str]) -> str:
        run = next(runs)
        if run.has(*_MARKUP):
            return run.text
        # Against a letter or another span, a URL or a number would become a different one.
        before, after = text[: mark.start()][-1:], text[mark.end() :][:1]
        left = _SPACED_LETTER.match(before) and not _SPACED_LETTER.match(run.text_before[-1:])
        right = _SPACED_LETTER.match(after) and not _SPACED_LETTER.match(run.text_after)
        if after in marks:
            right = not marks[after].has(*_MARKUP)
        return (" " if left else "") + run.text + (" " if right else "")

    return MARK.sub(swap, text)


def _insert(text: str, mark: str, run: Run, others: list[str]) -> str:
    """Put `mark` between words, as far into `text` as it was into the source."""
    stop = _FINAL_STOP.match(text)
    assert stop  # it matches the empty string
    words = text[: stop.start()].split()
    gaps = [0] + [index for index, word in enumerate(words, start=1) if word not in others]
    passed, remaining = (len(_WORD.findall(side)) for side in (run.text_before, run.text_after))
    index = gaps[round((len(gaps) - 1) * passed / max(1, passed + remaining))]
    # Spans that land in one gap keep their order.
    while index < len(words) and words[index] in others[: others.index(mark)]:
        index += 1
    if run.has(Kind.CLOSING) and not run.has(Kind.OPENING) and index > 0:
        words[index - 1] += mark
    elif run.has(Kind.OPENING) and not run.has(Kind.CLOSING) and index < len(words):
        words[index] = mark + words[index]
    else:
        words.insert(index, mark)
    return " ".join(words) + stop[0]


def _in_valid_order(runs: list[Run], original: list[Run]) -> list[Run]:
    """Undo a reordering that would unbalance tags or swap the arguments of a format string."""

    def structure(order: list[Run]) -> tuple[object, ...]:
        spans = [span for run in order for span in run.spans]
        return nesting(spans), [span for span in spans if span.kind is Kind.POSITIONAL]

    if structure(runs) == structure(original):
        return runs
    ordered = (Kind.OPENING, Kind.CLOSING, Kind.POSITIONAL)
    in_source_order = (run for run in original if run.has(*ordered))
    return [next(in_source_order) if run.has(*ordered) else run for run in runs]
