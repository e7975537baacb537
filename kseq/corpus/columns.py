"""Decide which two columns, keys or languages of a file are the source and the target."""

from collections.abc import Sequence

from kseq.core.errors import KseqError, option
from kseq.corpus.contents import Contents
from kseq.corpus.guess import advice, guess
from kseq.corpus.languages import language_code
from kseq.corpus.names import Column
from kseq.corpus.report import Pair, Report
from kseq.text.normalize import normalize


def parse_request(columns: str | Sequence[str | int] | None) -> Pair | None:
    if columns is None:
        return None
    parts = columns.split(",") if isinstance(columns, str) else columns
    names = [normalize(str(part)) for part in parts]
    if len(names) != 2 or not all(names):
        raise KseqError(
            f"{option('columns')} takes two names, language codes or numbers, such as it,en or "
            f"2,1, not {columns!r}."
        )
    return names[0], names[1]


def matches(columns: Sequence[Column], wanted: str) -> list[int]:
    """The columns that `wanted` may mean: by name, else by number, else by language or side."""
    indices = range(len(columns))
    if wanted.isdigit():
        return [i for i in indices if str(i + 1) == wanted]
    if found := [i for i in indices if columns[i].name.lower() == wanted.lower()]:
        return found
    code = language_code(wanted, declared=True)
    found = [i for i in indices if code and columns[i].language == code]
    found = found or [i for i in indices if columns[i].side == wanted.lower()]
    return [i for i in found if not columns[i].loose] or found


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
            raise KseqError(
                f"{option('columns')} names one column of {report.name} twice. Name two."
            )
    else:
        source, target = guess(columns, sample, report)
    first, second = (_language(columns[i], Contents(sample, i)) for i in (source, target))
    if first and second and (request or report.task == "translate"):  # train.ph holds phonemes
        report.languages = first, second
    return source, target


def _requested(columns: Sequence[Column], wanted: str, file: str) -> int:
    found = matches(columns, wanted)
    if len(found) != 1:
        raise KseqError(
            f"{file} has {'more than one' if found else 'no'} column {wanted!r}. {advice(columns)}"
        )
    return found[0]


def _language(column: Column, held: Contents) -> str | None:
    """Over numbers, `No` is not Norwegian; over sentences, `id` is Indonesian after all."""
    if column.name.lower() in {"id", "id-id"} and held.is_text and held.has_phrases:
        return "id"
    return None if held.is_numbers else column.language
