"""Checking a dataclass of settings against its annotations, with errors that name the key."""

import difflib
import math
from collections.abc import Collection, Iterable
from typing import Any, Literal, get_args, get_origin, get_type_hints

from kseq.core.errors import KseqError


def refuse_unknown(keys: Iterable[str], known: Collection[str], kind: str = "setting") -> None:
    """Raise for the first key that is not known, suggesting the nearest that is."""
    for key in keys:
        if key not in known:
            nearest = difflib.get_close_matches(str(key), known, n=1)
            hint = f"Did you mean {nearest[0]!r}?" if nearest else f"Use: {', '.join(known)}."
            raise KseqError(f"Unknown {kind} {key!r}. {hint}")


def check_types(settings: object) -> None:
    """Raise unless every field of the dataclass holds a value of its annotated type."""
    for name, annotation in get_type_hints(type(settings)).items():
        value = getattr(settings, name)
        if not _fits(value, annotation):
            raise KseqError(f"{name}={value!r} is not valid: use {_describe(annotation)}.")


def check_range(settings: object, names: str, low: float, high: float = math.inf) -> None:
    """Raise unless each of the space-separated fields is None or lies from `low` to `high`."""
    for name in names.split():
        value = getattr(settings, name)
        if value is not None and not low <= value <= high:
            allowed = f"at least {low}" if high == math.inf else f"from {low} to {high}"
            raise KseqError(f"{name}={value!r} is out of range: use a value {allowed}.")


def _fits(value: object, annotation: Any) -> bool:
    if get_origin(annotation) is Literal:
        return value in get_args(annotation)
    if get_args(annotation):
        return any(_fits(value, member) for member in get_args(annotation))
    if isinstance(value, bool):
        return annotation is bool
    return isinstance(value, int | float if annotation is float else annotation)


def _describe(annotation: Any) -> str:
    if get_origin(annotation) is Literal:
        return "one of " + ", ".join(map(repr, get_args(annotation)))
    kinds = {int: "a whole number", float: "a number", bool: "true or false", str: "a string"}
    return kinds.get(annotation) or _describe(get_args(annotation)[0])
