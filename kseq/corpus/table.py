"""Find the pairs in rows of cells, past titles, headers and spare columns."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice

from kseq.core.errors import KseqError
from kseq.corpus.columns import Column, choose, matches, named, words_of
from kseq.corpus.delimited import SAMPLE_SIZE, Row, csv_rows, tsv_rows
from kseq.corpus.languages import language_code
from kseq.corpus.report import Pair, Report
from kseq.corpus.streams import File

_ATTRIBUTION = re.compile(r"\s*(CC[- ]BY|CC0|Attribution)", re.IGNORECASE)


def read_table(file: File, request: Pair | None, report: Report) -> Iterator[Pair]:
    cut = csv_rows if file.unpacked_name.suffix == ".csv" else tsv_rows
    rows = (row for row in cut(file) if any(map(str.strip, row[1])))
    sample = list(islice(rows, SAMPLE_SIZE))
    if not sample:
        return
    start, header = _find_start(file, sample, request)
    for number, _ in sample[:start]:
        report.skip("header or title", f"line {number}")
    body = [cells for _, cells in sample[start:]]
    columns = _header_columns(header, body) if header else _bare_columns(file, body)
    # Without a header, numbers say outright that any further cells do not matter.
    ignore_extra = bool(request and not header)
    if ignore_extra:
        columns += [Column()] * (max(map(len, body)) - len(columns))
    source, target = choose(columns, request, report, body)

    for number, cells in chain(sample[start:], rows):
        if cells == header:
            report.skip("header or title", f"line {number}")
        elif len(cells) <= max(source, target):
            report.skip("too few columns", f"line {number}")
        elif len(cells) > len(columns) and not ignore_extra and _width(cells) > len(columns):
            report.skip("too many columns", f"line {number}")
        else:
            yield cells[source], cells[target]


def _find_start(file: File, sample: list[Row], request: Pair | None) -> tuple[int, list[str]]:
    """Give the index of the first row of data, and the header if there is one."""
    filled = [sum(bool(cell.strip()) for cell in cells) for _, cells in sample]
    single = sum(len(cells) == 1 for _, cells in sample)
    if max(filled) < 2 or single > max(len(sample) / 2, 3):
        raise KseqError(
            f"{file} has only one column in most rows. Separate source and target with a tab, "
            "give a file with commas or semicolons a name that ends in .csv, or add the aligned "
            "file of translations as a second argument."
        )
    for index, (_, cells) in enumerate(sample[:10]):
        if filled[index] <= max(filled[:index], default=1):
            continue  # a header is wider than the titles above it
        if _is_header(cells, request) or _heads_row_numbers(cells, sample[index + 1 : index + 2]):
            return index + 1, cells
    return next(i for i, (_, cells) in enumerate(sample) if _width(cells) > 1), []


def _is_header(cells: list[str], request: Pair | None) -> bool:
    columns = [named(cell) for cell in cells]
    if request and all(not name.isdigit() and matches(columns, name) for name in request):
        return True
    # Two different meanings: "English, Italian" is a header, and "Italian, Italiano" a pair.
    languages = {column.language for column in columns} - {None}
    sides = {column.side for column in columns} - {None}
    unnamed = [column.name for column in columns] == ["0", "1"]  # as pandas writes them
    return len(languages) > 1 or len(sides) > 1 or unnamed


def _heads_row_numbers(cells: list[str], below: list[Row]) -> bool:
    return cells[0].strip().lower() in {"", "id", "#"} and any(row[0].isdigit() for _, row in below)


def _header_columns(header: list[str], body: list[list[str]]) -> list[Column]:
    """Columns such as `sourceLang` give the language of the `source` column."""
    columns = [named(cell) for cell in header]
    for index, name in enumerate(header):
        words = words_of(name)
        codes = {language_code(cells[index]) for cells in body if index < len(cells)}
        if words & {"lang", "language"} and len(codes) == 1:
            side, code = named(" ".join(words - {"lang", "language"})).side, codes.pop()
            columns = [c._replace(language=code) if side and c.side == side else c for c in columns]
    return columns


def _bare_columns(file: File, body: list[list[str]]) -> list[Column]:
    widths = Counter(width for width in map(_width, body) if width > 1)
    width = max(sorted(widths), key=widths.__getitem__)
    language = language_code(file.unpacked_name.stem)
    # Tatoeba's `ita.txt` is English, Italian and attribution.
    if language and width == 2 and _ATTRIBUTION.match(body[0][-1]):
        return [named("en"), Column(file.unpacked_name.stem, language=language)]
    return [Column()] * width


def _width(cells: list[str]) -> int:
    """The number of cells, less empty ones and Tatoeba's attribution at the end."""
    width = len(cells)
    while width and not cells[width - 1].strip():
        width -= 1
    return width - 1 if width > 2 and _ATTRIBUTION.match(cells[width - 1]) else width
