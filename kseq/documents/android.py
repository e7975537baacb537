"""Android's string resources. expat finds the strings, which are edited in place."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path
from xml.parsers import expat

import regex

from kseq.documents.document import Document
from kseq.documents.passages import PRINTF, Passage, Piece, join, split, tag_kind
from kseq.text.spans import Kind, Span

_SYNTAX = regex.compile(
    r"(?s)\\u(?P<code>\p{AHex}{4})|\\(?P<escaped>.)|(?P<quote>\")|(?P<space>[ \t\n]++)"
    r"|(?P<sign>&(?:#?\w++;)?)"
    rf"|(?P<tag></?[A-Za-z][^<>]*+>)|(?P<argument>(?!(?<=\d)%\p{{L}}{{2}}){PRINTF})"
)
_REFERENCE = regex.compile(r"\s*+[@?][\w.:/*+]++\s*+")
_XML = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})
_ESCAPES = {"\\": "\\\\", "'": "\\'", '"': '\\"', "\n": "\\n", "\t": "\\t"}
_FOLDER = regex.compile(r"values-(?:b\+)?([a-z]{2,3})(?:[-+].*)?")


@dataclass
class _Node:
    """An element, or with no name a comment, an entity or a CDATA mark."""

    name: str
    start: int
    attributes: dict[str, str] = field(default_factory=dict)
    children: list["_Node | str"] = field(default_factory=list)
    inner_start: int = 0
    inner_end: int = 0
    end: int = 0


def translate(document: Document) -> str:
    """Translate the strings, plurals and string arrays that are translatable."""
    root = _parse(document)
    source = _locale(document.path) or root.attributes.get("tools:locale", "")
    document.check_languages(source, _locale(document.out))
    strings = [_String(document, node) for node in _strings(root)]
    translations = document.translate([string.passage for string in strings])
    return document.edited(
        (string.start, string.end, string.write(pieces))
        for string, pieces in zip(strings, translations, strict=True)
        if pieces is not None
    )


class _String:
    """A resource's value, read as aapt reads it, and written back in the same style."""

    def __init__(self, document: Document, node: _Node) -> None:
        self._text = document.text
        inner = self._text[node.inner_start : node.inner_end]
        value = inner.strip(" \t\n")
        self.start = node.inner_start + inner.index(value)
        self.end = self.start + len(value)
        self._in_cdata = bool(regex.fullmatch(r"(?s)<!\[CDATA\[(?:(?!\]\]>).)*+\]\]>", value))
        self._in_quotes = bool(regex.fullmatch(r'(?s)"(?:[^"\\<]|\\.|<[^>]*+>)*+"', value))
        self._spellings = dict(_ESCAPES)
        self._quoting = False
        if not self._in_cdata:
            self._spellings |= {"&": "&amp;", "<": "&lt;", ">": "&gt;"}
        content = list(self._content(node))
        if content and isinstance(content[0], str):
            content[0] = content[0].lstrip(" \t\n")
        if content and isinstance(content[-1], str):
            content[-1] = content[-1].rstrip(" \t\n")
        pieces: list[Piece] = []
        for part in [] if _REFERENCE.fullmatch(value) else content:
            pieces += split(part, _SYNTAX, self._read) if isinstance(part, str) else [part]
        self.passage = Passage(document.line_at(self.start), pieces)

    def write(self, pieces: list[Piece]) -> str:
        value = join(pieces, lambda text: "".join(map(self._spell, text)))
        if self._in_quotes:
            return f'"{value}"'
        # Outside quotes, aapt drops such spaces, and takes a leading @ or ? for a reference.
        value = regex.sub(r"<[^<>]*+>(*SKIP)(*FAIL)|^ | $|(?<= ) ", r"\\u0020", value)
        value = regex.sub(r"^[@?]", r"\\\g<0>", value)
        return f"<![CDATA[{value.replace(']]>', ']]]]><![CDATA[>')}]]>" if self._in_cdata else value

    def _spell(self, character: str) -> str:
        is_illegal = character < " " or character in "\ufffe\uffff"  # in XML
        return self._spellings.get(
            character, f"\\u{ord(character):04X}" if is_illegal else character
        )

    def _content(self, node: _Node) -> Iterator[Piece]:
        """Character data, which still has Android's escapes, and the XML between it."""
        children = (
            child
            for child in node.children
            if isinstance(child, str) or self._raw(child) not in ("<![CDATA[", "]]>")
        )
        for is_text, run in groupby(children, lambda child: isinstance(child, str)):
            if is_text:
                yield "".join(map(str, run))
                continue
            for child in run:
                assert isinstance(child, _Node)
                raw = self._raw(child)
                if child.name.endswith(":g") or raw.startswith("&"):  # xliff:g is not translated
                    yield Span(Kind.POSITIONAL if "%" in raw else Kind.WORD, raw)
                elif not child.children:
                    yield Span(tag_kind(raw) if raw.endswith("/>") else Kind.ORNAMENT, raw)
                else:
                    for part in (
                        self._text[child.start : child.inner_start],
                        child,
                        self._text[child.inner_end : child.end],
                    ):
                        if isinstance(part, str):
                            yield Span(tag_kind(part), part)
                        else:
                            yield from self._content(part)

    def _raw(self, node: _Node) -> str:
        return self._text[node.start : node.end]

    def _read(self, match: regex.Match[str]) -> Piece:
        if match["quote"]:
            self._quoting = not self._quoting
            return ""
        if match["space"]:
            return match[0] if self._quoting else " "
        if match["argument"]:
            return Span(Kind.POSITIONAL, match[0].translate(_XML))
        if match["tag"] or match["sign"]:  # HTML, for Html.fromHtml
            kind = tag_kind(match[0]) if match["tag"] else Kind.WORD
            return Span(kind, match[0].translate({} if self._in_cdata else _XML))
        if match["escaped"] == "t":
            return Span(Kind.BREAK, match[0])
        if match["escaped"]:
            return "\n" if match["escaped"] == "n" else match["escaped"]
        character = chr(int(match["code"], 16))
        if regex.match(r"[\p{S}\p{Cs}\p{Cf}…•]", character):  # a model might lose these
            return Span(Kind.ORNAMENT, match[0])
        if character != " ":
            self._spellings[character] = match[0]
        return character


def _strings(root: _Node) -> Iterator[_Node]:
    def translatable(parent: _Node) -> Iterator[_Node]:
        for node in parent.children:
            if isinstance(node, _Node) and node.attributes.get("translatable") != "false":
                yield node

    for node in translatable(root):
        if node.name in ("plurals", "string-array"):
            yield from (item for item in translatable(node) if item.name == "item")
        elif node.name == "string" or node.attributes.get("type") == "string":
            yield node


def _locale(path: Path) -> str:
    folder = _FOLDER.fullmatch(path.parent.name)
    return folder[1] if folder else ""


def _parse(document: Document) -> _Node:
    """The root element, with each node's place in the text."""
    parser, content = expat.ParserCreate("utf-8"), document.text.encode()
    stack = [_Node("", 0)]
    unfinished: list[tuple[_Node, str]] = []  # expat says where a token starts, not where it ends
    byte = offset = 0

    def advance() -> int:
        nonlocal byte, offset
        offset += len(content[byte : parser.CurrentByteIndex].decode())
        byte = parser.CurrentByteIndex
        while unfinished:
            setattr(*unfinished.pop(), offset)
        return offset

    def start(name: str, attributes: dict[str, str]) -> None:
        node = _Node(name, advance(), attributes)
        if len(stack) == 1 and name != "resources":
            raise document.error(
                parser.CurrentLineNumber,
                f"the root is <{name}>, not <resources>. Of XML, give only Android's strings.xml.",
            )
        if len(stack) > 50:
            raise document.error(parser.CurrentLineNumber, "tags nest over 50 deep. Flatten them.")
        stack[-1].children.append(node)
        stack.append(node)
        unfinished.append((node, "inner_start"))

    def end(_: str) -> None:
        stack[-1].inner_end = advance()
        unfinished.append((stack.pop(), "end"))

    def characters(text: str) -> None:
        advance()
        stack[-1].children.append(text)

    def other(_: str) -> None:
        stack[-1].children.append(node := _Node("", advance()))
        unfinished.append((node, "end"))

    def declaration(_: str, encoding: str | None, __: int) -> None:
        if encoding and encoding.lower() not in ("utf-8", "utf8"):
            raise document.error(1, f"the encoding is {encoding}. Save and declare it as UTF-8.")

    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler, parser.XmlDeclHandler = characters, declaration
    parser.DefaultHandler = other  # which also leaves a DOCTYPE's entities unexpanded
    try:
        parser.Parse(content, True)
    except expat.ExpatError as error:
        raise document.error(
            error.lineno,
            f"not valid XML: {expat.ErrorString(error.code)} at column {error.offset + 1}. "
            "Close each tag, and write & as &amp; and < as &lt;.",
        ) from None
    return next(node for node in stack[0].children if isinstance(node, _Node) and node.name)
