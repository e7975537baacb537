"""Exact match, and word and character error rates as jiwer computes them. All are percentages."""

from collections.abc import Callable, Sequence
from typing import Any

import jiwer

from kseq.evaluation.references import References
from kseq.text.normalize import normalize


def is_exact(translation: str, references: References) -> bool:
    return normalize(translation) in map(normalize, references)


def exact_match(translations: Sequence[str], references: Sequence[References]) -> float:
    return 100 * sum(map(is_exact, translations, references)) / len(translations)


def word_error_rate(translations: Sequence[str], references: Sequence[References]) -> float:
    return _percent(_align(jiwer.process_words, translations, references).wer)


def character_error_rate(translations: Sequence[str], references: Sequence[References]) -> float:
    return _percent(_align(jiwer.process_characters, translations, references).cer)


def _align(
    process: Callable[..., Any], translations: Sequence[str], references: Sequence[References]
) -> Any:
    """Align each translation with the reference that is fewest edits away."""

    def nearest(text: str, choices: list[str]) -> str:
        def distance(reference: str) -> tuple[int, int]:
            found = process(reference, text)
            edits = found.substitutions + found.deletions + found.insertions
            # Of two equally near, the longer counts, so that their order changes nothing.
            return edits, -(found.hits + found.substitutions + found.deletions)

        return choices[0] if len(choices) == 1 else min(choices, key=distance)

    texts = [normalize(text) for text in translations]
    choices = ([*map(normalize, each)] for each in references)
    return process([*map(nearest, texts, choices)], texts)


def _percent(rate: float) -> float:
    return min(100.0 * rate, 100.0)  # insertions can outnumber the reference's words
