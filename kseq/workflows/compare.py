"""Running several models on one test set, and setting their results side by side."""

import os
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any, NamedTuple

from kseq.core.files import PathLike
from kseq.core.results import Translation
from kseq.evaluation.cases import Difference, largest_differences
from kseq.evaluation.references import Example, sources_and_references
from kseq.evaluation.scores import OnProgress, Scores, score_results, translate_all
from kseq.evaluation.significance import Estimate, paired_bootstrap, resamples
from kseq.evaluation.tokenizers import choose_tokenizer
from kseq.text.translator import Translator
from kseq.workflows.load import load, locate

_WARM_UP_SENTENCES = 32


class Candidate(NamedTuple):
    name: str
    translator: Translator
    size: int  # in bytes


@dataclass(frozen=True)
class Outcome:
    """How one model did."""

    candidate: Candidate
    scores: Scores
    estimates: dict[str, Estimate]
    sentences_per_second: float


@dataclass(frozen=True)
class Comparison:
    outcomes: list[Outcome]
    resamples: int  # 0 where the set is too small for the bootstrap
    differing: int  # sentences that the models do not all translate alike
    differences: tuple[Difference, ...]


def open_candidate(model: PathLike) -> Candidate:
    """Load a model. Its size leaves out a run's checkpoints and a SavedModel's older versions."""
    path = locate(model)
    files = [path] if path.is_file() else [file for file in path.rglob("*") if file.is_file()]
    return Candidate(os.fspath(model), load(model), sum(file.stat().st_size for file in files))


def compare(
    candidates: Sequence[Candidate],
    pairs: Iterable[Example],
    *,
    tokenize: str | None = None,
    differences: int = 5,
    on_progress: OnProgress = lambda share, note: None,
    **options: Any,
) -> Comparison:
    """Score and time each model, and test each against the first."""
    sources, references = sources_and_references(pairs)
    tokenize = choose_tokenizer(tokenize, chain(*references))
    # First calls trace graphs and allocate memory, which is no part of a model's speed. They also
    # refuse an option that the last model lacks before the first has done all its work.
    for candidate in candidates:
        candidate.translator.translate_scored(sources[:_WARM_UP_SENTENCES], **options)

    def timed(index: int) -> tuple[list[Translation], float]:
        def show(share: float, note: str) -> None:
            on_progress((index + share) / len(candidates), note)

        start = time.perf_counter()
        results = translate_all(candidates[index].translator, sources, options, show)
        return results, len(sources) / (time.perf_counter() - start)

    runs = [timed(index) for index in range(len(candidates))]
    systems = [[result.text for result in results] for results, _ in runs]
    estimates = paired_bootstrap(systems, references, tokenize)
    return Comparison(
        outcomes=[
            Outcome(candidate, score_results(results, references, tokenize), estimate, speed)
            for candidate, (results, speed), estimate in zip(
                candidates, runs, estimates, strict=True
            )
        ],
        resamples=resamples(len(sources)),
        differing=sum(len(set(texts)) > 1 for texts in zip(*systems, strict=True)),
        differences=largest_differences(sources, references, systems, differences),
    )
