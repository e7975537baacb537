"""The results that models give."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import numpy as np


@dataclass(frozen=True)
class Translation:
    """A translated text, its log-probability, whether it is whole, and how far to trust it.

    Args:
        text: The translation.
        score: Its log-probability, summed over its sentences.
        finished: False where a length limit cut the input or the output.
        confidence: The chance that it is good, from 0 to 1; for several sentences, the lowest.

    >>> kseq.load("it-en").translate_scored("Sei libero domani?").score < 0
    True
    """

    text: str
    score: float
    finished: bool
    confidence: float = field(default=1.0, kw_only=True, compare=False)


@dataclass(frozen=True)
class Hypothesis(Translation):
    """One result of the search for one sentence, token by token, end tokens included.

    Args:
        text: As in `Translation`.
        score: As in `Translation`.
        finished: As in `Translation`.
        confidence: As in `Translation`.
        tokens: The pieces of the translation.
        probabilities: That of each of `tokens`.
        source_tokens: The pieces of the source.
        attention: `attention[i, j]` is the weight of `source_tokens[j]` for `tokens[i]`. It is
            None for a model without attention.

    >>> model.hypotheses("Sei libero domani?")[0].source_tokens[-1]
    '</s>'
    """

    tokens: list[str]
    probabilities: list[float]
    source_tokens: list[str]
    attention: "np.ndarray | None" = field(compare=False, repr=False)
