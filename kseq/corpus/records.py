"""Find the pairs in records with named fields: JSON, TMX and Python objects."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice

from kseq.core.errors import KseqError, option
from kseq.corpus.columns import choose
from kseq.corpus.delimited import SAMPLE_SIZE
from kseq.corpus.names import name_two_sides, named
from kseq.corpus.report import Pair, Report

Record = tuple[str, object]  # its place in the file, and its value


def read_records(records: Iterable[Record], request: Pair | None, report: Report) -> Iterator[Pair]:
    rows = ((place, _fields(value, place, report)) for place, value in records)
    sample = list(islice(rows, SAMPLE_SIZE))
    if not sample:
        return
    # The usual order of keys decides the direction, so that one odd record cannot reverse it.
    layouts = Counter(tuple(fields) for _, fields in sample)
    usual_first = sorted(layouts, key=lambda layout: (len(layout) < 2, -layouts[layout]))
    keys = list(dict.fromkeys(chain.from_iterable(usual_first)))
    columns = [named(key if isinstance(key, str) else "") for key in keys]
    texts = [
        [value if isinstance(value := fields.get(key), str) else "" for key in keys[:100]]
        for _, fields in sample
    ]
    source, target = (keys[index] for index in choose(columns, request, report, texts))
    if len(sample) == 1 and isinstance(source, str) and not (request or name_two_sides(columns)):
        report.doubt(
            f"The keys {source[:40]!r} and {str(target)[:40]!r} were taken for the names of "
            "columns. If they are text, write one JSON object alone, in a .json file."
        )

    for place, fields in chain(sample, rows):
        if source in fields and target in fields:
            yield _text(fields[source], place, report), _text(fields[target], place, report)
        else:
            report.skip("missing side", place)


def _fields(value: object, place: str, report: Report) -> Mapping[object, object]:
    if isinstance(value, Mapping):
        nested = value.get("translation")
        return nested if isinstance(nested, Mapping) else value
    if isinstance(value, Iterable) and not isinstance(value, str | bytes | set):
        return dict(enumerate(value))
    raise KseqError(
        f"{report.name}, {place}: expected a pair but found {value!r:.60}. "
        'Write each pair as ["Ciao", "Hello"] or {"it": "Ciao", "en": "Hello"}.'
    )


def _text(value: object, place: str, report: Report) -> str:
    if value is None or isinstance(value, str):
        return value or ""
    raise KseqError(
        f"{report.name}, {place}: expected text but found {value!r:.60}. "
        f"Make it a string, or pick other fields with {option('columns')}."
    )
