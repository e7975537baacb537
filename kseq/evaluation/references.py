"""Test sets in which a source may have several right translations."""

from collections.abc import Iterable, Sequence
from itertools import zip_longest
from pathlib import Path
from typing import Any

from kseq.core.errors import KseqError
from kseq.corpus.streams import files_in
from kseq.text.normalize import normalize

References = tuple[str, ...]
Example = tuple[str, str | Sequence[str]]  # a source, and its reference or references


def sources_and_references(pairs: Iterable[Example]) -> tuple[list[str], list[References]]:
    """The sources, and the references of each."""
    if isinstance(pairs, str | Path):
        raise KseqError(f"Expected pairs, but found {pairs!r:.60}. Read it with kseq.read_corpus.")
    examples = [_checked(pair, number) for number, pair in enumerate(pairs, 1)]
    if not examples:
        raise KseqError("There are no pairs to score.")
    return [source for source, _ in examples], [references for _, references in examples]


def as_streams(references: Sequence[References]) -> list[list[Any]]:
    """As sacreBLEU takes them: all first references, then all second ones, with None for a gap."""
    return [list(stream) for stream in zip_longest(*references)]


def with_reference_files(pairs: Iterable[Example], paths: Iterable[Path]) -> list[Example]:
    """Add line N of each file to the references of pair N. A blank line adds none."""
    sources, references = sources_and_references(pairs)
    for path in paths:
        files = files_in(path.expanduser())
        if len(files) != 1:
            raise KseqError(f"{path} holds {len(files)} files. Unpack it and name the one to read.")
        lines = [normalize(line) for line in files[0].lines()]
        if len(lines) != len(sources):
            raise KseqError(
                f"The number of lines in {path} is {len(lines):,}, but that of pairs is "
                f"{len(sources):,}. Give each pair one line, blank if it has no further reference."
            )
        references = [
            (*known, line) if line else known for known, line in zip(references, lines, strict=True)
        ]
    return list(zip(sources, references, strict=True))


def grouped_by_source(pairs: Iterable[Example]) -> list[Example]:
    """Each distinct source once, with the references of all its pairs."""
    groups: dict[str, dict[str, None]] = {}
    for source, references in zip(*sources_and_references(pairs), strict=True):
        groups.setdefault(source, {}).update(dict.fromkeys(references))
    return [(source, tuple(references)) for source, references in groups.items()]


def _checked(pair: Example, number: int) -> tuple[str, References]:
    try:
        source, target = pair[0], pair[1]
        references = (target,) if isinstance(target, str) else tuple(target)
    except (TypeError, LookupError):
        source, references = "", ()
    all_text = all(isinstance(text, str) for text in (source, *references))
    if isinstance(pair, str) or not references or not all_text:
        raise KseqError(
            f"Pair {number} is {pair!r:.60}. Give (source, reference) as two strings, or a list "
            "of references in place of the second."
        )
    return source, references
