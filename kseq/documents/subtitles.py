"""Subtitles. Each sentence is translated whole, then shared out among the lines that it had."""

import html
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import accumulate, groupby
from pathlib import Path

import regex

from kseq.documents.cues import Cue, read_cues
from kseq.documents.document import Document, Edit
from kseq.documents.passages import Passage, Piece, join, split, tag_kind
from kseq.text.sentences import UNSPACED, split_sentences
from kseq.text.spans import Kind, Span

_LONGEST_PAUSE = 3  # seconds, within one sentence
_MOST_CUES = 6  # in one passage, or captions with no punctuation would drift from their times
_TAG = regex.compile(r"</?[A-Za-z][^<>]*+>|<\d[\d:.]*+>|\{(?:\\|[A-Za-z]:)[^{}]*+\}")
_PADDING = rf"{_TAG.pattern}|[\s♪♫]|&(?:nbsp|lrm|rlm);"
_TURN = r"[-‐–—](?!\d)|>>|&gt;&gt;|\p{Lu}[\p{Lu}\d .']++:(?!\S)"  # a dash, or a speaker's name
_ELLIPSIS = r"(?:\.\.\.|…)"
_LEAD = regex.compile(rf"(?:(?P<turn><v[ .][^<>]*+>|{_TURN})|{_PADDING}|{_ELLIPSIS})*+")
_TAIL = regex.compile(rf"(?r)(?:{_PADDING})*")
_SOUND = regex.compile(r"\[[^\[\]]++\]|\([^()]++\)")
_VTT_MARKUP = regex.compile(rf"{_TAG.pattern}|&(?:amp|lt|gt);")
_WORD = regex.compile(rf"(?V1)\s*+(?:[{UNSPACED}]\p{{P}}*+|[\S--[{UNSPACED}]]++)|\s++")


@dataclass
class _Line:
    """A line of a cue. Its `lead` and `tail`, such as a dash or italics, stay where they are."""

    cue: Cue
    number: int
    lead: str
    body: list[Piece]
    tail: str
    starts_turn: bool
    is_sound: bool  # [door slams]

    @property
    def words(self) -> str:
        return "".join(piece for piece in self.body if isinstance(piece, str))


def translate(document: Document) -> str:
    """Translate the text of the cues. Their numbers, times, settings and styling stay."""
    is_vtt = document.path.suffix.lower() == ".vtt"
    cues = list(read_cues(document, is_vtt))
    header = regex.match(r"WEBVTT.*(?:\n.+)*?\nLanguage: *(\S+)", document.text)
    source = header[1] if header else _locale(document.path)
    document.check_languages(source, _locale(document.out))

    escape = _escape_vtt if is_vtt else _escape_srt
    runs = list(_runs([line for cue in cues for line in _lines(cue, is_vtt)]))
    passages = [
        Passage(run[0].number, [piece for line in run for piece in (" ", *line.body)][1:])
        for run in runs
    ]
    edits = [
        edit
        for run, pieces in zip(runs, document.translate(passages), strict=True)
        if pieces is not None
        for edit in _share_out(document, run, pieces, escape)
    ]
    if header and document.target_language:
        edits.append((*header.span(1), document.target_language))
    return document.edited(edits)


def _locale(path: Path) -> str:
    return Path(path.stem).suffix[1:]  # film.it.srt


def _escape_vtt(text: str) -> str:
    return html.escape(text, quote=False)


def _escape_srt(text: str) -> str:
    return regex.sub("--+>", "->", text)  # SubRip has no escapes, and an arrow marks times


def _lines(cue: Cue, is_vtt: bool) -> Iterator[_Line]:
    text = "\n".join(cue.lines)
    bodies, turns, position = [], [], 0
    for line in cue.lines:
        lead = _LEAD.match(text, position, position + len(line))
        assert lead  # it and the tail match the empty string
        tail = _TAIL.match(text, lead.end(), position + len(line))
        assert tail
        bodies.append([lead.end(), tail.start()])
        turns.append(bool(lead["turn"]))
        position += len(line) + 1

    # A tag whose partner is among the words has to move with it.
    opened = []
    for tag in _TAG.finditer(text):
        if tag_kind(tag[0]) is Kind.OPENING:
            opened.append(tag)
        elif tag_kind(tag[0]) is Kind.CLOSING and opened:
            pair = (opened.pop(), tag)
            if any(start <= one.start() < end for one in pair for start, end in bodies):
                for one in pair:
                    body = bodies[text.count("\n", 0, one.start())]
                    body[:] = min(body[0], one.start()), max(body[1], one.end())

    position = 0
    for index, (line, (start, end)) in enumerate(zip(cue.lines, bodies, strict=True)):
        if is_sound := bool(_SOUND.fullmatch(text, start, end)):
            start, end = start + 1, end - 1
        pieces = split(text[start:end], _VTT_MARKUP if is_vtt else _TAG, _span)
        yield _Line(
            cue,
            cue.first_line + index,
            text[position:start],
            [html.unescape(one) if is_vtt and isinstance(one, str) else one for one in pieces],
            text[end : position + len(line)],
            turns[index],
            is_sound,
        )
        position += len(line) + 1


def _span(markup: regex.Match[str]) -> Span:
    return Span(Kind.WORD if markup[0].startswith("&") else tag_kind(markup[0]), markup[0])


def _runs(lines: list[_Line]) -> Iterator[list[_Line]]:
    """Group the lines that a sentence runs over."""
    run: list[_Line] = []
    for line in lines:
        cues = {id(one.cue) for one in (*run[-50:], line)}
        if run and (len(cues) > _MOST_CUES or not _goes_on(run[-1], line)):
            yield run
            run = []
        # These dots only say that the sentence goes on, so the model does not get them.
        last = run[-1].body[-1] if run else None
        if isinstance(last, str) and (dots := regex.search(rf"{_ELLIPSIS}$", last)):
            run[-1].body[-1], run[-1].tail = last[: dots.start()], dots[0] + run[-1].tail
        run.append(line)
    if run:
        yield run


def _goes_on(line: _Line, following: _Line) -> bool:
    before, after = line.words.strip(), following.words.strip()
    if following.starts_turn or not (before and after):
        return False
    if line.is_sound or following.is_sound:
        return False
    if following.cue is not line.cue:
        is_caption = len(before) > 3 and before.isupper() and not after.isupper()  # CHAPTER ONE
        is_sung = regex.search("[♪♫]", line.tail + following.lead)
        if is_caption or is_sung or not -1 < following.cue.start - line.cue.end <= _LONGEST_PAUSE:
            return False
    ends = accumulate(map(len, split_sentences(f"{before} {after}")))
    return len(before) + 1 not in ends


def _share_out(
    document: Document, run: list[_Line], pieces: list[Piece], escape: Callable[[str], str]
) -> Iterator[Edit]:
    cues = [list(lines) for _, lines in groupby(run, lambda line: id(line.cue))]
    shares = _divide(_words(pieces), [sum(len(line.words) for line in lines) for lines in cues])
    opened: list[Span] = []
    closers = _closers(pieces)
    shown = [""]
    for lines, share in zip(cues, shares, strict=True):
        # Styling ends with its cue, so a pair that is cut is closed there and opened again.
        reopened = join(opened)
        for piece in (piece for word in share for piece in word):
            if piece in closers:
                assert isinstance(piece, Span)
                opened.append(piece)
            elif opened and piece is closers[opened[-1]]:
                opened.pop()
        parts = _divide(share, [len(line.words) for line in lines])
        texts = ["".join(join(word, escape) for word in part).strip() for part in parts if part]
        if texts:
            texts[0] = reopened + texts[0]
            texts[-1] += join(closers[tag] for tag in reversed(opened))
        shown = texts or [" ".join(shown)]  # with too few words, the last ones stay on screen
        rows = [line.lead + text + line.tail for line, text in zip(lines, shown, strict=False)]
        for line in lines[len(rows) :]:  # an empty line would end the cue
            rows[-1] += line.lead.strip() + line.tail.strip()
        start, end = document.bounds(lines[0].number)[0], document.bounds(lines[-1].number)[1]
        yield start, end, "\n".join(rows)


def _closers(pieces: list[Piece]) -> dict[Piece, Span]:
    closers: dict[Piece, Span] = {}
    opened = []
    for piece in pieces:
        if isinstance(piece, Span) and piece.kind is Kind.OPENING:
            opened.append(piece)
        elif isinstance(piece, Span) and piece.kind is Kind.CLOSING and opened:
            closers[opened.pop()] = piece
    return closers


def _words(pieces: list[Piece]) -> list[list[Piece]]:
    """Split at the places where a line may end. Each word has its tags and the space before it."""
    words: list[list[Piece]] = [[]]
    for piece in pieces:
        if isinstance(piece, Span):
            words[-1].append(piece)
            continue
        for index, word in enumerate(_WORD.findall(piece)):
            if (index or word[0].isspace()) and _text(words[-1]).strip():
                words.append([])
            words[-1].append(word)
    if len(words) > 1 and not _text(words[-1]).strip():
        words[-2:] = [words[-2] + words[-1]]
    return words


def _text(word: list[Piece]) -> str:
    return "".join(piece for piece in word if isinstance(piece, str))


def _divide(words: list[list[Piece]], weights: list[int]) -> list[list[list[Piece]]]:
    """Cut `words` in proportion to `weights`, at punctuation if some is near."""
    texts = [_text(word) for word in words]
    ends = [0, *accumulate(map(len, texts))]
    cuts = [0]
    for index, passed in enumerate(accumulate(weights[:-1]), 1):
        ideal = ends[-1] * passed / max(1, sum(weights))
        first = min(cuts[-1] + 1, len(words))
        last = max(first, len(words) - (len(weights) - index))  # a word for each later share
        costs = {
            cut: abs(ends[cut] - ideal) - 8 * bool(cut and texts[cut - 1][-1:] in ",;:.!?，。")
            for cut in range(first, last + 1)
        }
        cuts.append(min(costs, key=costs.__getitem__))
    return [words[start:end] for start, end in zip(cuts, [*cuts[1:], len(words)], strict=True)]
