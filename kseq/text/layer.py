"""Translate real text with a model that knows only short, plain sentences."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import regex

from kseq.core.results import Translation
from kseq.text.case import set_case_aside
from kseq.text.glossary import Glossary
from kseq.text.normalize import PLACEHOLDERS, normalize
from kseq.text.restore import Run, find_runs, restore, tidy, without_copies
from kseq.text.sentences import MARK_RUN, UNSPACED, split_sentences, split_to_fit
from kseq.text.spans import NUMBER, Kind, Masked, mask, peel
from kseq.text.vocabulary import MAX_SOURCE_BYTES

_SHORT_BYTES = 100  # a sentence this short is not cut for its length, so splitting would not help

# U+2139 is both a letter and an emoji.
_PLAIN = regex.compile(r"(?!.*\u2139)\p{L}[\p{L} ,;\"'’-]*+[.!?]?(?<! )")
_LETTER = regex.compile(r"\p{L}")
_LINE = regex.compile(f"[^{Kind.BREAK}]+|{Kind.BREAK}+")
_SURROGATE = regex.compile(r"[\ud800-\udfff]")
_UNSPACED = regex.compile(f"[{UNSPACED}]")


def translate_texts(
    texts: Sequence[str],
    translate_sentences: Callable[[list[str]], list[Translation]],
    glossary: Glossary | None = None,
    recase: bool = False,
) -> list[Translation]:
    """Translate each text, keeping its lines, URLs, numbers, emoji, placeholders and tags.

    `translate_sentences` is the bare model. It is called once with all the sentences, and again
    only with those that it cut or whose numbers it changed. With `recase`, it is given sentence
    case in place of capitals and Title Case.
    """
    documents = [_sentences_of(text, glossary, recase) for text in texts]
    pending = [sentence for document in documents for sentence in document if sentence.source]
    while pending:
        answers = translate_sentences([sentence.source for sentence in pending])
        pending = [
            retry
            for sentence, answer in zip(pending, answers, strict=True)
            for retry in sentence.accept(answer)
        ]
    return [_join(document) for document in documents]


class _Context(NamedTuple):
    verbatim: set[str]  # the spans of the whole text
    recase: bool


class _PlainSentence:
    """The common case, kept cheap: a whole text that is one short sentence with no spans."""

    def __init__(self, text: str, recase: bool) -> None:
        text, self._restore_case = set_case_aside(text) if recase else (text, str)
        self.source = normalize(text)

    def accept(self, answer: Translation) -> list["_Sentence"]:
        if not answer.text.isprintable():
            answer = replace(answer, text=tidy(answer.text, expected=set()))
        if self._restore_case is not str:
            answer = replace(answer, text=self._restore_case(answer.text))
        self._answer = answer
        return []

    def result(self) -> Translation:
        return self._answer


class _Sentence:
    """One sentence on its way through the model. `source` is what to ask next, if anything."""

    def __init__(self, masked: Masked, context: _Context, line_goes_on: bool) -> None:
        self._masked = masked
        self._context = context
        self._line_goes_on = line_goes_on
        self._parts: list[_Sentence] = []
        self.source = ""
        if not _LETTER.search(masked.text):
            self._result = Translation(masked.unmask(), 0.0, True)
            return
        self._before, self._body, self._after = peel(masked)
        self._restore_case: Callable[[str], str] = str
        if context.recase:
            text, self._restore_case = set_case_aside(self._body.text)
            self._body = replace(self._body, text=text)
        self._runs = find_runs(self._body)
        self._write_source()
        if len(self.source.encode()) > MAX_SOURCE_BYTES:
            self._hide(self._runs)  # long numbers, which were counted as masked

    def accept(self, answer: Translation) -> list["_Sentence"]:
        """Take the model's answer to `source`, and give the sentences that must be asked again."""
        size = len(self._masked.text.encode())
        if not answer.finished and size > _SHORT_BYTES:
            pieces = list(split_to_fit(self._masked.text, size * 2 // 3))
            if len(pieces) > 1:
                parts = self._masked.divide(pieces)
                self._parts = _sentences(parts, self._context, self._line_goes_on)
                return [part for part in self._parts if part.source]

        text = tidy(without_copies(answer.text, self._context.verbatim), set(self._marks))
        text = self._restore_case(text)
        if changed := self._changed_numbers(text):
            self._hide(changed)
            return [self]

        text = restore(text, self._marks)
        if self._line_goes_on and _is_unspaced(self._body.text) and not _is_unspaced(text):
            text += "" if self._after[-1:].isspace() else " "
        finished = answer.finished and self._fits
        self._result = Translation(self._before + text + self._after, answer.score, finished)
        return []

    def result(self) -> Translation:
        return _join(self._parts) if self._parts else self._result

    def _hide(self, runs: list[Run]) -> None:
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

    def _changed_numbers(self, text: str) -> list[Run]:
        if not (literal := [run for run in self._runs if not run.hidden]):
            return []
        sent, received = Counter(run.text for run in literal), Counter(NUMBER.findall(text))
        return [run for run in literal if received[run.text] != sent[run.text]]


def _sentences_of(
    text: str, glossary: Glossary | None, recase: bool
) -> Sequence[_PlainSentence | _Sentence]:
    if glossary is None and _PLAIN.fullmatch(text) and len(text.encode()) <= _SHORT_BYTES:
        return (_PlainSentence(text, recase),)
    masked = mask(_SURROGATE.sub("\ufffd", text.replace("\0", "")), glossary)
    pieces = (
        piece
        for line in _LINE.findall(masked.text)
        for sentence in split_sentences(line)
        for piece in split_to_fit(sentence, MAX_SOURCE_BYTES)
    )
    verbatim = {span.text for span in masked.spans if span.kind not in (Kind.NUMBER, Kind.TERM)}
    return _sentences(masked.divide(pieces), _Context(verbatim, recase), line_goes_on=False)


def _sentences(pieces: list[Masked], context: _Context, line_goes_on: bool) -> list[_Sentence]:
    goes_on = [not piece.text.startswith(Kind.BREAK) for piece in pieces[1:]] + [line_goes_on]
    return [_Sentence(piece, context, more) for piece, more in zip(pieces, goes_on, strict=False)]


def _join(sentences: Sequence[_PlainSentence | _Sentence]) -> Translation:
    if len(sentences) == 1:
        return sentences[0].result()
    results = [sentence.result() for sentence in sentences]
    return Translation(
        "".join(result.text for result in results),
        sum((result.score for result in results), 0.0),
        all(result.finished for result in results),
    )


def _is_unspaced(text: str) -> bool:
    """Whether `text` ends in a script that needs no space after it."""
    return bool(_UNSPACED.match(text.rstrip("”’")[-1:]))
