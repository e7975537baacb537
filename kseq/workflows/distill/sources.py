"""Reading the text that a teacher is to translate."""

import os
from collections.abc import Iterable
from pathlib import Path

from kseq.core.errors import KseqError
from kseq.core.files import PathLike
from kseq.core.tasks import Task
from kseq.corpus.streams import files_in
from kseq.text.normalize import normalize
from kseq.text.sentences import split_sentences
from kseq.text.translator import as_texts
from kseq.text.vocabulary import MAX_SOURCE_BYTES

_NOT_PLAIN = {".csv", ".docx", ".json", ".jsonl", ".pdf", ".po", ".srt", ".tmx", ".xlsx", ".xml"}
_REMEDY = "Give plain text, with one sentence on each line"


def read_lines(text: PathLike | Iterable[str]) -> list[str]:
    """The lines that are not blank, normalised."""
    if isinstance(text, str | os.PathLike):
        name, raw = os.fspath(text), _lines_of(Path(text).expanduser())
    else:
        name, raw = "The text", as_texts(text)
    lines, with_tabs = [], 0
    for line in raw:
        if normal := normalize(line):
            lines.append(normal)
            with_tabs += "\t" in line.strip()
    if not lines:
        raise KseqError(f"{name} is empty. {_REMEDY}.")
    if with_tabs > max(len(lines) * 0.9, 1):
        raise KseqError(f"{name} has columns. {_REMEDY}: cut -f1 takes the first column.")
    return lines


def fitting_sources(lines: list[str], task: Task) -> tuple[list[str], int]:
    """The lines and sentences that are short enough for a student, and the count of the others."""
    pieces = []
    for line in lines:
        whole = task == "transduce" or _fits(line)
        pieces += [line] if whole else [sentence.strip() for sentence in split_sentences(line)]
    sources = list(filter(_fits, pieces))
    if not sources:
        raise KseqError(f"Every sentence is over the limit of {MAX_SOURCE_BYTES} bytes. {_REMEDY}.")
    return sources, len(pieces) - len(sources)


def _fits(text: str) -> bool:
    return len(text.encode()) <= MAX_SOURCE_BYTES


def _lines_of(path: Path) -> Iterable[str]:
    files = files_in(path)
    if len(files) != 1:
        raise KseqError(f"{path} holds {len(files)} files. Unpack it and name the one to read.")
    if files[0].unpacked_name.suffix in _NOT_PLAIN:
        raise KseqError(f"{files[0]} is not plain text, by its name. {_REMEDY}, as a .txt file.")
    return files[0].lines()
