"""TMX translation memories, read as a stream."""

import re
from collections.abc import Iterator
from xml.etree import ElementTree

from kseq.core.errors import KseqError, option
from kseq.corpus.records import Record, read_records
from kseq.corpus.report import Pair, Report
from kseq.corpus.streams import File

_XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
# These hold the formatting codes of the original document, not words.
_CODE_TAGS = {"bpt", "ept", "it", "ph", "ut"}
# Codes that part words: by TMX's types for line, column and page breaks, or by the code itself.
_BREAK_TYPE = re.compile(
    r"(x-)?(lb|cb|pb|br|tab|nbsp|(line-?|page-?)?break|newline)", re.IGNORECASE
)
_BREAK_CODE = re.compile(
    r"</?(\w+:)?(br|hr|p|div|li|t[dhr]|h[1-6]|tab|line-break)\b"  # HTML and office documents
    r"|\\(line|par|page|tab|[nrt])\b|&nbsp;|&#(9|10|13|160);|^\s+$",
    re.IGNORECASE,
)
# An unexplained placeholder stands for a space where a new sentence or heading follows it.
_UNKNOWN = "\0"  # XML cannot hold it, and normalising drops it
_JOINED = re.compile(r"(?<=[\w.,:;!?])\0+(?=(\w))")


def read_tmx(file: File, request: Pair | None, report: Report) -> Iterator[Pair]:
    sources: set[str] = set()
    yield from read_records(_units(file, sources), request, report)
    if len(sources) > 1 and not request:
        report.doubt(
            f"The units name different source languages ({', '.join(sorted(sources)[:10])}), and "
            f"all were read in the commonest direction. To choose, give {option('columns')}."
        )


def _units(file: File, sources: set[str]) -> Iterator[Record]:
    """Each unit's segments. The languages that units name as source are added to `sources`."""
    default, number, body = "", 0, None
    with file.open() as stream:
        try:
            for event, element in ElementTree.iterparse(stream, ("start", "end")):
                tag = _tag(element)
                if tag == "header":
                    default = _source_language(element)
                elif tag == "body":
                    body = element
                elif tag == "tu" and event == "end" and body is not None:
                    number += 1
                    if language := _source_language(element) or default:
                        sources.add(_primary(language))
                    yield f"unit {number}", _segments(element, language)
                    body.clear()
        # The last two are how the parser refuses an encoding.
        except (ElementTree.ParseError, LookupError, ValueError) as error:
            raise KseqError(
                f"{file} is not valid XML ({error}). Export it again as TMX in UTF-8."
            ) from None


def _source_language(element: ElementTree.Element) -> str:
    return element.get("srclang", "").lower().replace("*all*", "")


def _primary(tag: str) -> str:
    return tag.replace("_", "-").partition("-")[0]


def _segments(unit: ElementTree.Element, source_language: str) -> dict[str, str]:
    """The text in each language, the source's first."""
    segments = [
        (variant.get(_XML_LANG, variant.get("lang", "")).lower(), _text(segment))
        for variant in unit.iterfind("{*}tuv")
        for segment in variant.iterfind("{*}seg")
    ]
    primary = _primary(source_language)
    segments.sort(key=lambda s: (s[0] != source_language, _primary(s[0]) != primary))
    return dict(segments)


def _text(segment: ElementTree.Element) -> str:
    for element in segment.iter():
        if _tag(element) in _CODE_TAGS:
            element.text, element[:] = _stand_in(element), []
    text = "".join(segment.itertext())
    if _UNKNOWN not in text:
        return text
    return _JOINED.sub(lambda m: " " * (m[1].isupper() and not text[m.start() - 1].isupper()), text)


def _stand_in(code: ElementTree.Element) -> str:
    if _BREAK_TYPE.fullmatch(code.get("type", "")) or _BREAK_CODE.search(code.text or ""):
        return " "
    return _UNKNOWN if _tag(code) == "ph" else ""


def _tag(element: ElementTree.Element) -> str:
    return element.tag.rpartition("}")[2]
