"""The chance that a translation is good: a logistic regression on what every runtime can see."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import TypeVar

from kseq.core.results import Translation
from kseq.text.rules import RULES

Result = TypeVar("Result", bound=Translation)


def features(source: str, answer: Translation) -> dict[str, float]:
    """Of a normalised sentence and the bare model's answer to it."""
    source_size, size = (len(text.encode(errors="replace")) + 1 for text in (source, answer.text))
    words = answer.text.count(" ") + 2  # the end counts as one
    score, ratio = min(answer.score, 0.0), math.log(size / source_size)
    return {
        "bias": 1.0,
        "score_per_word": score / words,
        "score_per_byte": score / size,
        "log_score": math.log(0.1 - score),
        "log_size": math.log(size),
        "log_ratio": ratio,
        "ratio_gap": abs(ratio),
    }


def confidence(source: str, answer: Translation, calibration: Mapping[str, float] | None) -> float:
    if not answer.finished:
        return 0.0
    weights = calibration or RULES["calibration"]
    logit = sum(weights.get(name, 0.0) * x for name, x in features(source, answer).items())
    return 1 / (1 + math.exp(min(-logit, 50.0)))


def with_confidence(source: str, answer: Result, calibration: Mapping[str, float] | None) -> Result:
    return replace(answer, confidence=confidence(source, answer, calibration))
