"""The text layer's rules, which the Java and JavaScript layers read from the same file."""

import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import regex

RULES: dict[str, Any] = json.loads(Path(__file__).with_name("rules.json").read_bytes())


def expand(source: str) -> str:
    """Replace each `<<NAME>>` with its macro, or with a pattern for its words in any case."""

    def meaning(name: regex.Match[str]) -> str:
        if name[1] in RULES["macros"]:
            return expand(RULES["macros"][name[1]])
        words = "|".join(RULES["words"][name[1]])
        return (
            f"(?:{regex.sub('[a-z]', lambda letter: f'[{letter[0]}{letter[0].upper()}]', words)})"
        )

    return regex.sub("<<([A-Z_]+)>>", meaning, source)


@cache  # compiled on first use, so that a plain sentence does not wait for it
def pattern(name: str) -> regex.Pattern[str]:
    return regex.compile(expand("|".join(RULES["patterns"][name])))


@cache
def span_pattern() -> regex.Pattern[str]:
    """Group N matches a span of the Nth entry of `spans`."""
    groups = "|".join(f"({'|'.join(entry['patterns'])})" for entry in RULES["spans"])
    return regex.compile(expand(f"{RULES['patterns']['span_start'][0]}(?:{groups})"))


@cache
def foreign_pattern(scripts: tuple[str, ...]) -> regex.Pattern[str]:
    """Matches words in any other script."""
    known = "".join(RULES["scripts"][name] for name in scripts)
    return regex.compile(RULES["patterns"]["foreign"][0].replace("<<KNOWN>>", known))


def respell(text: str, spellings: Mapping[str, str]) -> str:
    for old, new in spellings.items():
        text = text.replace(old, new)
    return text


def size(text: str) -> int:
    """Lengths are counted in UTF-8 bytes, which every runtime counts alike."""
    return len(text.encode())
