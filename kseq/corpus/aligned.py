"""Two files in which line N of one translates line N of the other."""

from collections.abc import Iterator
from itertools import zip_longest

from kseq.core.errors import KseqError
from kseq.corpus.columns import choose
from kseq.corpus.languages import language_code
from kseq.corpus.names import Column
from kseq.corpus.report import Pair, Report
from kseq.corpus.streams import File


def file_language(file: File) -> str | None:
    """The language in a name such as `train.it`, `train.it.txt` or `italian.txt`."""
    return language_code(file.unpacked_name.name.removesuffix(".txt").rpartition(".")[2])


def read_aligned(files: list[File], request: Pair | None, report: Report) -> Iterator[Pair]:
    languages = [file_language(file) for file in files]
    columns = [Column(language or "", language=language) for language in languages]
    source, target = choose(columns, request, report)
    counts, last_text = [0, 0], 0
    for number, lines in enumerate(zip_longest(*(file.lines() for file in files)), 1):
        if None in lines:
            counts[lines[0] is None] = number
        else:
            counts = [number, number]
        if any(line and line.strip() for line in lines):
            last_text = number
            if None not in lines:
                yield lines[source], lines[target]
    if last_text > min(counts):  # blank lines at the end of one file shift nothing
        raise KseqError(
            f"{files[0]} has {counts[0]:,} lines but {files[1]} has {counts[1]:,}. Aligned files "
            "need one line each for every pair: look for a missing line or a broken sentence."
        )
