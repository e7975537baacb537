"""Translate real text with a model that knows only short, plain sentences.

The Java and JavaScript layers follow this one, and tests/text/conformance.json holds all three
to the same answers.
"""

from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import regex

from kseq.core.results import Translation
from kseq.text.alignment import Attention, align, units_of
from kseq.text.case import set_case_aside
from kseq.text.confidence import confidence, with_confidence
from kseq.text.glossary import Glossary
from kseq.text.markup import pairs_of, place
from kseq.text.normalize import normalize
from kseq.text.profile import Profile
from kseq.text.restore import numbers_to_hide, tidy, with_all_placeholders, without_new_numbers
from kseq.text.rules import RULES, pattern, respell, size
from kseq.text.sentences import split_sentences, split_to_fit
from kseq.text.source import Source, write_source
from kseq.text.spans import Kind, Masked, mask, peel
from kseq.text.vocabulary import MAX_SOURCE_BYTES

_SHORT_BYTES = 100  # a sentence this short is not cut for its length, so splitting would not help
_SURROGATE = regex.compile(r"[\ud800-\udfff]")

Attend = Callable[[str, str], Attention | None]
# Work on one sentence. It yields what to ask the model and is sent the answer, so that the
# questions of many sentences can go in one batch.
_Job = Generator[str, Translation, Translation]


def translate_texts(
    texts: Sequence[str],
    translate_sentences: Callable[[list[str]], list[Translation]],
    glossary: Glossary | None = None,
    *,
    profile: Profile | None = None,
    attend: Attend = lambda source, target: None,
) -> list[Translation]:
    """Translate each text, keeping its lines, URLs, numbers, emoji, placeholders and tags.

    `translate_sentences` is the bare model. It is called once with all the sentences, and again
    only with those that it cut or whose numbers it changed. `attend` gives its attention for a
    sentence and a translation, and is called only where there are tags to place.
    """
    layer = _Layer(profile or Profile(), glossary, attend)
    documents = [layer.jobs(text) for text in texts]
    results = iter(_run([job for jobs in documents for job in jobs], translate_sentences))
    return [_join([next(results) for _ in jobs]) for jobs in documents]


@dataclass
class _Layer:
    profile: Profile
    glossary: Glossary | None
    attend: Attend

    def jobs(self, text: str) -> list[_Job]:
        if self._is_plain(text):
            return [self._plain(text)]
        text = _SURROGATE.sub("\ufffd", text)
        if self.profile.task == "transduce":
            return [self._line(line) for line in pattern("line").findall(text.replace("\0", ""))]
        masked = mask(respell(text, RULES["spellings"]), self.glossary, self.profile.scripts)
        pieces = masked.divide(
            piece
            for line in pattern("masked_line").findall(masked.text)
            for sentence in split_sentences(line)
            for piece in split_to_fit(sentence, MAX_SOURCE_BYTES)
        )
        verbatim = {
            span.text
            for span in masked.spans
            if span.kind not in (Kind.NUMBER, Kind.TERM) and not pattern("mark").match(span.text)
        }
        return self._sentences(pieces, verbatim, line_goes_on=False)

    def _sentences(
        self, pieces: list[Masked], verbatim: set[str], line_goes_on: bool
    ) -> list[_Job]:
        goes_on = [not piece.text.startswith(Kind.BREAK) for piece in pieces[1:]] + [line_goes_on]
        return [
            self._sentence(piece, verbatim, more)
            for piece, more in zip(pieces, goes_on, strict=False)
        ]

    def _line(self, line: str) -> _Job:
        if not (source := normalize(line)):
            return Translation(line, 0.0, True)
        return with_confidence(source, (yield source), self.profile.calibration)

    def _sentence(self, masked: Masked, verbatim: set[str], line_goes_on: bool) -> _Job:
        foreign = sum(_words(span.text) for span in masked.spans if span.kind is Kind.FOREIGN)
        if foreign > _words(masked.text):
            return Translation(masked.unmask(), 0.0, True, confidence=0.0)
        if not _words(masked.text):
            return Translation(masked.unmask(), 0.0, True)
        before, body, after = peel(masked)
        if not _words(body.text):  # the only letter was a bullet
            return Translation(masked.unmask(), 0.0, True)
        plain, restore_case = set_case_aside(body.text) if self.profile.recase else (body.text, str)
        body = replace(body, text=plain)

        hidden: set[str] = set()
        source = write_source(body, hidden)
        if size(source.text) > MAX_SOURCE_BYTES:  # long numbers were counted as masked
            hidden.update(source.numbers)
            source = write_source(body, hidden)
        while True:
            answer = yield source.text
            if not answer.finished and size(masked.text) > _SHORT_BYTES:
                pieces = masked.divide(split_to_fit(masked.text, size(masked.text) * 2 // 3))
                if len(pieces) > 1:
                    results = []
                    for job in self._sentences(pieces, verbatim, line_goes_on):
                        results.append((yield from job))
                    return _join(results)
            text = tidy(answer.text, verbatim, source)
            if not (changed := numbers_to_hide(text, source, self.profile.language)):
                break
            hidden |= changed
            source = write_source(body, hidden)

        text = without_new_numbers(text, source, self.profile.language)
        text = self._write(with_all_placeholders(text, source.hidden), source, restore_case)
        unspaced, spaced = pattern("unspaced_end").search, pattern("space_end").search
        if line_goes_on and unspaced(body.text) and not unspaced(text) and not spaced(after):
            after += " "
        answer = replace(answer, finished=answer.finished and source.fits)
        sure = confidence(source.text, answer, self.profile.calibration)
        return replace(answer, text=before + text + after, confidence=sure)

    def _write(self, text: str, source: Source, restore_case: Callable[[str], str]) -> str:
        """Give a mended answer its case, its spans and its tags."""
        with_spans = partial(pattern("placeholder").sub, lambda mark: source.hidden[mark[0]].text)
        if restore_case is str and not source.tags:
            return with_spans(text.rstrip(" "))
        units = units_of(text)
        if not units:
            return "".join(tag.span.text for tag in source.tags)
        before = after = [""] * len(units)
        if source.tags:
            source_units = units_of(source.text)
            links = align(source_units, units, self.attend(source.text, text))
            before, after = place(pairs_of(source.tags), source_units, units, links)
        parts = []
        for unit, opening, closing in zip(units, before, after, strict=True):
            parts += [unit.gap, opening, with_spans(restore_case(unit.text)), closing]
        return "".join(parts)

    def _is_plain(self, text: str) -> bool:
        """Whether no rule would touch it. Such a sentence skips the rules, only to save time."""
        profile = self.profile
        return (
            self.glossary is None
            and profile.task == "translate"
            and ("Latin" in profile.scripts or not profile.scripts)
            and bool(pattern("plain").match(text))
            and size(text) <= _SHORT_BYTES
            and not (profile.recase and set_case_aside(text)[1] is not str)
        )

    def _plain(self, source: str) -> _Job:
        answer = yield source
        text = answer.text
        if not pattern("plain_answer").match(text):
            bare = Source(source, True, {}, [], [])
            text = without_new_numbers(tidy(text, set(), bare), bare, self.profile.language)
        sure = confidence(source, answer, self.profile.calibration)
        return Translation(text, answer.score, answer.finished, confidence=sure)


def _run(
    jobs: list[_Job], translate_sentences: Callable[[list[str]], list[Translation]]
) -> list[Translation]:
    results: dict[int, Translation] = {}
    answers: dict[int, Translation | None] = dict.fromkeys(range(len(jobs)))
    while answers:
        questions = {}
        for index, answer in answers.items():
            try:
                questions[index] = next(jobs[index]) if answer is None else jobs[index].send(answer)
            except StopIteration as done:
                results[index] = done.value
        found = translate_sentences(list(questions.values())) if questions else []
        answers = dict(zip(questions, found, strict=True))
    return [results[index] for index in range(len(jobs))]


def _join(results: list[Translation]) -> Translation:
    if len(results) == 1:
        return results[0]
    return Translation(
        "".join(result.text for result in results),
        sum((result.score for result in results), 0.0),
        all(result.finished for result in results),
        confidence=min((result.confidence for result in results), default=1.0),
    )


def _words(text: str) -> int:
    return len(pattern("word").findall(text))
