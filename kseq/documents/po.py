"""gettext catalogues. polib reads them; they are edited in place, since it rewraps on saving."""

import gettext
from collections.abc import Iterator

import polib
import regex

from kseq.documents.document import Document, Edit
from kseq.documents.passages import PRINTF, Passage, Piece, join, split
from kseq.text.spans import Kind, find_verbatim

_CHECK = "Check the file with msgfmt."
_LINE = regex.compile(
    r'\s*+(?:#.*|(?:(?:msgctxt|msgid|msgid_plural|msgstr(?:\[\d\])?)\s++)?"(?:[^"\\]|\\.)*+"\s*+)?'
)
_ENTRY = regex.compile(
    r"(?:\s*+(?:(?P<flags>#,).*|#(?!\|).*))*+\s*+(?P<source>)"
    r'(?:(?:#|msgctxt|msgid\b|msgid_plural|").*\s*+)++'
    r'(?P<target>msgstr.*(?:\s*+(?:msgstr|").*)*+)'
)
_ESCAPES = r"(?P<BREAK>\\[trfv])|(?P<WORD>(?:[A-Za-z]:)?\\\\(?:\w|\\\\|\.\w)*+)"
_ESCAPES += r"|(?P<ORNAMENT>(?:\\(?:[0-7]{1,3}|x\p{AHex}+|[^trfv\\]))++(?:\[[\d;]*m)?)"
_MARKUP = regex.compile(_ESCAPES)
_FORMAT_MARKUP = regex.compile(f"{_ESCAPES}|(?P<POSITIONAL>{PRINTF})")
_PRINTF_FLAGS = {f"{name}-format" for name in ("c", "python", "php", "perl", "javascript", "objc")}
_CHARSET = regex.compile(r'(?im)^\s*"Content-Type:[^"]*?charset=\K(?!utf-8)[\w-]+')
_BLANK_RULE = "nplurals=INTEGER; plural=EXPRESSION;"  # as in a template
_DEFAULT_RULE = "nplurals=2; plural=(n != 1);"
_RULE = regex.compile(r"\s*nplurals\s*=\s*([1-9])\s*;\s*plural\s*=([^;]+)")


def translate(document: Document) -> str:
    """Fill the empty entries, and mark them fuzzy."""
    catalogue = _parse(document)
    header = catalogue.metadata
    document.check_languages(header.get("X-Source-Language", ""), header.get("Language", ""))
    empty = [
        (entry, place)
        for entry, place in _entries(document, catalogue)
        if not (entry.msgstr or any(entry.msgstr_plural.values()))
        and entry.msgid not in ("translator-credits", "translator_credits")  # for people's names
    ]
    has_plurals = any(entry.msgid_plural for entry, _ in empty)
    forms = _plural_forms(document, header.get("Plural-Forms", "")) if has_plurals else []
    sources = [
        [
            Passage(document.line_at(place.start("source")), _pieces(entry, text))
            for text in (_sources(entry, forms) if entry.msgid_plural else [entry.msgid])
        ]
        for entry, place in empty
    ]
    translations = iter(document.translate([one for passages in sources for one in passages]))

    edits: list[Edit] = []
    for (entry, place), passages in zip(empty, sources, strict=True):
        found = zip(passages, translations, strict=False)
        texts = [join(pieces or one.pieces, polib.escape) for one, pieces in found]
        keys = [f"msgstr[{i}]" for i in range(len(texts))] if entry.msgid_plural else ["msgstr"]
        edits.append((*place.span("target"), "\n".join(map(_field, keys, texts))))
        if not entry.fuzzy:
            at = place.end("flags") if place["flags"] else place.start("source")
            edits.append((at, at, " fuzzy," if place["flags"] else "#, fuzzy\n"))
    if charset := _CHARSET.search(document.text):
        edits.append((*charset.span(), "UTF-8"))
    if header.get("Plural-Forms") == _BLANK_RULE and (at := document.text.find(_BLANK_RULE)) > 0:
        edits.append((at, at + len(_BLANK_RULE), _DEFAULT_RULE))  # or msgfmt refuses the file
    return document.edited(edits)


def _parse(document: Document) -> polib.POFile:
    for number, line in enumerate(document.text.split("\n"), 1):
        if not _LINE.fullmatch(line):  # polib would take a string with no closing quote
            raise document.error(number, f"expected a comment or a whole quoted string. {_CHECK}")
    # polib knows only some escapes, so all but \n and \" pass through it as they are spelt.
    text = regex.sub(
        r"\\.", lambda m: m[0] if m[0][1] in 'n"' else m[0].replace("\\", "\\\\"), document.text
    )
    text = regex.sub(r"[\v\f\x1c-\x1e\x85\u2028\u2029]", " ", text)  # it ends a line at these
    try:
        return polib.pofile(text + "\n", encoding="utf-8")
    except OSError as error:
        found = regex.search(r"line (\d+)", str(error))
        line_number = int(found[1]) if found else 1
        raise document.error(line_number, f"this is out of place in an entry. {_CHECK}") from None


def _entries(
    document: Document, catalogue: polib.POFile
) -> Iterator[tuple[polib.POEntry, regex.Match[str]]]:
    """Each entry in use, with where its parts are in the text."""
    seen = set()
    for entry in catalogue:
        if entry.obsolete:
            continue
        line = entry.linenum or 1
        place = _ENTRY.match(document.text, document.bounds(line)[0])
        if not place:
            raise document.error(line, f"this entry has no msgstr. {_CHECK}")
        if (entry.msgctxt, entry.msgid) in seen:
            raise document.error(line, "this msgid is defined twice. Merge the two with msguniq.")
        seen.add((entry.msgctxt, entry.msgid))
        yield entry, place


def _plural_forms(document: Document, header: str) -> list[set[int]]:
    """For each form, the small counts that take it."""
    line = document.line_at(max(0, document.text.find("Plural-Forms:")))
    if header in ("", _BLANK_RULE):
        document.warn(line, "no Plural-Forms is set, so plurals get two forms. msginit sets it.")
        header = _DEFAULT_RULE
    try:
        if rule := _RULE.match(header):
            form = gettext.c2py(rule[2].strip())
            return [{n for n in range(200) if form(n) == index} for index in range(int(rule[1]))]
    except (ValueError, ZeroDivisionError):
        pass
    raise document.error(line, f"Plural-Forms is not a valid rule. {_CHECK}")


def _sources(entry: polib.POEntry, forms: list[set[int]]) -> list[str]:
    """What each plural form is translated from."""

    def arguments(text: str) -> int:
        return sum(span.kind in (Kind.WORD, Kind.POSITIONAL) for *_, span in find_verbatim(text))

    # Russian's form for 1 is also that for 21, where "One file" would be wrong.
    counted = len(forms) > 1 and arguments(entry.msgid) == arguments(entry.msgid_plural)
    return [
        entry.msgid if 1 in counts and (counted or max(counts) == 1) else entry.msgid_plural
        for counts in forms
    ]


def _pieces(entry: polib.POEntry, text: str) -> list[Piece]:
    return list(split(text, _FORMAT_MARKUP if _PRINTF_FLAGS & set(entry.flags) else _MARKUP))


def _field(key: str, escaped: str) -> str:
    """As gettext lays it out: a string for each line of the message."""
    lines = regex.findall(r"(?:[^\\]|\\[^n])*+\\n|.+", escaped)
    return f"{key} " + "\n".join(f'"{line}"' for line in ([""] * (len(lines) > 1) + lines or [""]))
