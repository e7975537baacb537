"""Translate real text with a model that knows only short, plain sentences."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import islice

import regex

from kseq.text.glossary import Glossary
from kseq.text.normalize import PLACEHOLDERS, normalize
from kseq.text.sentences import MARK_RUN, MARKS, UNSPACED, split_sentences, split_to_fit
from kseq.text.spans import MARK, NUMBER, Kind, Masked, Span, find_verbatim, mask, nesting, peel
from kseq.text.translation import Translation
from kseq.text.vocabulary import MAX_SOURCE_BYTES

_SHORT_BYTES = 100  # a sentence this short is not cut for its length, so splitting would not help

# U+2139 is both a letter and an emoji.
_PLAIN = regex.compile(r"(?!.*\u2139)\p{L}[\p{L} ,;\"'’-]*+[.!?]?(?<! )")
_LETTER = regex.compile(r"\p{L}")
_WORD = regex.compile(r"\w[\w'’]*")
_LINE = regex.compile(f"[^{Kind.BREAK}]+|{Kind.BREAK}+")
_SURROGATE = regex.compile(r"[\ud800-\udfff]")
_CONTROL = regex.compile(r"[\p{Cc}\p{Cs}\p{Zl}\p{Zp}]")
_SPACED_MARK = regex.compile(rf"( ?)([{MARKS}])(?=(\w?))")
_FINAL_STOP = regex.compile(r"(?r)[.!?…:。！？ ]*")
_UNSPACED = regex.compile(f"[{UNSPACED}]")
_SPACED_LETTER = regex.compile(rf"(?![{UNSPACED}])\w")
_MARKUP = (Kind.ORNAMENT, Kind.OPENING, Kind.CLOSING)


def translate_texts(
    texts: Sequence[str],
    translate_sentences: Callable[[list[str]], list[Translation]],
    glossary: Glossary | None = None,
) -> list[Translation]:
    """Translate each text, keeping its lines, URLs, numbers, emoji, placeholders and tags.

    `translate_sentences` is the bare model. It is called once with all the sentences, and again
    only with those that it cut or whose numbers it changed.
    """
    documents = [_sentences_of(text, glossary) for text in texts]
    pending = [sentence for document in documents for sentence in document if sentence.source]
    while pending:
        answers = translate_sentences([sentence.source for sentence in pending])
        pending = [
            retry
            for sentence, answer in zip(pending, answers, strict=True)
            for retry in sentence.accept(answer)
        ]
    return [_join(document) for document in documents]


class _PlainSentence:
    """The common case, kept cheap: a whole text that is one short sentence with no spans."""

    def __init__(self, text: str) -> None:
        self.source = normalize(text)

    def accept(self, answer: Translation) -> list["_Sentence"]:
        if not answer.text.isprintable():
            answer = replace(answer, text=_tidy(answer.text, expected=set()))
        self._answer = answer
        return []

    def result(self) -> Translation:
        return self._answer


@dataclass
class _Run:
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


class _Sentence:
    """One sentence on its way through the model. `source` is what to ask next, if anything."""

    def __init__(self, masked: Masked, verbatim: set[str], line_goes_on: bool) -> None:
        self._masked = masked
        self._verbatim = verbatim  # of the whole text
        self._line_goes_on = line_goes_on
        self._parts: list[_Sentence] = []
        self.source = ""
        if not _LETTER.search(masked.text):
            self._result = Translation(masked.unmask(), 0.0, True)
            return
        self._before, self._body, self._after = peel(masked)
        self._runs = _runs(self._body)
        self._write_source()
        if (
            len(self.source.encode()) > MAX_SOURCE_BYTES
        ):  # long numbers, which were counted as masked
            self._hide(self._runs)

    def accept(self, answer: Translation) -> list["_Sentence"]:
        """Take the model's answer to `source`, and give the sentences that must be asked again."""
        size = len(self._masked.text.encode())
        if not answer.finished and size > _SHORT_BYTES:
            pieces = list(split_to_fit(self._masked.text, size * 2 // 3))
            if len(pieces) > 1:
                parts = self._masked.divide(pieces)
                self._parts = _sentences(parts, self._verbatim, self._line_goes_on)
                return [part for part in self._parts if part.source]

        text = _tidy(_without_copies(answer.text, self._verbatim), set(self._marks))
        if changed := self._changed_numbers(text):
            self._hide(changed)
            return [self]

        text = _restore(text, self._marks)
        if self._line_goes_on and _is_unspaced(self._body.text) and not _is_unspaced(text):
            text += "" if self._after[-1:].isspace() else " "
        finished = answer.finished and self._fits
        self._result = Translation(self._before + text + self._after, answer.score, finished)
        return []

    def result(self) -> Translation:
        return _join(self._parts) if self._parts else self._result

    def _hide(self, runs: list[_Run]) -> None:
        for run in runs:
            run.hidden = True
        self._write_source()

    def _write_source(self) -> None:
        self._marks = dict(zip(PLACEHOLDERS, (r for r in self._runs if r.hidden), strict=False))
        marks = iter(self._marks)
        sent = (next(marks) if run.hidden else run.text for run in self._runs)
        source = MARK_RUN.sub(lambda _: next(sent), self._body.text)
        # The model would read no more, and NFC takes quadratic time on a long run of accents.
        self.source = normalize(source[: MAX_SOURCE_BYTES + 1])
        self._fits = len(source) <= MAX_SOURCE_BYTES + 1

    def _changed_numbers(self, text: str) -> list[_Run]:
        if not (literal := [run for run in self._runs if not run.hidden]):
            return []
        sent, received = Counter(run.text for run in literal), Counter(NUMBER.findall(text))
        return [run for run in literal if received[run.text] != sent[run.text]]


def _sentences_of(text: str, glossary: Glossary | None) -> Sequence[_PlainSentence | _Sentence]:
    if glossary is None and _PLAIN.fullmatch(text) and len(text.encode()) <= _SHORT_BYTES:
        return (_PlainSentence(text),)
    masked = mask(_SURROGATE.sub("\ufffd", text.replace("\0", "")), glossary)
    pieces = (
        piece
        for line in _LINE.findall(masked.text)
        for sentence in split_sentences(line)
        for piece in split_to_fit(sentence, MAX_SOURCE_BYTES)
    )
    verbatim = {span.text for span in masked.spans if span.kind not in (Kind.NUMBER, Kind.TERM)}
    return _sentences(masked.divide(pieces), verbatim, line_goes_on=False)


def _sentences(pieces: list[Masked], verbatim: set[str], line_goes_on: bool) -> list[_Sentence]:
    goes_on = [not piece.text.startswith(Kind.BREAK) for piece in pieces[1:]] + [line_goes_on]
    return [_Sentence(piece, verbatim, more) for piece, more in zip(pieces, goes_on, strict=False)]


def _join(sentences: Sequence[_PlainSentence | _Sentence]) -> Translation:
    if len(sentences) == 1:
        return sentences[0].result()
    results = [sentence.result() for sentence in sentences]
    return Translation(
        "".join(result.text for result in results),
        sum((result.score for result in results), 0.0),
        all(result.finished for result in results),
    )


def _runs(body: Masked) -> list[_Run]:
    runs, remaining = [], iter(body.spans)
    for run in MARK_RUN.finditer(body.text):
        spans = list(islice(remaining, len(run[0])))
        # A model translates best with the digits in sight: they decide plurals, dates and units.
        hidden = run[0] != Kind.NUMBER
        runs.append(_Run(spans, body.text[: run.start()], body.text[run.end() :], hidden))
    return runs


def _without_copies(text: str, verbatim: set[str]) -> str:
    """The model saw no URL or emoji, so one that it writes would come out twice."""
    for start, end, span in reversed(list(find_verbatim(text)) if verbatim else []):
        if span.text in verbatim and not MARK.match(span.text):
            text = text[:start] + text[end:]
    return text


def _tidy(text: str, expected: set[str]) -> str:
    """Drop control characters, and every placeholder but the first of each `expected` one."""
    unseen = set(expected)

    def keep_first(match: regex.Match[str]) -> str:
        space, mark, next_letter = match.groups()
        if mark not in unseen:
            return space if next_letter else ""
        unseen.remove(mark)
        return space + mark

    text = _SPACED_MARK.sub(keep_first, _CONTROL.sub(" ", text))
    if unseen:  # a model that cannot copy placeholders writes stray bytes in their place
        text = text.replace("\ufffd", "")
    return " ".join(filter(None, text.split(" ")))


def _restore(text: str, marks: dict[str, _Run]) -> str:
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


def _insert(text: str, mark: str, run: _Run, others: list[str]) -> str:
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


def _in_valid_order(runs: list[_Run], original: list[_Run]) -> list[_Run]:
    """Undo a reordering that would unbalance tags or swap the arguments of a format string."""

    def structure(order: list[_Run]) -> tuple[object, ...]:
        spans = [span for run in order for span in run.spans]
        return nesting(spans), [span for span in spans if span.kind is Kind.POSITIONAL]

    if structure(runs) == structure(original):
        return runs
    ordered = (Kind.OPENING, Kind.CLOSING, Kind.POSITIONAL)
    in_source_order = (run for run in original if run.has(*ordered))
    return [next(in_source_order) if run.has(*ordered) else run for run in runs]


def _is_unspaced(text: str) -> bool:
    """Whether `text` ends in a script that needs no space after it."""
    return bool(_UNSPACED.match(text.rstrip("”’")[-1:]))
