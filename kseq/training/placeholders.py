"""Real pairs with placeholders, symbols or long numbers put in, wherever their words align."""

import random
import unicodedata
from collections.abc import Sequence

import regex

from kseq.text.normalize import PLACEHOLDERS
from kseq.text.pairs import Pair
from kseq.text.spans import Kind, find_verbatim
from kseq.training.copy_examples import (
    align_words,
    attach,
    replace_words,
    shared_words,
    unique_words,
)

_MOST_ALIGNED_PAIRS = 60_000
_LONGEST_SIDE = 120  # characters, of a pair to learn alignments from
_LEAST_DICE = 0.45
_MAY_HOLD_SPAN = regex.compile(r"[%{@#$<`]|://|\w\.[a-z]{2,4}\b|\p{Extended_Pictographic}")
_MARK = regex.compile(f"[{''.join(PLACEHOLDERS)}]")
_SYMBOLS = [
    chr(code)
    for start, end in ((0xA2, 0xBF), (0x20A0, 0x20BF), (0x2100, 0x2270), (0x25A0, 0x27BF))
    for code in range(start, end)
    if unicodedata.category(chr(code)) in ("Sc", "Sm", "So")
    and unicodedata.is_normalized("NFC", chr(code))
]
_UNITS = ("º", "ª", "°", "°C", "²", "³", "€", "£", "¥", "‰", "½", "µm", "×2", "′", "™")


def has_spans(text: str) -> bool:
    return bool(_MAY_HOLD_SPAN.search(text)) and any(find_verbatim(text))


def mask_spans(pair: Pair) -> Pair:
    """Swap each URL, %s or emoji that both sides hold for a placeholder, as the text layer will."""
    unseen = (Kind.BREAK, Kind.ACCELERATOR)  # the text layer sends no placeholder for these
    found = [[each for each in find_verbatim(side) if each[2].kind not in unseen] for side in pair]
    texts = [[span.text for _, _, span in side] for side in found]
    if sorted(texts[0]) != sorted(texts[1]) or len(texts[0]) > len(PLACEHOLDERS):
        return pair

    def rewrite(side: int) -> str:
        text, unused = pair[side], dict(zip(PLACEHOLDERS, texts[0], strict=False))
        for start, end, span in reversed(found[side]):
            mark = max(mark for mark, spelling in unused.items() if spelling == span.text)
            del unused[mark]
            text = text[:start] + mark + text[end:]
        return text

    return rewrite(0), rewrite(1)


class PlaceholderEdits:
    """Edits pairs in place of adding new ones, so the lesson costs almost no extra tokens."""

    def __init__(self, pairs: Sequence[Pair]) -> None:
        step = len(pairs) // (2 * _MOST_ALIGNED_PAIRS) + 1
        short = [pair for pair in pairs[::step] if max(map(len, pair)) <= _LONGEST_SIDE]
        words = [
            (unique_words(source.lower()), unique_words(target.lower()))
            for source, target in short[:_MOST_ALIGNED_PAIRS]
        ]
        self._translations = align_words(words, _LEAST_DICE)

    def edit(self, pair: Pair, rng: random.Random) -> Pair:
        if _MARK.search(pair[0] + pair[1]):
            return pair
        if rng.random() < 0.2:
            return _with_symbol(pair, rng)
        marks = list(PLACEHOLDERS)
        # Names and numbers are what a placeholder most often stands for; other words, a term.
        translated = self._translated_words(pair)
        links = shared_words(pair) + rng.sample(translated, len(translated))
        count = rng.choices((0, 1, 2, 3, 4, 6), (10, 45, 25, 10, 6, 4))[0]
        pair = replace_words(pair, {link: (marks.pop(),) * 2 for link in links[:count]})
        if not (links and count) or rng.random() < 0.1:
            pair = _between_clauses(pair, marks.pop(), rng)
        return _renumbered(pair, rng)

    def _translated_words(self, pair: Pair) -> list[Pair]:
        targets = {word.lower(): word for word in unique_words(pair[1])}
        links = {
            targets[translation]: word
            for word in unique_words(pair[0])
            if len(word) > 3 and (translation := self._translations.get(word.lower())) in targets
        }
        return [(source, target) for target, source in links.items() if source != target]


def _between_clauses(pair: Pair, mark: str, rng: random.Random) -> Pair:
    """Put `mark` at a comma that both sides have, where an emoji would stand, or at an edge."""
    if pair[0].count(", ") == pair[1].count(", ") == 1 and rng.random() < 0.8:
        gap = rng.choice((f" {mark} ", f" {mark} ", f" {mark}, "))
        return pair[0].replace(", ", gap), pair[1].replace(", ", gap)
    return attach(pair, mark, rng)


def _with_symbol(pair: Pair, rng: random.Random) -> Pair:
    numbers = [link for link in shared_words(pair) if link[0][0].isdigit()]
    digits = "".join(rng.choices("0123456789", k=rng.randint(6, 16)))
    if numbers:
        link = rng.choice(numbers)
        text = digits if rng.random() < 0.4 else link[0] + rng.choice(_UNITS)
        return replace_words(pair, {link: (text, text)})
    return _between_clauses(pair, digits if rng.random() < 0.2 else rng.choice(_SYMBOLS), rng)


def _renumbered(pair: Pair, rng: random.Random) -> Pair:
    """Mostly in the text layer's order; sometimes shuffled, so that all eight are learnt."""
    order = rng.sample(PLACEHOLDERS, len(PLACEHOLDERS)) if rng.random() < 0.25 else PLACEHOLDERS
    table = str.maketrans(dict(zip(_MARK.findall(pair[0]), order, strict=False)))
    return pair[0].translate(table), pair[1].translate(table)
