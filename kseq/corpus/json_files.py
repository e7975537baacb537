"""JSON and JSON Lines."""

import json
import re
from collections.abc import Iterator
from itertools import islice

from kseq.core.errors import KseqError, option
from kseq.corpus.names import name_two_sides, named
from kseq.corpus.records import Record, read_records
from kseq.corpus.report import Pair, Report
from kseq.corpus.streams import File

# A sentence that is a number keeps its spelling.
_DECODER = json.JSONDecoder(parse_int=str, parse_float=str, strict=False)
_NOT_SPACE = re.compile(r"\S")
_RECORD_KEYS = {"id", "comment", "context", "domain", "note", "notes", "score", "url"}
_MOST_FIELDS = 12  # only a record in many languages has more keys


def read_json(file: File, request: Pair | None, report: Report) -> Iterator[Pair]:
    text = file.text()
    values = list(_values(text, file, 1))
    if len(values) == 1 and _maps_text_to_text(values[0], file, request):
        # Decoded again, because a dict keeps only the last translation of a repeated key.
        values = json.loads(
            text.strip(), object_pairs_hook=list, parse_int=str, parse_float=str, strict=False
        )
    elif len(values) == 1:
        values = _unwrap(values[0])
    records = ((f"record {number}", value) for number, value in enumerate(values, 1))
    return read_records(records, request, report)


def read_json_lines(file: File, request: Pair | None, report: Report) -> Iterator[Pair]:
    records: Iterator[Record] = (
        (f"line {number}", value)
        for number, line in enumerate(file.lines(), 1)
        for value in _values(line, file, number)
    )
    return read_records(records, request, report)


def _values(text: str, file: File, first_line: int) -> Iterator[object]:
    """Every value in the text: JSON Lines is often saved under the name `.json`."""
    end = 0
    while start := _NOT_SPACE.search(text, end):
        try:
            value, end = _DECODER.raw_decode(text, start.start())
        except json.JSONDecodeError as error:
            raise KseqError(
                f"{file}, line {first_line + error.lineno - 1}, column {error.colno}: not valid "
                f"JSON ({error.msg}). Correct it there, or export the file again."
            ) from None
        except RecursionError:
            raise KseqError(f"{file} is nested too deeply. Write a flat list of pairs.") from None
        yield value


def _maps_text_to_text(document: object, file: File, request: Pair | None) -> bool:
    """Tell `{"rete": "net", "schede": "tabs"}` from one record, `{"it": "rete", "en": "net"}`."""
    if not isinstance(document, dict):
        return False
    if any(isinstance(value, dict | list) for value in document.values()):
        return False
    if request and not all(map(str.isdigit, request)):
        return False
    columns = [named(key) for key in islice(document, _MOST_FIELDS)]
    if len(document) > _MOST_FIELDS:
        return sum(bool(column.language) for column in columns) <= _MOST_FIELDS / 2
    if not name_two_sides(columns):
        return not str(document.get("id")).isdigit()
    others = [c.name for c in columns if not (c.side or c.language or c.name in _RECORD_KEYS)]
    if others:
        raise KseqError(
            f"{file} is one object, and its keys may name fields or be text, as "
            f"{others[0][:40]!r}. For one record, name two keys with {option('columns')}. "
            'For terms, write a list: [["rete", "net"], ["schede", "tabs"]].'
        )
    return False


def _unwrap(document: object) -> list[object]:
    """The records of a list, or of an object around one list, such as `{"data": [...]}`."""
    if isinstance(document, list):
        return document
    fields = document.values() if isinstance(document, dict) else ()
    lists = [field for field in fields if isinstance(field, list)]
    holds_records = len(lists) == 1 and all(isinstance(item, dict | list) for item in lists[0])
    return lists[0] if holds_records and lists[0] else [document]
