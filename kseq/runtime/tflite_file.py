"""The few parts of a .tflite's FlatBuffer that kseq reads itself, and the file's checksum.

LiteRT's generated schema would do the reading too, but importing it takes longer than a
translation. Field numbers are those of TensorFlow Lite's schema.fbs.
"""

import struct
import zlib
from collections.abc import Iterable, Iterator

METADATA_NAME = "kseq"
BLANK_CHECKSUM = "00000000"
_CHECKSUM_KEY = b'{"crc32": "'  # how the metadata starts, in a file that has a checksum

_MODEL_OPERATOR_CODES, _MODEL_SUBGRAPHS, _MODEL_BUFFERS, _MODEL_METADATA = 1, 2, 4, 6
_MODEL_SIGNATURES, _SIGNATURE_SUBGRAPH = 7, 4
_SUBGRAPH_OPERATORS, _OPERATOR_OPTIONS_TYPE, _OPERATOR_OPTIONS = 3, 3, 4
_IF_AND_WHILE_OPTIONS = (92, 93)
_METADATA_NAME, _METADATA_BUFFER = 0, 1
_BUFFER_DATA = 0
_CODE_BELOW_128, _CODE_VERSION, _CODE = 0, 2, 3


class TfliteFile:
    """A read that would leave the file raises `ValueError`."""

    def __init__(self, content: bytes) -> None:
        self._content = content
        self._model = self._follow(0)

    def metadata_span(self) -> slice | None:
        """Where kseq's JSON lies, if the file has it."""
        for entry in self._tables(self._model, _MODEL_METADATA):
            if self._content[self._bytes(entry, _METADATA_NAME)] == METADATA_NAME.encode():
                buffers = self._vector(self._model, _MODEL_BUFFERS, 4)
                index = self._scalar(entry, _METADATA_BUFFER, "<I", 0)
                if index >= len(buffers):
                    raise ValueError("the metadata's buffer is missing")
                return self._bytes(self._follow(buffers[index]), _BUFFER_DATA)
        return None

    def operators(self) -> set[tuple[int, int]]:
        """The code and version of each builtin op that a runtime must have."""
        return {
            (
                max(self._scalar(op, _CODE_BELOW_128, "<b", 0), self._scalar(op, _CODE, "<i", 0)),
                self._scalar(op, _CODE_VERSION, "<i", 1),
            )
            for op in self._tables(self._model, _MODEL_OPERATOR_CODES)
        }

    def subgraph_list(self) -> tuple[range, list[int]]:
        """Where the offset to each subgraph lies, and where it points."""
        slots = self._vector(self._model, _MODEL_SUBGRAPHS, 4)
        return slots, [*map(self._follow, slots)]

    def signature_subgraphs(self) -> dict[int, int]:
        """Where each signature names its subgraph, and the number there."""
        signatures = self._tables(self._model, _MODEL_SIGNATURES)
        return self._numbers(self._field(each, _SIGNATURE_SUBGRAPH) for each in signatures)

    def calls(self, subgraph: int) -> dict[int, int]:
        """Where the IF and WHILE ops of the subgraph at this place name others, and the numbers."""
        options = [
            self._follow(at)
            for op in self._tables(subgraph, _SUBGRAPH_OPERATORS)
            if self._scalar(op, _OPERATOR_OPTIONS_TYPE, "<B", 0) in _IF_AND_WHILE_OPTIONS
            and (at := self._field(op, _OPERATOR_OPTIONS))
        ]
        return self._numbers(self._field(each, number) for each in options for number in (0, 1))

    def is_intact(self) -> bool:
        """Whether the checksum is right. A file without one passes."""
        digits = self._checksum_span()
        return digits is None or self._content[digits] == self._checksum(digits)

    def with_checksum(self) -> bytes:
        """The file, with the checksum in its metadata made right."""
        if (digits := self._checksum_span()) is None:
            raise ValueError("the metadata has no place for a checksum")
        return self._content[: digits.start] + self._checksum(digits) + self._content[digits.stop :]

    def _checksum_span(self) -> slice | None:
        span = self.metadata_span()
        if span is None or not self._content.startswith(_CHECKSUM_KEY, span.start):
            return None
        start = span.start + len(_CHECKSUM_KEY)
        return slice(start, start + len(BLANK_CHECKSUM))

    def _checksum(self, digits: slice) -> bytes:
        """The CRC-32 of the whole file, with its own digits taken as zeros."""
        view, crc = memoryview(self._content), 0
        for part in (view[: digits.start], BLANK_CHECKSUM.encode(), view[digits.stop :]):
            crc = zlib.crc32(part, crc)
        return b"%08x" % crc

    def _read(self, kind: str, at: int) -> int:
        if not 0 <= at <= len(self._content) - struct.calcsize(kind):
            raise ValueError("an offset points outside the file")
        return struct.unpack_from(kind, self._content, at)[0]

    def _follow(self, at: int) -> int:
        return at + self._read("<I", at)

    def _field(self, table: int, number: int) -> int | None:
        vtable, slot = table - self._read("<i", table), 4 + 2 * number
        offset = self._read("<H", vtable + slot) if slot < self._read("<H", vtable) else 0
        return table + offset if offset else None

    def _scalar(self, table: int, number: int, kind: str, default: int) -> int:
        at = self._field(table, number)
        return default if at is None else self._read(kind, at)

    def _numbers(self, fields: Iterable[int | None]) -> dict[int, int]:
        """By place. A field that holds 0 is not stored."""
        return {at: self._read("<I", at) for at in fields if at is not None}

    def _vector(self, table: int, number: int, width: int) -> range:
        """Where each element lies."""
        if (at := self._field(table, number)) is None:
            return range(0)
        start = self._follow(at) + 4
        stop = start + width * self._read("<I", start - 4)
        if stop > len(self._content):
            raise ValueError("a vector runs past the end of the file")
        return range(start, stop, width)

    def _bytes(self, table: int, number: int) -> slice:
        places = self._vector(table, number, 1)
        return slice(places.start, places.stop)

    def _tables(self, table: int, number: int) -> Iterator[int]:
        return map(self._follow, self._vector(table, number, 4))
