"""Find the cues of a SubRip or WebVTT file."""

from collections.abc import Iterator
from dataclasses import dataclass

import regex

from kseq.documents.document import Document

_BLOCK = regex.compile(r"(?m)^.*\S.*(?:\n.*\S.*)*+")
_TIME = r"(?:(\d{1,4}):)?(\d\d?):(\d\d?)[,.](\d{1,3})"
_TIMING = regex.compile(rf"\s*{_TIME}\s*-->\s*{_TIME}(?:\s.*)?")
_NOT_A_CUE = regex.compile(r"(?:NOTE|STYLE|REGION)(?:\s|$)")


@dataclass
class Cue:
    start: float  # seconds
    end: float
    first_line: int  # of its text
    lines: list[str]


def read_cues(document: Document, is_vtt: bool) -> Iterator[Cue]:
    if is_vtt and not regex.match(r"\s*WEBVTT(?:\s|$)", document.text):
        raise document.error(1, "a WebVTT file starts with the line WEBVTT. Add it.")
    example = "00:01:02,500 --> 00:01:04,000".replace(",", "." if is_vtt else ",")
    for index, block in enumerate(_BLOCK.finditer(document.text)):
        line, lines = document.line_at(block.start()), block[0].split("\n")
        if is_vtt and (index == 0 or _NOT_A_CUE.match(block[0])):
            _refuse_timings(document, line, lines)
            continue
        has_name = "-->" not in lines[0] and len(lines) > 1
        if has_name and (is_vtt or lines[0].strip().isdigit()):
            line, lines = line + 1, lines[1:]
        if not (timing := _TIMING.fullmatch(lines[0])):
            raise document.error(
                line,
                f"expected a cue's times, such as {example}, but found {lines[0][:40]!r}. "
                "Correct them, or remove the blank line before this if it is inside a cue.",
            )
        _refuse_timings(document, line + 1, lines[1:])
        times = timing.groups("0")
        yield Cue(_seconds(*times[:4]), _seconds(*times[4:]), line + 1, lines[1:])


def _refuse_timings(document: Document, first_line: int, lines: list[str]) -> None:
    for number, line in enumerate(lines, first_line):
        if regex.match(r"\s*[\d:,.]+\s*-->\s*\d", line):
            raise document.error(number, "this cue has no blank line before it. Add one.")


def _seconds(hours: str, minutes: str, seconds: str, fraction: str) -> float:
    return int(hours) * 3600 + int(minutes) * 60 + float(f"{seconds}.{fraction}")
