"""The results that models give."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import numpy as np


@dataclass(frozen=True)
class Translation:
    """A translated text, its log-probability, and whether it is whole.

    `finished` is False where a length limit cut the input or the output.
    """

    text: str
    score: float
    finished: bool


@dataclass(frozen=True)
class Hypothesis(Translation):
    """One result of the search for one sentence, token by token, end tokens included.

    `attention[i, j]` is the weight of `source_tokens[j]` for `tokens[i]`; it is None for a model
    without attention.
    """

    tokens: list[str]
    probabilities: list[float]
    source_tokens: list[str]
    attention: "np.ndarray | None" = field(compare=False, repr=False)
