"""Recognise a language by its code or name, as the Unicode CLDR has them, through Babel."""

import locale
import re
from functools import cache

# Headers name languages in these, or in the language itself. Each locale takes some milliseconds
# to load, which rules out asking all of them.
_NAMING_LOCALES = "en it fr de es pt"
_SELF_NAMING_LOCALES = "ar ca cs da el fi he hi hu ja ko nl no pl ro ru sv tr uk zh"

# As a column's name, a first word or a file's suffix, these seldom mean a language.
_COMMON_WORDS = """
    ann arg arm ave bak cad che chi chr cos div doi fur geo hat her ice kin lag lat lin mac mai
    mal may mon nav ori pan per run san sat sid sin sms src sun tok ton vol
"""

_TAG = re.compile(r"([a-z]{2,3})(?:[-_](?:[a-z]{2}|[a-z]{4}|\d{3})){1,2}")
_STRICT_TAG = re.compile(r"[a-z]{3}[-_](?:[A-Z][a-z]{3}|[A-Z]{2})")
_NAME = re.compile(r"[^\d\s.,;:!?]+(?: [^\d\s.,;:!?]+){0,2}")
_TWO_LETTERS = {name[:2] for name in locale.locale_alias if name[2:3] == "_"}


def language_code(name: str, *, declared: bool = False) -> str | None:
    """Give "it" for "it", "IT-ch", "ita_Latn" or "Italian", and None for any other word.

    Where `name` is `declared` to be a language, rare codes count too, and those that are words.
    """
    declared = declared or _STRICT_TAG.fullmatch(name) is not None
    name = name.strip().lower()
    if tag := _TAG.fullmatch(name):
        name = tag[1]
    if name in _TWO_LETTERS:
        return name
    if not _NAME.fullmatch(name):  # so that a corpus of sentences loads nothing
        return None
    if name in _COMMON_WORDS.split() and not declared:
        return None
    return _codes(declared).get(name) or _names().get(name)


@cache
def _codes(rare: bool) -> dict[str, str]:
    """The shortest code for each. A rare language has neither two letters nor a locale."""
    from babel import Locale, localedata
    from babel.core import get_global

    written = set(localedata.locale_identifiers())
    codes = {
        code: code
        for code in map(str, Locale("en").languages)
        if code.isalpha() and (rare or len(code) == 2 or code in written)
    }
    for alias, tag in get_global("language_aliases").items():
        if len(alias) == 3 and (code := tag.partition("_")[0]) in codes:
            codes[alias] = code
    # CLDR files Tagalog under Filipino and Twi under Akan, where corpora keep them apart.
    return codes | {"tgl": "tl", "twi": "tw"}


@cache
def _names() -> dict[str, str]:
    from babel import localedata

    naming, names = _NAMING_LOCALES.split(), dict[str, str]()
    for own in [*naming, *_SELF_NAMING_LOCALES.split()]:
        for tag, name in localedata.load(own, merge_inherited=False)["languages"].items():
            code = tag.partition("_")[0]
            if code in _codes(False) and (own in naming or tag == own):
                names.setdefault(name.lower(), code)
    return names
