"""Recognise a language by its code or name, in a header, a file name or `--columns`."""

import locale
import re

_SPELLINGS = """
    ar ara arabic, bg bul bulgarian, bn ben bengali, ca cat catalan català, cs ces czech čeština,
    da dan danish dansk, de deu ger german deutsch tedesco allemand alemán, el ell greek,
    en eng english inglese anglais englisch inglés, eo epo esperanto,
    es spa spanish español spagnolo espagnol spanisch, et est estonian, fa fas pes persian,
    fi fin finnish suomi, fr fra fre french français francese französisch francés,
    he heb hebrew, hi hin hindi, hr hrv croatian, hu hun hungarian magyar, id ind indonesian,
    it ita italian italiano italien italienisch, ja jpn japanese 日本語, ko kor korean 한국어,
    lt lit lithuanian, lv lav lvs latvian, mr mar marathi, nb nob, nl nld dutch nederlands,
    no nor norwegian norsk, pl pol polish polski, pt por portuguese português, ro ron romanian,
    ru rus russian русский, sk slk slovak, sl slv slovenian, sr srp serbian, sv swe swedish svenska,
    sw swa swh swahili, ta tam tamil, te tel telugu, th tha thai, tl tgl tagalog,
    tr tur turkish türkçe, uk ukr ukrainian, ur urd urdu, vi vie vietnamese, zh zho cmn chinese 中文
"""
_CODES = {name[:2]: name[:2] for name in locale.locale_alias if name[2:3] == "_"} | {
    spelling: language.split()[0]
    for language in _SPELLINGS.split(",")
    for spelling in language.split()
}
_TAG = re.compile(r"([a-z]{2,3})(?:[-_](?:[a-z]{2}|[a-z]{4}|\d{3})){1,2}")


def language_code(name: str) -> str | None:
    """Give "it" for "it", "IT-ch", "ita_Latn" or "Italian", and None for any other word."""
    name = name.strip().lower()
    tag = _TAG.fullmatch(name)
    return _CODES.get(tag[1] if tag else name)
