"""JSON locale files: the string values change, in place."""

import json
from collections.abc import Iterator
from pathlib import Path

import regex

from kseq.documents.document import Document
from kseq.documents.passages import Passage, Piece, join, split
from kseq.text.spans import Kind, Span

_STRING = regex.compile(r'"(?:[^"\\]|\\.)*+"')
_MARKUP = regex.compile(
    # i18next's $t(key), vue-i18n's @:key and a browser extension's $NAME$
    r"(?P<WORD>\$t\([^()]*+\)|@(?:\.\w++)?:\w++(?:[.-]\w++)*+|\$\w++\$)"
    r"|(?P<BREAK> *+\|++ *+|\t++)"  # | parts plural forms in vue-i18n and Polyglot
)
# ICU MessageFormat: {count, plural, one {# file} other {# files}}
_BRACED = r"(?<braced>\{(?:[^{}]++|(?&braced))*+\})"
_CHOICE = regex.compile(
    r"\{\s*+\w++\s*+,\s*+(?:plural|select|selectordinal)\s*+,(?:\s*+offset:\s*+\d++)?"
    rf"(?:\s*+=?[\w-]++\s*+(?<branch>(?&braced)))++\s*+\}}(?(DEFINE){_BRACED})"
)
_BRANCH_MARKUP = regex.compile(rf"{_MARKUP.pattern}|(?P<WORD>#|\{{[^{{}}]*+\}})")


def translate(document: Document) -> str:
    """Translate each value that is a message. Keys, order, numbers and layout stay."""
    text = document.text
    try:
        # Objects become tuples of pairs, which keep a repeated key.
        root = json.loads(text, object_pairs_hook=tuple, parse_int=float)
        wanted = list(_messages(root, _is_extension(document.path, root)))
        literals = [one for one, want in zip(_STRING.finditer(text), wanted, strict=True) if want]
        passages = [
            Passage(document.line_at(literal.start()), list(_pieces(json.loads(literal[0]))))
            for literal in literals
        ]
    except json.JSONDecodeError as error:
        raise document.error(
            error.lineno,
            f"not valid JSON ({error.msg.removesuffix(' at')} at column {error.colno}). "
            "Correct it; JSON allows no comments or trailing commas.",
        ) from None
    except RecursionError:
        raise document.error(1, "the JSON is nested too deeply. Flatten it.") from None
    document.check_languages(_locale(document.path), _locale(document.out))

    in_ascii = text.isascii() and "\\u" in text
    edits = []
    for literal, pieces in zip(literals, document.translate(passages), strict=True):
        if pieces is None:
            continue
        message = join(pieces)
        if _CHOICE.search(message) and not regex.search("'[{}#]", literal[0]):
            message = regex.sub("'(?=[{}#])", "’", message)  # to ICU, it would start a quotation
        spelt = json.dumps(message, ensure_ascii=in_ascii)
        edits.append((*literal.span(), spelt.replace("/", "\\/") if "\\/" in literal[0] else spelt))
    return document.edited(edits)


def _messages(value: object, is_extension: bool, wanted: bool = True) -> Iterator[bool]:
    """For each string in the file, keys included, whether it is to be translated."""
    if isinstance(value, str):
        yield wanted
    elif isinstance(value, list):
        for item in value:
            yield from _messages(item, is_extension, wanted)
    elif isinstance(value, tuple):
        for key, item in value:
            yield False
            is_note = key.startswith(("@", "$schema"))  # ARB's and MediaWiki's metadata
            is_note |= is_extension and isinstance(item, str) and key != "message"
            yield from _messages(item, is_extension, wanted and not is_note)


def _is_extension(path: Path, root: object) -> bool:
    """Whether this is a browser extension's file, whose other fields are notes."""
    return (
        path.name == "messages.json"
        and isinstance(root, tuple)
        and all(isinstance(item, tuple) and "message" in dict(item) for _, item in root)
    )


def _locale(path: Path) -> str:
    """From it.json, app.it.json or locales/it/app.json."""
    in_folder = path.parent.parent.name in ("locales", "_locales", "i18n", "lang")
    return path.parent.name if in_folder else path.stem.rpartition(".")[2]


def _pieces(message: str, markup: regex.Pattern[str] = _MARKUP) -> Iterator[Piece]:
    position = 0
    for choice in _CHOICE.finditer(message):
        yield from split(message[position : choice.start()], markup)
        position = choice.start()
        for start, end in choice.spans("branch"):
            yield Span(Kind.BREAK, message[position : start + 1])
            yield from _pieces(message[start + 1 : end - 1], _BRANCH_MARKUP)
            position = end - 1
        yield Span(Kind.BREAK, message[position : choice.end()])
        position = choice.end()
    yield from split(message[position:], markup)
