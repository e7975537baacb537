"""Source noise: a clean pair, rewritten as people type, so that a model learns to read both."""

import random
import unicodedata

import regex

from kseq.text.pairs import Pair

_WORD = regex.compile(r"\p{L}[\p{L}\p{M}]*")
_FINAL_STOP = regex.compile(r"(?<![.。])[.。।]$")
_COMMA = regex.compile(r"(?<!\d),|,(?!\d)|[，、،]")
_PUNCTUATION = regex.compile(r"(?<!\d)[,.:;]|[,.:;](?!\d)|[!?¡¿…\"«»“”„，、。！？،؟।]")
# Only on Latin, Greek and Cyrillic letters: in other scripts such marks are vowels or voicing.
_ACCENTS = regex.compile(r"(?<=[\p{Latin}\p{Greek}еЕ])[\u0300-\u036f]+")
_FINAL_ACCENT = regex.compile(r"(?<=\p{Latin})[\u0300\u0301](?!\p{L})")
_APOSTROPHE = regex.compile(r"(?<=\p{L})['’]")
_QUOTED = regex.compile(r'"([^"]+)"|“([^”]+)”|« ?([^»]+?) ?»|„([^“]+)“')
_QUOTES = (
    '"{}"',
    "“{}”",
    "“{}”",
    "«{}»",
    "«{}»",
    "« {} »",
    "„{}“",
    "‘{}’",
    "'{}'",
    "»{}«",
    "「{}」",
)
_DASH = regex.compile(r" (?:--?|[–—]) |(?<=\p{L})—(?=\p{L})")
_DASHES = (" - ", " – ", " — ", "—", " -- ")
_ELLIPSIS = regex.compile(r"\.{3}|…")
_KEYBOARDS = (
    ("qwertyuiop", "asdfghjkl", "zxcvbnm"),
    ("йцукенгшщзхъ", "фывапролджэ", "ячсмитьбю"),
    ("ςερτυθιοπ", "ασδφγηξκλ", "ζχψωβνμ"),
)
_NEIGHBOURS = {
    key: "".join(near[max(x - 1, 0) : x + 2] for near in rows[max(y - 1, 0) : y + 2])
    for rows in _KEYBOARDS
    for y, row in enumerate(rows)
    for x, key in enumerate(row)
}
_LONGEST_IN_CAPITALS = 40  # characters: capitals take about three times the tokens


def add_noise(pair: Pair, rng: random.Random) -> Pair:
    """Draw a few kinds of noise. The target changes only where a translation should follow suit."""
    source, target = _match_ends(pair, rng)
    if rng.random() < 0.25:
        source = _misspell(source, target, rng, stretch=rng.random() < 0.15)
    if rng.random() < 0.25:  # a chat message, whose habits come together
        source = _drop_accents(source.lower()) if rng.random() < 0.7 else source.lower()
        if rng.random() < 0.3:
            source = _APOSTROPHE.sub(rng.choice(("", " ")), source)
        return _PUNCTUATION.sub("", source).strip() or source, target
    for chance, change in ((0.45, _recase), (0.4, _retype_accents), (0.6, _retypeset)):
        if rng.random() < chance:
            source = change(source, rng)
    return (_COMMA.sub("", source) if rng.random() < 0.15 else source) or pair[0], target


def _match_ends(pair: Pair, rng: random.Random) -> Pair:
    """Change the first capital and the final stop on both sides: `gatto`, `Gatto`, `Gatto.`"""
    source, target = pair
    if source[:1].islower() and rng.random() < 0.7:
        source, target = (side[:1].upper() + side[1:] for side in pair)
    if _FINAL_STOP.search(source) and _FINAL_STOP.search(target) and min(map(len, pair)) > 1:
        source, target = source[:-1].rstrip(), target[:-1].rstrip()
        ending = rng.choices((None, "", "!", "..."), (55, 40, 3, 2))[0]
    elif source[-1:].isalpha() and target[-1:].isalpha() and source[:1].isupper():
        ending = rng.choices(("", ".", "!", "?"), (65, 25, 7, 3))[0]
    else:
        return source, target
    if ending is None:
        return source + pair[0][-1], target + pair[1][-1]
    return source + ending, target + ending


def _recase(text: str, rng: random.Random) -> str:
    roll = rng.random()
    if roll < 0.15 and len(text) <= _LONGEST_IN_CAPITALS:
        return text.upper()
    if 0.15 <= roll < 0.25:
        return regex.sub(r"(?<![\w'’])\p{Ll}", lambda letter: letter[0].upper(), text)
    return text.lower() if roll < 0.7 else text.capitalize()


def _drop_accents(text: str) -> str:
    return unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFD", text)))


def _retype_accents(text: str, rng: random.Random) -> str:
    roll = rng.random()
    if roll < 0.4:
        return _drop_accents(text)
    # An apostrophe in the accent's place (perche'), or the wrong accent (perchè).
    mark = "'" if roll < 0.9 else "\u0300"
    return unicodedata.normalize("NFC", _FINAL_ACCENT.sub(mark, unicodedata.normalize("NFD", text)))


def _retypeset(text: str, rng: random.Random) -> str:
    quotes, apostrophe = rng.choice(_QUOTES), rng.choices("'’`´", (30, 66, 2, 2))[0]
    text = _APOSTROPHE.sub(apostrophe, text)
    text = _QUOTED.sub(lambda found: quotes.format("".join(found.groups(""))), text)
    text = _ELLIPSIS.sub(rng.choice(("...", "…", "…", "..", "....")), text)
    if text.endswith(("!", "?")) and rng.random() < 0.15:
        text = text[:-1] + rng.choice((text[-1] * 2, text[-1] * 3, " " + text[-1]))
    return _DASH.sub(rng.choice(_DASHES), text)


def _misspell(source: str, target: str, rng: random.Random, stretch: bool) -> str:
    """Change one word, but none that the target repeats: a name is copied as it is typed."""
    shortest = 2 if stretch else 4
    words = [w for w in _WORD.finditer(source) if len(w[0]) >= shortest and w[0] not in target]
    if not words:
        return source
    if stretch:
        found = rng.choice((words[0], words[-1]))
        word = found[0]
        at = len(word) - 1 if rng.random() < 0.7 else rng.randrange(len(word))
        word = word[:at] + word[at] * rng.randint(2, 4) + word[at:]
    else:
        found = rng.choice(words)
        word = _slip(found[0], rng)
    return source[: found.start()] + word + source[found.end() :]


def _slip(word: str, rng: random.Random) -> str:
    """A letter missed, doubled, swapped with the one before, or confused with a nearby key."""
    at = rng.randrange(1, len(word))
    head, letter, tail = word[:at], word[at], word[at + 1 :]
    near = rng.choice(_NEIGHBOURS.get(letter, word))
    swapped = head[:-1] + letter + head[-1]
    return rng.choice((head, head + letter * 2, swapped, head + near, head + letter + near)) + tail
