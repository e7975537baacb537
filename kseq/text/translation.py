"""The result that every kind of model gives."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Translation:
    """A translated text, its log-probability, and whether it is whole.

    `finished` is False where a length limit cut the input or the output.
    """

    text: str
    score: float
    finished: bool
