"""Synthetic training pairs that teach a model to copy names, numbers, emoji and placeholders."""

import random
import string
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import accumulate, product

import regex

from kseq.core.errors import KseqError
from kseq.text.normalize import PLACEHOLDERS
from kseq.text.pairs import Pair

_MOST_PAIRS = 300_000
_MOST_ALIGNED_PAIRS = 12_000
_LONGEST_SIDE = 300  # characters; the lesson is the same in a short pair, and cheaper

# Caseless scripts are words apart, since they often join a Latin name without a space.
_WORD = regex.compile(r"[\p{LC}\d][\p{LC}\p{M}\d]*(?:(?<=\d)[.,:]\d+)*|\p{Lo}[\p{Lo}\p{M}]*")
_NAME_OR_NUMBER = regex.compile(r"\p{Lu}\p{Ll}{2,}|\d+(?:[.,:]\d+)*")
_STOPS = ".!?。！？ "

_ONSETS = (*"bcdfghjklmnpqrstvwxyz", "", "br", "ch", "gr", "kh", "ng", "sch", "sh", "st", "th")
_VOWELS = (*"aaeeiioouy", "ai", "ee", "ia", "ie", "oo", "ou")
_CODAS = (*"klmnnrrstxz", "ck", "ll", "rg", "tt", *[""] * 12)
_ACCENTED = {"a": "áàäãå", "c": "çč", "e": "éèë", "i": "íï", "n": "ñ", "o": "óòöø", "u": "úü"}
# "#" is any digit and "N" any but zero.
_NUMBER_SHAPES = (
    *("N", "N#", "N#", "N#", "N##", "N##", "N###", "19##", "20##", "N####", "N#####", "N########"),
    *("#.#", "#,#", "N#.##", "N#,##", "0.###", "N.###", "N,###", "N##.###", "N#,###", "N00"),
    *("N,###,###", "N.###.###", "N:##", "1#:##", "N#%", "N#/##/20##", "###-####", "N#-N#"),
)
_EMOJI_RANGES = ((0x1F600, 0x1F64F), (0x1F600, 0x1F64F), (0x1F330, 0x1F4FC), (0x1F680, 0x1F6C5))
_EMOJI_SEQUENCES = ("❤️", "☀️", "✅", "✨", "⭐", "👍🏽", "🤔", "🥰", "🤣", "🇮🇹", "🇬🇧", "👩\u200d💻")


class CopyExamples:
    """An endless supply of synthetic pairs, made from real ones without knowing their languages.

    A word that stands on both sides (Tom, 13) marks where a copy belongs, so something that the
    model has never seen is put in its place.

    >>> examples = CopyExamples([("Tom ha 13 anni.", "Tom is 13.")])
    >>> len(examples.draw(5, random.Random(0)))
    5
    """

    def __init__(self, pairs: Sequence[Pair]) -> None:
        sample = _even_sample(pairs, _MOST_PAIRS)
        self._pairs = [pair for pair in sample if max(map(len, pair)) <= _LONGEST_SIDE] or sample

        with_name: list[tuple[Pair, str]] = []
        with_number: list[tuple[Pair, str]] = []
        for pair in self._pairs:
            for word in _NAME_OR_NUMBER.findall(pair[0]):
                if word in pair[1]:
                    (with_number if word[0].isdigit() else with_name).append((pair, word))
        self._with_quotes = [pair for pair in self._pairs if "'" in pair[0] or '"' in pair[0]]
        self._with_name = _Templates(with_name)
        self._with_number = _Templates(with_number)

        words = [
            (
                unique_words(source[:_LONGEST_SIDE].lower()),
                unique_words(target[:_LONGEST_SIDE].lower()),
            )
            for source, target in _even_sample(self._pairs, _MOST_ALIGNED_PAIRS)
        ]
        self._translations = align_words(words)
        # Kept by side, so that an invented name does not mix alphabets.
        self._lexicons = [
            sorted({word for pair in words for word in pair[side] if _can_splice(word)})
            for side in (0, 1)
        ]
        self._real_words = {word for lexicon in self._lexicons for word in lexicon}

    def draw(self, count: int, rng: random.Random) -> list[Pair]:
        """Make `count` fresh pairs. The same state of `rng` gives the same pairs."""
        if count > 0 and not self._pairs:
            raise KseqError("Copy examples are made from real pairs; give at least one pair.")
        shares: dict[Callable[[random.Random], Pair], int] = {
            self._name_example: 45,
            self._number_example: 30,
            self._placeholder_example: 16,
            self._tag_example: 5,
            self._edge_example: 4,
            self._typeset_example: 15 if self._with_quotes else 0,
        }
        recipes = rng.choices(list(shares), list(shares.values()), k=count)
        return [_sometimes_unstopped(recipe(rng), rng) for recipe in recipes]

    def _name_example(self, rng: random.Random) -> Pair:
        pair = self._with_name.choose(rng) or rng.choice(self._pairs)
        return self._reinvent(pair, rng) or self._insert(pair, self._name(rng), rng)

    def _number_example(self, rng: random.Random) -> Pair:
        # Few real pairs share a number, so some are put where other words stood, for variety.
        pair = self._with_number.choose(rng) if rng.random() < 0.85 else None
        reinvented = pair and self._reinvent(pair, rng)
        return reinvented or self._insert(rng.choice(self._pairs), _number(rng), rng)

    def _placeholder_example(self, rng: random.Random) -> Pair:
        pool = rng.choices([self._with_name, self._with_number, None], [5, 1, 4])[0]
        pair = (pool and pool.choose(rng)) or rng.choice(self._pairs)
        marks = _placeholders(rng)
        links = shared_words(pair)
        if not links or rng.random() < 0.3:
            translated = self._translated_words(pair)
            links += rng.sample(translated, min(len(translated), rng.randint(1, 2)))
        if not links:
            return attach(pair, marks[0], rng)
        return replace_words(
            pair, {link: (mark, mark) for link, mark in zip(links, marks, strict=False)}
        )

    def _tag_example(self, rng: random.Random) -> Pair:
        pair = rng.choice(self._pairs)
        marks = _placeholders(rng)
        links = shared_words(pair) + self._translated_words(pair)
        if not links or rng.random() < 0.1:
            return f"{marks[0]}{pair[0]}{marks[1]}", f"{marks[0]}{pair[1]}{marks[1]}"
        chosen = sorted(rng.sample(links, min(len(links), rng.randint(1, 2))), key=links.index)
        wrapped = {
            link: (opening + link[0] + closing, opening + link[1] + closing)
            for link, opening, closing in zip(chosen, marks[::2], marks[1::2], strict=False)
        }
        return replace_words(pair, wrapped)

    def _edge_example(self, rng: random.Random) -> Pair:
        emoji = "".join(_emoji(rng) for _ in range(rng.choice((1, 1, 1, 2))))
        mark = emoji if rng.random() < 0.7 else rng.choice(PLACEHOLDERS)
        return attach(rng.choice(self._pairs), mark, rng)

    def _typeset_example(self, rng: random.Random) -> Pair:
        """Phones and word processors write curly quotes, which a corpus may never show."""
        source, target = rng.choice(self._with_quotes)
        quoted = regex.sub('"([^"]*)"', rng.choice((r"«\1»", r"“\1”")), source)
        return quoted.replace("'", "’"), target

    def _reinvent(self, pair: Pair, rng: random.Random) -> Pair | None:
        """Replace every name and number that the sides share."""
        changes = {}
        for link in shared_words(pair):
            new = _number(rng, like=link[0]) if link[0][0].isdigit() else self._name(rng)
            changes[link] = (new, new)
        return replace_words(pair, changes) if changes else None

    def _insert(self, pair: Pair, text: str, rng: random.Random) -> Pair:
        """Find room for `text` in a pair that has no name or number to give up."""
        links = self._translated_words(pair)
        if links and rng.random() < 0.5:
            return replace_words(pair, {rng.choice(links): (text, text)})
        return attach(pair, text, rng)

    def _translated_words(self, pair: Pair) -> list[Pair]:
        """Words that translate each other: where a glossary term or a tag might stand."""
        targets = {word.lower(): word for word in unique_words(pair[1])}
        links = {
            targets[translation]: word
            for word in unique_words(pair[0])
            if (translation := self._translations.get(word.lower())) in targets
        }
        return [(source, target) for target, source in links.items() if source != target]

    def _name(self, rng: random.Random) -> str:
        name = self._name_word(rng)
        roll = rng.random()
        if roll < 0.15:
            return name + rng.choice("     -") + self._name_word(rng)
        if roll < 0.19 and (lexicon := rng.choice(self._lexicons)):
            return f"{name} {rng.choice(lexicon).capitalize()}"  # surnames are often plain words
        if roll < 0.21:
            return rng.choice(("Mc", "O'", "De ", "Di ", "Al-", name[:3])) + self._name_word(rng)
        if roll < 0.23:
            return name[: rng.randint(3, 5)].upper()
        return name

    def _name_word(self, rng: random.Random) -> str:
        lexicon = rng.choice(self._lexicons)
        word = _splice(lexicon, rng) if lexicon and rng.random() < 0.65 else _syllables(rng)
        while len(word) < 3 or word in self._real_words:  # a real word should be translated
            word += _syllables(rng)
        if rng.random() < 0.12:
            at = rng.randrange(len(word))
            word = word[:at] + rng.choice(_ACCENTED.get(word[at], word[at])) + word[at + 1 :]
        return unicodedata.normalize("NFC", word.capitalize())


class _Templates:
    """Pairs that share a word, with the commonest words held back so that Tom leaves room."""

    def __init__(self, found: list[tuple[Pair, str]]) -> None:
        counts = Counter(word for _, word in found)
        self._pairs = [pair for pair, _ in found]
        self._weights = list(accumulate(counts[word] ** -0.25 for _, word in found))

    def choose(self, rng: random.Random) -> Pair | None:
        # A handful of templates would be learnt by heart, so they are used sparingly.
        if rng.random() * 20 >= len(self._pairs):
            return None
        return rng.choices(self._pairs, cum_weights=self._weights)[0]


def _even_sample(pairs: Sequence[Pair], most: int) -> list[Pair]:
    size = min(len(pairs), most)
    return [pairs[index * len(pairs) // size] for index in range(size)]


def unique_words(text: str) -> list[str]:
    """The words that stand exactly once in `text`, in order; only those have a sure partner."""
    words = _WORD.findall(text)
    return [word for word in words if words.count(word) == 1]


def _can_splice(word: str) -> bool:
    return len(word) > 2 and word.isalpha() and word.islower()


def shared_words(pair: Pair) -> list[Pair]:
    targets = unique_words(pair[1])
    shared = (word for word in unique_words(pair[0]) if word in targets)
    return [(word, word) for word in shared if _NAME_OR_NUMBER.fullmatch(word)]


def align_words(pairs: list[tuple[list[str], list[str]]], least: float = 0.7) -> dict[str, str]:
    """Pair off the content words that nearly always occur together, by Dice's coefficient."""
    sources = Counter(word for source, _ in pairs for word in source)
    targets = Counter(word for _, target in pairs for word in target)
    # Rare words meet by chance, and the commonest are grammar, which no placeholder stands for.
    counts = range(3, max(20, len(pairs) // 100))
    together: Counter[Pair] = Counter()
    for source, target in pairs:
        together.update(
            product(
                [word for word in source if sources[word] in counts],
                [word for word in target if targets[word] in counts],
            )
        )
    likely = sorted(
        (dice, source, target)
        for (source, target), count in together.items()
        if (dice := 2 * count / (sources[source] + targets[target])) >= least
    )
    return {source: target for _, source, target in likely}  # the best comes last, and stays


def replace_words(pair: Pair, changes: dict[Pair, Pair]) -> Pair:
    def rewrite(side: int) -> str:
        table = {old[side]: new[side] for old, new in changes.items()}
        return _WORD.sub(lambda word: table.get(word[0], word[0]), pair[side])

    return rewrite(0), rewrite(1)


def attach(pair: Pair, text: str, rng: random.Random) -> Pair:
    """Put `text` at the same edge of both sides."""
    form = rng.choice(
        ("{text} {body}{stop}", "{text}: {body}{stop}", "{body} {text}{stop}")
        + ("{body}{stop} {text}",) * 2
    )

    def rewrite(side: str) -> str:
        body = side.rstrip(_STOPS)
        return form.format(text=text, body=body, stop=side[len(body) :]).strip()

    return rewrite(pair[0]), rewrite(pair[1])


def _sometimes_unstopped(pair: Pair, rng: random.Random) -> Pair:
    """Titles and interface strings have no full stop, so a copy may be the very last token."""
    if rng.random() < 0.12 and pair[0].endswith(".") and pair[1].endswith("."):
        return pair[0].rstrip(". "), pair[1].rstrip(". ")
    return pair


def _placeholders(rng: random.Random) -> list[str]:
    """Half the time in the text layer's order; otherwise shuffled, so that all eight are learnt."""
    return list(PLACEHOLDERS) if rng.random() < 0.5 else rng.sample(PLACEHOLDERS, len(PLACEHOLDERS))


def _splice(lexicon: list[str], rng: random.Random) -> str:
    head, middle, tail = rng.choices(lexicon, k=3)
    middle = middle[1 : rng.randint(3, 4)] if rng.random() < 0.25 else ""
    return head[: rng.randint(1, 5)] + middle + tail[-rng.randint(1, 4) :]


def _syllables(rng: random.Random) -> str:
    count = rng.choice((1, 2, 2, 2, 3))
    return "".join(rng.choice(part) for part in (_ONSETS, _VOWELS, _CODAS) * count)


def _number(rng: random.Random, like: str = "") -> str:
    shape = rng.choice(_NUMBER_SHAPES)
    if like and rng.random() < 0.3:
        shape = "N" + regex.sub(r"\d", "#", like[1:])
    digits = {"#": string.digits, "N": string.digits[1:]}
    number = ""
    for character in shape:
        # Equal digits in a row are the hardest to copy, as the model has to count them.
        repeats = character == "#" and number[-1:].isdigit() and rng.random() < 0.25
        number += number[-1] if repeats else rng.choice(digits.get(character, character))
    return number


def _emoji(rng: random.Random) -> str:
    if rng.random() < 0.2:
        return rng.choice(_EMOJI_SEQUENCES)
    return chr(rng.randint(*rng.choice(_EMOJI_RANGES)))
