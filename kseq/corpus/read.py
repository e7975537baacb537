"""`read_corpus`: pick the reader, then normalise and clean what it gives."""

import logging
import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import get_args

from kseq.core.errors import KseqError, option
from kseq.core.files import PathLike
from kseq.core.tasks import Task
from kseq.corpus import tatoeba
from kseq.corpus.aligned import file_language, read_aligned
from kseq.corpus.clean import flaw
from kseq.corpus.columns import parse_request
from kseq.corpus.folders import expand
from kseq.corpus.json_files import read_json, read_json_lines
from kseq.corpus.pairs import Corpus, pack
from kseq.corpus.po import read_po
from kseq.corpus.records import Record, read_records
from kseq.corpus.report import Pair, Report
from kseq.corpus.streams import File, files_in
from kseq.corpus.table import read_table
from kseq.corpus.tmx import read_tmx
from kseq.text.normalize import normalize

# Any other name is a table: CSV for .csv, otherwise TSV.
_READERS = {
    ".json": read_json,
    ".jsonl": read_json_lines,
    ".ndjson": read_json_lines,
    ".po": read_po,
    ".tmx": read_tmx,
}
_UNSUPPORTED = {".xlsx", ".xls", ".ods", ".parquet", ".xliff", ".xlf", ".xml", ".mo"}
_UNSUPPORTED_ARCHIVES = {".tar", ".tgz", ".bz2", ".xz", ".7z", ".rar", ".zst", ".zip"}


def read_corpus(
    source: PathLike | Iterable[Sequence[str]],
    target: PathLike | None = None,
    *,
    columns: str | Sequence[str | int] | None = None,
    clean: bool = True,
    task: Task = "translate",
) -> Corpus:
    """Read sentence pairs, in NFC and with white space collapsed.

    Args:
        source: A TSV, CSV, JSON, JSON Lines, TMX or gettext file, which may be gzipped or zipped;
            a folder of them or a pattern; a name such as "tatoeba:ita"; or (source, target) pairs.
        target: The translations, line for line, where `source` holds only the source sentences.
        columns: Source and target by name, language code or number from 1: "it,en" or (2, 1).
        clean: Drop empty, duplicate, over-long and lopsided pairs. Turn it off for a test set.
        task: "transduce" is for pairs that are not translations, such as numbers and their names.
            Their lengths may differ, and `Corpus.split` tells sources apart by any character.

    Whatever is left out or in doubt is logged as a warning, and told by `Corpus.summary()`.

    >>> kseq.read_corpus([("Hello", "Ciao")], columns="2,1")[0]
    ('Ciao', 'Hello')
    """
    if task not in get_args(Task):
        raise KseqError(f"{option('task')} takes translate or transduce, not {task!r}.")
    request = parse_request(columns)
    if isinstance(source, str | os.PathLike):
        paths = [source] if target is None else [source, target]
        report = Report(" and ".join(os.fspath(path) for path in paths), task=task)
        several = None if target is not None else expand(os.fspath(source))
        if several is None:
            pairs = _read_files(paths, request, report)
        else:
            pairs = _read_several(several, request, report)
    elif target is not None:
        raise KseqError("target= is for a second file. For two lists, pass zip(sources, targets).")
    else:
        report = Report("a list", task=task)
        pairs = read_records(_records(source), request, report)

    corpus = Corpus(list(_rows(pairs, clean, report)), report)
    if not corpus:
        why = f" Left out: {report.reasons()}." if report.left_out else ""
        raise KseqError(
            f"Found no pairs in {report.name}.{why} Check its content and {option('columns')}."
        )
    if report.left_out or report.doubts:
        logging.getLogger("kseq").warning("%s", corpus.summary())
    return corpus


def _records(pairs: Iterable[Sequence[str]]) -> Iterator[Record]:
    """A corpus that is read again, to clean or swap it, keeps its languages."""
    names = pairs.languages if isinstance(pairs, Corpus) else None
    for number, pair in enumerate(pairs, 1):
        fields = dict(zip(names, pair, strict=True)) if names and names[0] != names[1] else pair
        yield f"pair {number}", fields


def _read_several(
    corpora: list[list[Path]], request: Pair | None, report: Report
) -> Iterator[Pair]:
    for paths in corpora:
        own = Report(" and ".join(map(str, paths)), task=report.task)
        if len(paths) == 2 and request is None:
            raise KseqError(f"Say which of {own.name} is the source, with {option('columns')}.")
        yield from _read_files(paths, request, own)
        if own.languages and report.languages not in (None, own.languages):
            raise KseqError(
                f"{own.name} is {' to '.join(own.languages)}, but an earlier file is "
                f"{' to '.join(report.languages)}. Name the two languages with {option('columns')}."
            )
        report.include(own, paths[0].name)


def _read_files(paths: Sequence[PathLike], request: Pair | None, report: Report) -> Iterator[Pair]:
    files = [file for path in paths for file in _locate(os.fspath(path), alone=len(paths) == 1)]
    for file in files:
        suffix = file.unpacked_name.suffix
        if suffix in _UNSUPPORTED:
            raise KseqError(f"{file}: kseq does not read {suffix} files. Export it as CSV or TMX.")
        if suffix in _UNSUPPORTED_ARCHIVES:
            raise KseqError(f"{file}: kseq does not open this {suffix} archive. Unpack it first.")
        if len(files) == 2 and suffix in _READERS:
            raise KseqError(f"{file} is not plain text, so it cannot be aligned. Name it alone.")
    if len(files) == 2:
        return read_aligned(files, request, report)
    return _READERS.get(files[0].unpacked_name.suffix, read_table)(files[0], request, report)


def _locate(name: str, alone: bool) -> list[File]:
    """The file behind a name, or the two aligned files in a zip that is named alone."""
    path = tatoeba.fetch(name) if name.startswith(tatoeba.PREFIX) else Path(name).expanduser()
    files = files_in(path)
    if len(files) == 1:
        return files
    aligned = [file for file in files if file_language(file)]
    if alone and len(aligned) == len(set(map(file_language, aligned))) == 2:
        return aligned
    names = ", ".join(repr(file.member) for file in files[:10]) or "no corpus"
    raise KseqError(f"{path} holds {names}. Unpack it and name the file to read.")


def _rows(pairs: Iterable[Pair], clean: bool, report: Report) -> Iterator[bytes]:
    seen: set[bytes] = set()
    for number, (source, target) in enumerate(pairs, 1):
        source, target = normalize(source), normalize(target)
        try:
            row = pack(source, target)
        except UnicodeEncodeError:
            raise KseqError(
                f"{report.name}, pair {number}: half of a surrogate pair is not text. "
                "Remove it, or export the text again as UTF-8."
            ) from None
        if clean:
            if reason := flaw(source, target, report.task) or (row in seen and "duplicate"):
                report.skip(reason, f"pair {number}")
                continue
            seen.add(row)
        yield row
