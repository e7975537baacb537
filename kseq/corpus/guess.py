"""Guess the source and the target from the columns' names, and check it against their cells."""

from collections.abc import Sequence

from kseq.core.errors import KseqError, option
from kseq.corpus.contents import Contents
from kseq.corpus.names import Column
from kseq.corpus.report import Report


def guess(columns: Sequence[Column], sample: Sequence[Sequence[str]], report: Report) -> list[int]:
    held = [Contents(sample, index) for index in range(len(columns))]
    chosen = _by_name(columns, held, report.name)
    if not sample:
        return chosen
    spare = [i for i in range(len(columns)) if i not in chosen and held[i].is_text]
    if report.task == "transduce" and not spare:  # labels and numbers are its daily fare
        return chosen
    rivals = [i for i in spare if columns[i].language or columns[i].side]
    # Digits are a fair side of a corpus, so only a column with a telling name displaces them.
    doubtful = [i for i in chosen if held[i].is_labels or (rivals and held[i].is_numbers)]
    if doubtful and len(doubtful) == len(rivals):
        replacements = dict(zip(doubtful, rivals, strict=True))
        for old, new in replacements.items():
            report.doubt(
                f"Column {_label(columns, old)} holds labels or numbers, so column "
                f"{_label(columns, new)} was read instead. To choose, give {option('columns')}."
            )
        return [replacements.get(index, index) for index in chosen]

    for index, partner in (chosen, chosen[::-1]):
        better = [i for i in rivals if _fits_better(held[i], held[index], held[partner])]
        if better or (spare and index in doubtful):
            raise KseqError(
                f"In {report.name}, column {_label(columns, index)} holds values such as "
                f"{held[index].cells[0][:40]!r}, and the text may be in column "
                f"{_label(columns, (better or spare)[0])}. {advice(columns)}"
            )
        if held[partner].is_text and _is_plainly_not_text(columns[index], held[index]):
            report.doubt(
                f"Column {_label(columns, index)} was read as text, but holds labels or row "
                f"numbers such as {held[index].filled[0][:40]!r}. Check that it belongs there."
            )
    return chosen


def advice(columns: Sequence[Column]) -> str:
    return f"Give {option('columns')} two of these: {_listing(columns)}."


def _by_name(columns: Sequence[Column], held: Sequence[Contents], file: str) -> list[int]:
    indices = range(len(columns))
    for among in ([i for i in indices if not columns[i].loose], indices):
        sources = [i for i in among if columns[i].side == "source"]
        targets = [i for i in among if columns[i].side == "target"]
        if len(sources) == len(targets) == 1:
            return sources + targets
        languages = [i for i in among if columns[i].language and not held[i].is_numbers]
        if len(languages) == 2:
            return languages
    # Row numbers and alignment scores hold no letters.
    texts = [i for i in indices if held[i].has_letters]
    others = [i for i in indices if not _is_counter(columns[i], held[i])]
    for candidates in (texts, others):
        if len(candidates) == 2:
            first, second = (columns[i] for i in candidates)
            backwards = first.side == "target" and second.language and second.side != "target"
            return candidates[::-1] if backwards else candidates
    if len(others) < 2:
        raise KseqError(f"{file} has only one side ({_listing(columns)}). A corpus needs two.")
    raise KseqError(
        f"{file} has {len(columns)} columns, and it is not clear which are the source and the "
        f"target. {advice(columns)}"
    )


def _is_counter(column: Column, held: Contents) -> bool:
    name = column.name.lower().rstrip(".")
    return name == "id" or (name in {"no", "nr"} and held.is_numbers)


def _fits_better(rival: Contents, chosen: Contents, partner: Contents) -> bool:
    """`source` may say where a sentence is from, and `reference` where to find it."""
    single_words = chosen.has_letters and all(cell.isascii() for cell in chosen.filled)
    single_words = single_words and rival.has_phrases and not chosen.has_phrases
    own, other = chosen.misfit(partner), rival.misfit(partner)
    return (single_words and own > other) or (own > 2 * other + 0.3 and not _is_sentences(chosen))


def _is_sentences(held: Contents) -> bool:
    return 2 * sum(cell[-1] in ".!?。" for cell in held.filled) > len(held.filled)


def _is_plainly_not_text(column: Column, held: Contents) -> bool:
    if column.name.lower() in {"id", "key"} and held.filled and not held.has_phrases:
        return True
    return held.is_row_numbers or (len(held.filled) >= 3 and held.is_labels)


def _label(columns: Sequence[Column], index: int) -> str:
    name = columns[index].name
    return f"{index + 1} {name[:40]!r}" if name else str(index + 1)


def _listing(columns: Sequence[Column]) -> str:
    return ", ".join(_label(columns, index) for index in range(min(len(columns), 20)))
