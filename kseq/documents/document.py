"""One file on its way through a model: all that a format's module needs."""

import logging
from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate
from pathlib import Path

import regex

from kseq.core.errors import KseqError, option
from kseq.core.results import Translation
from kseq.corpus.languages import language_code
from kseq.documents.passages import Passage, Piece, StandIns

Translate = Callable[[list[str]], list[Translation]]
Progress = Callable[[float, str], None]
Edit = tuple[int, int, str]  # a start and an end in the text, and what replaces it

_STRETCH = 2**16  # characters between two reports of progress; enough to fill a model's batches


class Document:
    """A file's `text`, with LF line ends and no BOM, and the model that translates it."""

    def __init__(
        self,
        text: str,
        path: Path,
        out: Path,
        translate: Translate,
        languages: Sequence[str] | None,
        progress: Progress,
    ) -> None:
        self.text, self.path, self.out = text, path, out
        self.translated = 0  # passages
        self.target_language = languages[1] if languages else None
        self._translate, self._languages, self._progress = translate, languages, progress
        self._line_ends = [end.start() for end in regex.finditer(r"\n|\Z", text)]

    def translate(self, passages: list[Passage]) -> list[list[Piece] | None]:
        """Each passage's translation, or None if it has no words. Call it once for a file."""
        wanted = {i: StandIns(one.pieces) for i, one in enumerate(passages) if one.has_words}
        texts = list(dict.fromkeys(stand_ins.text for stand_ins in wanted.values()))
        results: dict[str, Translation] = {}
        ends = list(accumulate(map(len, texts)))
        while (start := len(results)) < len(texts):
            stop = bisect_left(ends, ends[start] + _STRETCH)
            results.update(zip(texts[start:stop], self._translate(texts[start:stop]), strict=True))
            self._progress(ends[stop - 1] / ends[-1], f"{stop:,} of {len(texts):,} passages")

        translations: list[list[Piece] | None] = [None] * len(passages)
        for index, stand_ins in wanted.items():
            result, line = results[stand_ins.text], passages[index].line
            pieces = stand_ins.restore(result.text)
            if not any(isinstance(piece, str) and piece.strip() for piece in pieces):
                self.warn(line, "the model gave no text, so this stays untranslated.")
                continue
            if not result.finished:
                self.warn(line, "a length limit cut the translation.")
            translations[index] = pieces
            self.translated += 1
        return translations

    def edited(self, edits: Iterable[Edit]) -> str:
        """The text with these edits. All else stays as it was written."""
        parts, position = [], 0
        for start, end, replacement in sorted(edits):
            parts += [self.text[position:start], replacement]
            position = end
        return "".join(parts) + self.text[position:]

    def line_at(self, offset: int) -> int:
        return bisect_left(self._line_ends, offset) + 1

    def bounds(self, line: int) -> tuple[int, int]:
        """Where a line, counted from 1, starts and ends, without its line end."""
        return self._line_ends[line - 2] + 1 if line > 1 else 0, self._line_ends[line - 1]

    def error(self, line: int, message: str) -> KseqError:
        return KseqError(f"{self.path}, line {line}: {message}")

    def warn(self, line: int, message: str) -> None:
        logging.getLogger("kseq").warning("Warning: %s, line %d: %s", self.path, line, message)

    def check_languages(self, source: str, target: str) -> None:
        """Warn if the file or its name gives a language that is not the model's."""
        if not self._languages:
            return
        claims = (f"{self.path} seems to be in", f"{self.out} seems meant for")
        for claim, name, own in zip(claims, (source, target), self._languages, strict=True):
            code = language_code(name.partition("@")[0])  # sr@latin
            # "in" is an old code for Indonesian, but far more often the name of an input.
            if code not in (None, "in", language_code(own) or own):
                logging.getLogger("kseq").warning(
                    "Warning: %s %s, but the model translates %s to %s. Choose another with %s.",
                    *(claim, name, *self._languages, option("model")),
                )
