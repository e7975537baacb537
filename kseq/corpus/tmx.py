"""TMX translation memories, read as a stream."""

from collections.abc import Iterator
from xml.etree import ElementTree

from kseq.core.errors import KseqError
from kseq.corpus.records import Record, read_records
from kseq.corpus.report import Pair, Report
from kseq.corpus.streams import File

_XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
# These hold the formatting codes of the original document, not words.
_CODE_TAGS = {"bpt", "ept", "it", "ph", "ut"}


def read_tmx(file: File, request: Pair | None, report: Report) -> Iterator[Pair]:
    return read_records(_units(file), request, report)


def _units(file: File) -> Iterator[Record]:
    source_language, number, body = "", 0, None
    with file.open() as stream:
        try:
            for event, element in ElementTree.iterparse(stream, ("start", "end")):
                tag = _tag(element)
                if tag == "header":
                    source_language = element.get("srclang", "").lower()
                elif tag == "body":
                    body = element
                elif tag == "tu" and event == "end" and body is not None:
                    number += 1
                    yield f"unit {number}", _segments(element, source_language)
                    body.clear()
        # The last two are how the parser refuses an encoding.
        except (ElementTree.ParseError, LookupError, ValueError) as error:
            raise KseqError(
                f"{file} is not valid XML ({error}). Export it again as TMX in UTF-8."
            ) from None


def _segments(unit: ElementTree.Element, source_language: str) -> dict[str, str]:
    """The text in each language, the source's first."""
    segments = [
        (variant.get(_XML_LANG, variant.get("lang", "")).lower(), _text(segment))
        for variant in unit.iterfind("{*}tuv")
        for segment in variant.iterfind("{*}seg")
    ]
    primary = source_language.partition("-")[0]
    segments.sort(key=lambda s: (s[0] != source_language, s[0].partition("-")[0] != primary))
    return dict(segments)


def _text(segment: ElementTree.Element) -> str:
    for element in segment.iter():
        if _tag(element) in _CODE_TAGS:
            element.text, element[:] = None, []
    return "".join(segment.itertext())


def _tag(element: ElementTree.Element) -> str:
    return element.tag.rpartition("}")[2]
