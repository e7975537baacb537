"""Decide which two columns, keys or languages of a file are the source and the target."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from kseq.core.errors import KseqError, option
from kseq.corpus.languages import language_code
from kseq.corpus.report import Pair, Report
from kseq.text.normalize import normalize

_SOURCE_WORDS = {"source", "src", "original", "input", "msgid", "originale", "sorgente"}
_TARGET_WORDS = {"target", "tgt", "trg", "translation", "translated", "output", "reference"}
_TARGET_WORDS |= {"msgstr", "traduzione", "traduction", "traducción", "übersetzung"}
_FILLER_WORDS = {"text", "sentence", "sentences", "string", "segment", "phrase", "words", "frase"}


class Column(NamedTuple):
    name: str = ""
    side: str | None = None  # "source" or "target", where the name says
    language: str | None = None


def words_of(name: str) -> set[str]:
    """Take apart a name such as `sourceString`, `text_it` or `Target (en)`."""
    return set(re.split(r"[\s_()/-]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())) - {""}


def named(name: str) -> Column:
    """Read from a column's name what it holds."""
    name = normalize(name)
    words = words_of(name) - _FILLER_WORDS
    side = "source" if words & _SOURCE_WORDS else "target" if words & _TARGET_WORDS else None
    rest = words - _SOURCE_WORDS - _TARGET_WORDS
    # "id" numbers the rows far more often than it means Indonesian.
    if "id" in rest:
        return Column(name)
    codes = {language_code(word) for word in rest}
    language = language_code(name) or (codes.pop() if len(codes) == 1 else None)
    return Column(name, side if language or not rest else None, language)


def parse_request(columns: str | Sequence[str | int] | None) -> Pair | None:
    if columns is None:
        return None
    parts = columns.split(",") if isinstance(columns, str) else columns
    names = [normalize(str(part)) for part in parts]
    if len(names) != 2 or not all(names):
        raise KseqError(
            "--columns takes two names, language codes or numbers, such as it,en or 2,1, "
            f"not {columns!r}."
        )
    return names[0], names[1]


def matches(columns: Sequence[Column], wanted: str) -> list[int]:
    """The columns that `wanted` may mean: by name, else by number, else by language or side."""
    code, indices = language_code(wanted), range(len(columns))
    return (
        [i for i in indices if columns[i].name.lower() == wanted.lower() and not wanted.isdigit()]
        or [i for i in indices if str(i + 1) == wanted]
        or [i for i in indices if code and columns[i].language == code]
        or [i for i in indices if columns[i].side == wanted.lower()]
    )


def choose(
    columns: Sequence[Column],
    request: Pair | None,
    report: Report,
    sample: Sequence[Sequence[str]] = (),
) -> tuple[int, int]:
    """Give the indices of source and target, and note their languages in the report."""
    if request:
        source, target = (_requested(columns, wanted, report.name) for wanted in request)
        if source == target:
            raise KseqError(f"--columns names one column of {report.name} twice. Name two.")
    else:
        source, target = _evident(columns, sample, report.name)
    first, second = columns[source].language, columns[target].language
    report.languages = (first, second) if first and second else None
    return source, target


def _requested(columns: Sequence[Column], wanted: str, file: str) -> int:
    found = matches(columns, wanted)
    if len(found) != 1:
        raise KseqError(
            f"{file} has {'more than one' if found else 'no'} column {wanted!r}. "
            f"Give {option('columns')} two of these: {_listing(columns)}."
        )
    return found[0]


def _evident(columns: Sequence[Column], sample: Sequence[Sequence[str]], file: str) -> list[int]:
    indices = range(len(columns))
    sources = [i for i in indices if columns[i].side == "source"]
    targets = [i for i in indices if columns[i].side == "target"]
    if len(sources) == len(targets) == 1:
        return sources + targets
    languages = [i for i in indices if columns[i].language]
    # Row numbers and alignment scores hold no letters.
    texts = [i for i in indices if any(_has_letters(row[i]) for row in sample if i < len(row))]
    others = [i for i in indices if columns[i].name.lower() != "id"]
    for candidates in (languages, texts, others):
        if len(candidates) == 2:
            return candidates
    if len(others) < 2:
        raise KseqError(f"{file} has only one side ({_listing(columns)}). A corpus needs two.")
    raise KseqError(
        f"{file} has {len(columns)} columns, and it is not clear which are the source and the "
        f"target. Give {option('columns')} two of these: {_listing(columns)}."
    )


def _has_letters(text: str) -> bool:
    return any(character.isalpha() for character in text)


def _listing(columns: Sequence[Column]) -> str:
    shown = (
        f"{number} {column.name[:40]!r}" if column.name else str(number)
        for number, column in enumerate(columns[:20], 1)
    )
    return ", ".join(shown)
