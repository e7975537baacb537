"""A Markdown parser that keeps the spelling of inline markup, and the way back to Markdown."""

from collections.abc import Callable, Iterator
from typing import Any

import regex
from markdown_it import MarkdownIt, rules_inline
from markdown_it.common.utils import unescapeAll
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from kseq.documents.passages import Piece, tag_kind
from kseq.text.spans import Kind, Span

# Common extensions, which CommonMark takes for text.
_EXTENSIONS = regex.compile(
    r"(?m)(?P<BREAK>^ *+(?:\[[ xX]\] |\[\^[^\]\s]++\]: ?|\[![A-Za-z]++\]|(?::::|!!!).*+)"
    r"|\{#[\w-]++\}$|^\{[{%].*[%}]\}$|^\$\$[^$]++\$\$$)"
    r"|(?P<ORNAMENT>\[\^[^\]\s]++\]|(?<!\w):[a-z][a-z\d_+-]*+:(?!\w))"
    r"|(?P<WORD>\[\[[^\[\]\n]++\]\]|\$\$[^$]++\$\$|\$(?![\s\d])[^$\n]++(?<!\s)\$(?!\w)"
    r"|\{\{[^{}\n]*+\}\}|\{%[^{}\n]*%\}|<(?:code|kbd|samp)>[^<]*+</(?:code|kbd|samp)>)"
)
_SPECIAL = regex.compile(
    r"(?:https?://|www\.)[^\s<*`\[\]]++(*SKIP)(*FAIL)|[\\`*\[\]<~]|&(?=#?\w+;)|(?<!\w)_|_(?!\w)"
)
_BLOCK_START = regex.compile(r"(?m)^ *+(?:\d++\K[.)](?!\S)|\K[-+#>=])")
_ORDINARY = regex.compile(r"[\p{L}\s.,;:!?'\"‘’“”«»()_–—-]")  # a model might lose other signs
_ESCAPE = regex.compile(r"\\.|&#?\w+;")
_HTML = {"*": "em", "_": "em", "**": "strong", "__": "strong", "~~": "del"}

_Rule = Callable[[StateInline, bool], bool]


def make_parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"maxNesting": 100}).enable(["table", "strikethrough"])
    parser.disable("text_join")  # which would forget how a character was escaped
    parser.inline.ruler.before("text", "extension", _extension)
    for name, rule in [
        ("newline", rules_inline.newline),
        ("escape", rules_inline.escape),
        ("backticks", rules_inline.backtick),
        ("link", rules_inline.link),
        ("image", rules_inline.image),
        ("autolink", rules_inline.autolink),
    ]:
        parser.inline.ruler.at(name, _with_source(rule))
    return parser


def _extension(state: StateInline, silent: bool) -> bool:
    if not (match := _EXTENSIONS.match(state.src, state.pos, state.posMax)):
        return False
    if state.src[match.end() :][:1] == "(" and match[0].endswith("]"):  # a link after all
        return False
    if not silent:
        token = state.push("extension", "", 0)
        token.content, token.info = match[0], str(match.lastgroup)
    state.pos = match.end()
    return True


def _with_source(rule: _Rule) -> _Rule:
    """Have a rule note what it read on its last token: markdown-it keeps no inline positions."""

    def noting(state: StateInline, silent: bool) -> bool:
        start, count = state.pos, len(state.tokens)
        if not rule(state, silent):
            return False
        if len(state.tokens) > count:
            token, source = state.tokens[-1], state.src[start : state.pos]
            token.meta["source"] = source
            if token.type in ("link_close", "image") and token.markup != "autolink":
                opening = start + (token.type == "image")
                closing = state.md.helpers.parseLinkLabel(state, opening)
                target = state.src[closing + 1 : state.pos]
                if target in ("", "[]"):  # the text was also the label, and is about to change
                    target = state.src[opening : closing + 1]
                token.meta["target"] = target
        return True

    return noting


class Inline:
    """The content of a paragraph, heading or cell, as `pieces`."""

    def __init__(self, tokens: list[Token], keep_lines: bool) -> None:
        self._keep_lines = keep_lines
        self._spellings: dict[str, str] = {}
        self._plain: set[str] = set()
        self.pieces = list(self._read(tokens))

    def write(
        self, pieces: list[Piece], parser: MarkdownIt, references: dict[str, Any], glue: str
    ) -> str:
        """Markdown with the markup of `pieces` and no other, escaped no more than that takes.

        `glue` stands for the spaces inside markup.
        """
        spellings = {ord(c): spelt for c, spelt in self._spellings.items() if c not in self._plain}

        def written(escape: bool, as_html: bool) -> str:
            parts = []
            for piece in pieces:
                if isinstance(piece, str):
                    parts.append(
                        _escape(piece, spellings) if escape else piece.translate(spellings)
                    )
                elif as_html and piece.text in _HTML:
                    parts.append(f"<{'/' * (piece.kind is Kind.CLOSING)}{_HTML[piece.text]}>")
                else:
                    parts.append(piece.text.replace(" ", glue))
            text = "".join(parts)
            return _BLOCK_START.sub(r"\\\g<0>", text) if escape else text

        for escape in (False, True):
            text = written(escape, as_html=False)
            blocks = parser.parse(text.replace(glue, " "), dict(references))
            if [block.type for block in blocks] == ["paragraph_open", "inline", "paragraph_close"]:
                read = Inline(blocks[1].children or [], self._keep_lines).pieces
                if _outline(read) == _outline(pieces):
                    return text
        return written(escape=True, as_html=True)  # emphasis cannot stand just anywhere

    def _read(self, tokens: list[Token]) -> Iterator[Piece]:
        tokens = [token for token in tokens if token.type != "text" or token.content]
        for index, token in enumerate(tokens):
            before, after = tokens[max(0, index - 1)], tokens[min(index + 1, len(tokens) - 1)]
            if (token.markup, token.type) == ("autolink", "link_close"):
                yield Span(Kind.WORD, token.meta["source"])
            if token.markup == "autolink" or (before.markup, before.nesting) == ("autolink", 1):
                continue
            match token.type:
                case "text":
                    self._plain.update(token.content)
                    yield token.content
                case "text_special" if _ORDINARY.fullmatch(token.content):
                    self._spellings[token.content] = token.markup
                    yield token.content
                case "text_special":
                    yield Span(Kind.WORD, token.markup)
                case "softbreak":
                    stays = self._keep_lines or "BREAK" in (before.info, after.info)
                    stays |= "target" in before.meta and after.type in ("link_open", "image")
                    yield Span(Kind.BREAK, "\n") if stays else " "
                case "hardbreak":
                    yield Span(Kind.BREAK, "\\\n" if "\\" in token.meta["source"] else "  \n")
                case "extension":
                    yield Span(Kind[token.info], token.content)
                case "code_inline":
                    yield Span(Kind.WORD, token.meta["source"].replace("\n", " "))
                case "html_inline":
                    yield Span(tag_kind(token.content), token.content)
                case "link_open":
                    yield Span(Kind.OPENING, "[")
                case "link_close":
                    yield Span(Kind.CLOSING, "]" + token.meta["target"])
                case "image":
                    yield Span(Kind.OPENING, "![")
                    yield from self._read(token.children or [])
                    yield Span(Kind.CLOSING, "]" + token.meta["target"])
                case _:  # emphasis and strikethrough
                    yield Span(Kind.OPENING if token.nesting > 0 else Kind.CLOSING, token.markup)


def _escape(text: str, spellings: dict[int, str]) -> str:
    special = {match.start() for match in _SPECIAL.finditer(text)}
    if text.endswith("!"):  # before a link, it would make an image
        special.add(len(text) - 1)
    return "".join(
        spellings.get(ord(c), f"\\{c}" if index in special else c) for index, c in enumerate(text)
    )


def _outline(pieces: list[Piece]) -> tuple[list[tuple[Kind, str]], list[str]]:
    """The markup and the words, to compare."""
    markup, text = [], ""
    for piece in pieces:
        if isinstance(piece, str):
            text += piece
        elif _ESCAPE.fullmatch(piece.text):
            text += unescapeAll(piece.text)
        elif piece.text != "\n":
            markup.append((piece.kind, piece.text))
        else:
            text += " "
    return markup, text.split()
