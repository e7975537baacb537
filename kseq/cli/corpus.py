"""`kseq corpus`: show what a corpus holds before any time is spent training on it."""

import logging
import sys
from collections.abc import Sequence
from typing import Annotated

import typer

from kseq.cli.options import ColumnsOption, CorpusArgument, TargetFileArgument
from kseq.core.console import printable
from kseq.core.tasks import Task

SAMPLES = 5


def corpus(
    corpus: CorpusArgument,
    target_file: TargetFileArgument = None,
    columns: ColumnsOption = None,
    tsv: Annotated[
        bool, typer.Option("--tsv", help="Print the pairs, before cleaning, as TSV.")
    ] = False,
    task: Annotated[
        Task, typer.Option(help="Read it as kseq train would for this task.")
    ] = "translate",
) -> None:
    """Report what a corpus holds and what cleaning drops."""
    from kseq.corpus import read_corpus  # here, so that --help does not wait for numpy

    logger = logging.getLogger("kseq")
    logger.disabled = not tsv  # the report holds the same warnings
    try:
        pairs = read_corpus(corpus, target_file, columns=columns, clean=not tsv, task=task)
    finally:
        logger.disabled = False
    if tsv:
        # A pipe gets the text exactly; a terminal must not obey control characters in it.
        show = printable if sys.stdout.isatty() else str
        sys.stdout.writelines(f"{show(source)}\t{show(target)}\n" for source, target in pairs)
        return
    for line in pairs.summary().split("\n"):
        print(printable(line))
    for side, label in enumerate(("Source", "Target")):
        print(f"{label} words: {_spread([len(pair[side].split()) for pair in pairs])}")
    for source, target in pairs[:: max(len(pairs) // SAMPLES, 1)][:SAMPLES]:
        print(f"\n  {printable(source)}\n  {printable(target)}")


def _spread(lengths: Sequence[int]) -> str:
    ordered = sorted(lengths)
    median, most = ordered[len(ordered) // 2], ordered[len(ordered) * 95 // 100]
    return f"median {median}, 95% up to {most}, longest {ordered[-1]}"
