"""Cut TSV and CSV files into rows of cells."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import TYPE_CHECKING

from kseq.core.errors import KseqError
from kseq.corpus.report import Report
from kseq.corpus.streams import File

if TYPE_CHECKING:
    from _csv import Reader

Row = tuple[int, list[str]]  # the line on which it starts, and its cells

SAMPLE_SIZE = 1000
_QUOTED = re.compile(r'"(?:[^"]|"")*+"')


def tsv_rows(file: File, report: Report) -> Iterator[Row]:
    """Quotation marks are text, except where a spreadsheet plainly added them."""
    lines = file.lines()
    sample = list(islice(lines, SAMPLE_SIZE))
    if _is_quoted_tsv(sample):
        return _quoted_rows(file, chain(sample, lines), "\t", report)
    return enumerate(map(_tsv_cells, chain(sample, lines)), 1)


def csv_rows(file: File, report: Report) -> Iterator[Row]:
    lines = file.lines()
    sample = list(islice(lines, SAMPLE_SIZE))
    # On a tie the rarer character wins: sentences are full of commas.
    delimiter = max("\t;,|", key=lambda candidate: _regular_rows(sample, candidate))
    return _quoted_rows(file, chain(sample, lines), delimiter, report)


def _tsv_cells(line: str) -> list[str]:
    cells = line.split("\t")
    if '""' not in line:
        return cells
    return [cell[1:-1].replace('""', '"') if _is_escaped(cell) else cell for cell in cells]


def _is_escaped(cell: str) -> bool:
    return '""' in cell[1:-1] and _QUOTED.fullmatch(cell) is not None


def _is_quoted_tsv(sample: list[str]) -> bool:
    try:
        rows = [row for row in _parse(sample, "\t") if row]
    except csv.Error:
        return False
    parsed = list(chain.from_iterable(rows))
    if len(set(map(len, rows))) != 1 or len(rows[0]) < 2:
        return False
    if broken := [cell for cell in parsed if "\n" in cell]:
        # Two lone quotation marks look like a cell of several lines too, but enclose a tab or
        # leave one on every line.
        tabless_line = any(line and "\t" not in line for line in sample)
        return tabless_line and not any("\t" in cell for cell in broken)
    if any("\t" in cell for cell in parsed):
        return True
    cells = [cell for line in sample for cell in line.split("\t") if cell]
    quoted = [_QUOTED.fullmatch(cell) is not None for cell in cells if '"' in cell]
    return all(quoted) and (any(map(_is_escaped, cells)) or len(quoted) == len(cells) > 2)


def _regular_rows(sample: list[str], delimiter: str) -> int:
    """How many rows the delimiter cuts into the same number of cells, two or more."""
    widths: Counter[int] = Counter()
    with suppress(csv.Error):
        widths.update(len(row) for row in csv.reader(sample, delimiter=delimiter) if len(row) > 1)
    return max(widths.values(), default=0)


def _parse(lines: Iterable[str], delimiter: str) -> "Reader":
    ended = (line + "\n" for line in lines)
    return csv.reader(ended, delimiter=delimiter, skipinitialspace=True, strict=True)


def _looks_like_rows(cells: list[str], delimiter: str) -> bool:
    """Whether most lines of a row would be whole rows, were its quotation marks stray ones."""
    lines = [line for line in delimiter.join(cells).split("\n") if line.strip()]
    whole = sum(line.count(delimiter) >= max(len(cells) - 1, 1) for line in lines)
    return whole > max(len(lines) * 2 / 3, 1)


def _quoted_rows(file: File, lines: Iterable[str], delimiter: str, report: Report) -> Iterator[Row]:
    reader, start = _parse(lines, delimiter), 1
    try:
        for cells in reader:
            if reader.line_num > start and _looks_like_rows(cells, delimiter):
                report.doubt(
                    "a quoted cell runs over lines that look like rows, and they were read as "
                    'one. If a quotation mark there is text, write its cell like "Say ""hi""".',
                    f"lines {start} to {reader.line_num}",
                )
            yield start, cells
            start = reader.line_num + 1
    except csv.Error as error:
        raise KseqError(
            f"{file}, line {start}: a quotation mark is unbalanced or a cell too long ({error}). "
            'Put the whole cell in quotation marks and double those inside it: "Say ""hi""".'
        ) from None
