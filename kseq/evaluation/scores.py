"""Scoring a model on a test set. BLEU and chrF are sacreBLEU's."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Any

from sacrebleu.metrics import BLEU, CHRF

from kseq.core.errors import KseqError, option
from kseq.core.results import Translation
from kseq.evaluation.cases import Case, worst_cases
from kseq.evaluation.error_rates import character_error_rate, exact_match, word_error_rate
from kseq.evaluation.references import Example, References, as_streams, sources_and_references
from kseq.evaluation.tokenizers import choose_tokenizer
from kseq.text.translator import Translator

OnProgress = Callable[[float, str], None]

_CHUNK = 1000


@dataclass(frozen=True)
class Scores:
    """Each runs from 0 to 100. Quote BLEU and chrF with their signatures."""

    bleu: float
    chrf: float
    bleu_signature: str
    chrf_signature: str
    sentences: int
    cut: int  # translations that a length limit cut
    # Optional, and left out of ==, for programs that build a Scores from the six above.
    exact_match: float = field(default=math.nan, kw_only=True, compare=False)
    wer: float = field(default=math.nan, kw_only=True, compare=False)
    cer: float = field(default=math.nan, kw_only=True, compare=False)
    worst: tuple[Case, ...] = field(default=(), kw_only=True, compare=False, repr=False)


def evaluate(
    model: Translator,
    pairs: Iterable[Example],
    *,
    tokenize: str | None = None,
    worst: int = 0,
    **options: Any,
) -> Scores:
    """Translate the sources, and score the results against the references.

    The result has `bleu`, `chrf`, `exact_match`, and the word and character error rates `wer` and
    `cer`, each from 0 to 100; sacreBLEU's `bleu_signature` and `chrf_signature`; and the counts of
    `sentences` and of those that a length limit `cut`.

    Args:
        model: A model of any format.
        pairs: Each is (source, reference), or (source, list of references).
        tokenize: sacreBLEU's tokenizer for BLEU: "13a", "intl", "char", "zh", or "none" for text
            that is already tokenised. None or "auto" chooses by the script of the references.
        worst: How many of the translations with the lowest chrF to list in the result's `worst`.
            Each has a `number`, `source`, `references`, `translation` and `chrf`.
        **options: Those of `Translator.translate`, such as `beam` and `glossary`.

    >>> scores = kseq.evaluate(model, [("Ciao!", ["Hi!", "Hello!"])], worst=1)
    >>> scores.sentences, scores.bleu_signature[:7]
    (1, 'nrefs:2')
    """
    return measure(model, pairs, tokenize, options, lambda share, note: None, worst)


def measure(
    model: Translator,
    pairs: Iterable[Example],
    tokenize: str | None,
    options: dict[str, Any],
    on_progress: OnProgress,
    worst: int = 0,
) -> Scores:
    """`evaluate`, with progress."""
    if not isinstance(worst, int) or worst < 0:
        raise KseqError(f"{option('worst', worst)} is not valid: use a whole number, 0 or more.")
    sources, references = sources_and_references(pairs)
    tokenize = choose_tokenizer(tokenize, chain(*references))
    results = translate_all(model, sources, options, on_progress)
    cases = worst_cases(sources, references, [result.text for result in results], worst)
    return replace(score_results(results, references, tokenize), worst=cases)


def translate_all(
    model: Translator, sources: Sequence[str], options: dict[str, Any], on_progress: OnProgress
) -> list[Translation]:
    results: list[Translation] = []
    for start in range(0, len(sources), _CHUNK):
        results += model.translate_scored(sources[start : start + _CHUNK], **options)
        on_progress(len(results) / len(sources), "")
    return results


def score_results(
    results: Sequence[Translation], references: Sequence[References], tokenize: str
) -> Scores:
    texts, streams = [result.text for result in results], as_streams(references)
    bleu, chrf = BLEU(tokenize=tokenize, force=True), CHRF()
    return Scores(
        bleu=min(bleu.corpus_score(texts, streams).score, 100.0),  # rounding can pass 100
        chrf=chrf.corpus_score(texts, streams).score,
        bleu_signature=str(bleu.get_signature()),
        chrf_signature=str(chrf.get_signature()),
        sentences=len(texts),
        cut=sum(not result.finished for result in results),
        exact_match=exact_match(texts, references),
        wer=word_error_rate(texts, references),
        cer=character_error_rate(texts, references),
    )


def bleu(
    translations: Sequence[str], references: Sequence[str | References], tokenize: str | None = None
) -> float:
    """BLEU alone, against one reference or several for each translation."""
    several = [(each,) if isinstance(each, str) else each for each in references]
    tokenize = choose_tokenizer(tokenize, chain(*several))
    # Without the effective order, a set of phrases under four words long would always score 0.
    metric = BLEU(tokenize=tokenize, force=True, effective_order=True)
    return min(metric.corpus_score(translations, as_streams(several)).score, 100.0)


def sides(pairs: Iterable[tuple[str, str]]) -> tuple[list[str], list[str]]:
    """The sources, and the first reference of each."""
    sources, references = sources_and_references(pairs)
    return sources, [each[0] for each in references]
