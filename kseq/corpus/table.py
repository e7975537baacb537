"""Find the pairs in rows of cells, past titles, headers and spare columns."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice
from statistics import median_high

from kseq.core.errors import KseqError, option
from kseq.corpus.columns import choose, matches
from kseq.corpus.contents import Contents
from kseq.corpus.delimited import SAMPLE_SIZE, Row, csv_rows, tsv_rows
from kseq.corpus.languages import language_code
from kseq.corpus.names import Column, name_two_sides, named, words_of
from kseq.corpus.ragged import ends_in_a_note
from kseq.corpus.report import Pair, Report
from kseq.corpus.streams import File

_ATTRIBUTION = re.compile(r"\s*(CC[- ]BY|CC0|Attribution)", re.IGNORECASE)


def read_table(file: File, request: Pair | None, report: Report) -> Iterator[Pair]:
    cut = csv_rows if file.unpacked_name.suffix == ".csv" else tsv_rows
    rows = (row for row in cut(file, report) if any(map(str.strip, row[1])))
    sample = list(islice(rows, SAMPLE_SIZE))
    if not sample:
        return
    start, header = _find_start(file, sample, request, report)
    for number, _ in sample[:start]:
        report.skip("header or title", f"line {number}")
    body = [cells for _, cells in sample[start:]]
    columns = _header_columns(header, body) if header else _bare_columns(file, body)
    width = len(columns)
    # Without a header, numbers may pick from a table of any width.
    numbered = bool(request and not header)
    if numbered:
        columns += [Column()] * (max(map(len, body)) - len(columns))
    source, target = choose(columns, request, report, body)
    needed = max(source, target) + 1
    if numbered:
        width = max(width, needed, median_high(len(cells) - _is_credited(cells) for cells in body))
    wider = sum(len(cells) > width and _width(cells) > width for cells in body)
    notes_are_common = wider >= max(3, len(body) / 10)

    for number, cells in chain(sample[start:], rows):
        if cells == header:
            report.skip("header or title", f"line {number}")
        elif len(cells) < needed:
            report.skip("too few columns", f"line {number}")
        elif len(cells) <= width or _width(cells) <= width:
            yield cells[source], cells[target]
        elif numbered and ends_in_a_note(cells[: _width(cells)], width, notes_are_common):
            report.doubt(
                "the row has more cells than most, and the last were taken for notes. If a "
                "separator has cut a sentence, remove it.",
                f"line {number}",
            )
            yield cells[source], cells[target]
        else:
            report.skip("too many columns", f"line {number}")


def _find_start(
    file: File, sample: list[Row], request: Pair | None, report: Report
) -> tuple[int, list[str]]:
    """Give the index of the first row of data, and the header if there is one."""
    filled = [sum(bool(cell.strip()) for cell in cells) for _, cells in sample]
    single = sum(len(cells) == 1 for _, cells in sample)
    if max(filled) < 2 or single > max(len(sample) / 2, 3):
        raise KseqError(
            f"{file} has only one column in most rows. Separate source and target with a tab, "
            "give a file with commas or semicolons a name that ends in .csv, or add the aligned "
            "file of translations as a second argument."
        )
    for index, (number, cells) in enumerate(sample[:10]):
        if filled[index] <= max(filled[:index], default=1):
            continue  # a header is wider than the titles above it
        columns = [named(cell) for cell in cells]
        if _names_the_sides(columns, request):
            return index + 1, cells
        if _seems_a_header(columns) or _heads_numbers(cells, [r for _, r in sample[index + 1 :]]):
            if report.task == "translate" or _width(cells) > 2:
                return index + 1, cells
            # To a lemmatiser, "is" and "be" are not Icelandic and Belarusian.
            report.doubt(
                f"this was read as a pair. If it is a header, name it in {option('columns')}.",
                f"line {number}",
            )
    return next(i for i, (_, cells) in enumerate(sample) if _width(cells) > 1), []


def _names_the_sides(columns: list[Column], request: Pair | None) -> bool:
    if request and all(not name.isdigit() and matches(columns, name) for name in request):
        return True
    return {column.side for column in columns} >= {"source", "target"}


def _seems_a_header(columns: list[Column]) -> bool:
    names = [column.name.lower() for column in columns]
    unnamed = names == ["0", "1"]  # as pandas writes them
    indonesian = "id" in names and any(column.language not in (None, "id") for column in columns)
    return name_two_sides(columns) or unnamed or indonesian


def _heads_numbers(cells: list[str], below: list[list[str]]) -> bool:
    """Whether a cell names the row numbers or scores below it."""
    first = cells[0].strip().lower()
    if below and below[0][0].isdigit() and first in {"", "id", "#"}:
        return True
    if _width(cells) < 3:  # one of two sides may well be numbers
        return first.rstrip(".") in {"no", "nr"} and Contents(below, 0).is_numbers
    return any(
        any(map(str.isalpha, cell))
        and not any(map(str.isdigit, cell))
        and (held := Contents(below, index)).is_numbers
        and 2 * len(held.filled) > len(below)
        for index, cell in enumerate(cells[:100])
    )


def _header_columns(header: list[str], body: list[list[str]]) -> list[Column]:
    """Columns such as `sourceLang` give the language of the `source` column."""
    columns = [named(cell) for cell in header]
    for index, name in enumerate(header):
        words = words_of(name)
        if not words & {"lang", "language"}:
            continue
        codes = {language_code(cells[index], declared=True) for cells in body if index < len(cells)}
        if len(codes) == 1:
            side, code = named(" ".join(words - {"lang", "language"})).side, codes.pop()
            columns = [c._replace(language=code) if side and c.side == side else c for c in columns]
    return columns


def _bare_columns(file: File, body: list[list[str]]) -> list[Column]:
    widths = Counter(width for width in map(_width, body) if width > 1)
    width = max(sorted(widths), key=widths.__getitem__)
    # Tatoeba's `ita.txt` is English, Italian and attribution.
    if width == 2 and _ATTRIBUTION.match(body[0][-1]):
        stem = file.unpacked_name.stem
        if language := language_code(stem, declared=True):
            return [named("en"), Column(stem, language=language)]
    return [Column()] * width


def _is_credited(cells: list[str]) -> bool:
    return len(cells) > 2 and _ATTRIBUTION.match(cells[-1]) is not None


def _width(cells: list[str]) -> int:
    """The number of cells, less empty ones and Tatoeba's attribution at the end."""
    width = len(cells)
    while width and not cells[width - 1].strip():
        width -= 1
    return width - 1 if width > 2 and _ATTRIBUTION.match(cells[width - 1]) else width
