"""Telling pairs of strings, such as spellings and sounds, from pairs of translations."""

from collections.abc import Callable, Sequence

import regex

from kseq.text.pairs import Pair

_SAMPLE, _FEWEST_PAIRS, _MOST = 1000, 20, 0.8
_ONE_WORD = regex.compile(r"[^\s\p{Han}\p{Hiragana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]*[^\s\p{P}]")
_SIGNS: dict[str, Callable[[str, str], object]] = {
    "targets are symbols with spaces between them": (
        lambda _, target: (
            regex.fullmatch(r"(?:[^\s\p{Han}\p{Hangul}]{1,3} )++\S{1,3}", target)
            and len(regex.findall(r"\p{L}", target)) < 1.5 * len(target.split())
        )
    ),
    "pairs have a side that is a number, a date or a code": (
        lambda *pair: any(len(regex.findall(r"[\d\W]", side)) > 0.8 * len(side) for side in pair)
    ),
    "targets look like commands": (
        lambda _, target: regex.search(r"\w[_=]\w|\w\(.*\)$|^[{\[]", target) or target.isupper()
    ),
    "sources are single words": lambda source, _: _ONE_WORD.fullmatch(source),
}


def sign_of_transduction(pairs: Sequence[Pair]) -> str | None:
    """Why these pairs do not look like translations, if they do not."""
    sample = [pairs[row] for row in range(0, len(pairs), len(pairs) // _SAMPLE + 1)]
    for sign, shows in _SIGNS.items():
        if _FEWEST_PAIRS <= len(sample) <= sum(bool(shows(*pair)) for pair in sample) / _MOST:
            return f"most {sign}"
    return None
