"""The sentences worth reading: a model's worst, and those on which models differ most."""

from collections.abc import Sequence
from dataclasses import dataclass

from sacrebleu.metrics import CHRF

from kseq.evaluation.error_rates import is_exact
from kseq.evaluation.references import References


@dataclass(frozen=True)
class Case:
    """One sentence of a test set, and a model's translation of it."""

    number: int  # its place in the set, from 1
    source: str
    references: References
    translation: str
    chrf: float


@dataclass(frozen=True)
class Difference:
    """One sentence of a test set, and each model's translation of it."""

    number: int
    source: str
    references: References
    translations: tuple[str, ...]
    chrf: tuple[float, ...]


def worst_cases(
    sources: Sequence[str],
    references: Sequence[References],
    translations: Sequence[str],
    count: int,
) -> tuple[Case, ...]:
    """The translations with the lowest chrF, of those that match no reference."""
    if not count:
        return ()
    chrf, rows = CHRF(), zip(sources, references, translations, strict=True)
    wrong = [
        Case(number, source, right, text, chrf.sentence_score(text, right).score)
        for number, (source, right, text) in enumerate(rows, 1)
        if not is_exact(text, right)
    ]
    return tuple(sorted(wrong, key=lambda case: case.chrf)[:count])


def largest_differences(
    sources: Sequence[str],
    references: Sequence[References],
    systems: Sequence[Sequence[str]],
    count: int,
) -> tuple[Difference, ...]:
    """The sentences with the widest gap in chrF between the best system and the worst."""
    if not count:
        return ()
    chrf, rows = CHRF(), zip(sources, references, zip(*systems, strict=True), strict=True)
    found = []
    for number, (source, right, texts) in enumerate(rows, 1):
        if len(set(texts)) > 1:
            scores = tuple(chrf.sentence_score(text, right).score for text in texts)
            found.append(Difference(number, source, right, texts, scores))
    return tuple(sorted(found, key=lambda each: min(each.chrf) - max(each.chrf))[:count])
