"""Which of a gettext entry's plural forms translate its singular and its plural."""

import gettext
import re
from contextlib import suppress

from kseq.corpus.report import Pair

_FIELD = re.compile(r"%(?:\d+\$|\(\w+\))?['\d.]*(?:ll?|z|j)?[dius]|%[n\d]|\{\w*\}")


def form_for_one(plural_forms: str) -> int | None:
    """The index that a header such as `nplurals=2; plural=(n != 1);` gives to the number 1."""
    if rule := re.search(r"\bplural\s*=([^;]+)", plural_forms):
        with suppress(ValueError, ZeroDivisionError):  # a template says "plural=EXPRESSION"
            return int(gettext.c2py(rule[1].strip())(1))
    return None


def plural_pairs(singular: str, plural: str, forms: list[str], one: int | None) -> list[Pair]:
    if one is None or not 0 <= one < len(forms):
        one = 1 if len(forms) == 6 else 0  # languages with all six begin with the form for zero
    # "One file" is not "%d files", though one form may have to serve for both.
    adds_number = _count(singular) < _count(forms[one]) <= _count(plural)
    if len(forms) == 1:
        return [(plural if adds_number else singular, forms[0])]
    pairs = [] if adds_number else [(singular, forms[one])]
    if len(forms) == 2:  # among more forms, none is simply "the plural"
        pairs.append((plural, forms[1 - one]))
    return pairs


def _count(text: str) -> int:
    return len(_FIELD.findall(text.replace("%%", "")))
