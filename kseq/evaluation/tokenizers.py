"""Choosing the tokenizer with which sacreBLEU splits text into words."""

from collections.abc import Iterable

import regex

from kseq.core.settings import refuse_unknown

_CHOICES = ("auto", "13a", "intl", "char", "zh", "none")  # the others download or need packages

_HAN = regex.compile(r"\p{Han}")
_UNSPACED_SCRIPTS = r"\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}"
_OTHER_UNSPACED = regex.compile(f"[{_UNSPACED_SCRIPTS}]")
_SPACED_WORD = regex.compile(rf"(?V1)[[\p{{L}}\p{{M}}]--[\p{{Han}}{_UNSPACED_SCRIPTS}]]+")


def choose_tokenizer(name: str | None, references: Iterable[str]) -> str:
    """`name`, or for None and "auto" the tokenizer that suits the references' script.

    The script decides, and not a language code: many corpora have none, and pinyin is "zh" too.
    Translations have no say, so that all models and all epochs are scored alike.
    """
    if name is not None and name != "auto":
        refuse_unknown([name], _CHOICES, "tokenizer")
        return name
    text = " ".join(references)
    if not is_unspaced([text]):
        return "13a"
    # A few quoted kana do not make Chinese Japanese.
    return "zh" if len(_HAN.findall(text)) > 9 * len(_OTHER_UNSPACED.findall(text)) else "char"


def is_unspaced(texts: Iterable[str]) -> bool:
    """Whether the texts, beyond a few quoted names, are in scripts with no spaces between words."""
    text = " ".join(texts)
    characters = len(_HAN.findall(text)) + len(_OTHER_UNSPACED.findall(text))
    return characters > 0 and 2 * characters >= len(_SPACED_WORD.findall(text))
