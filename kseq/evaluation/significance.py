"""Whether a gap in BLEU or chrF is more than chance: sacreBLEU's paired bootstrap."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sacrebleu.metrics import BLEU, CHRF
from sacrebleu.significance import PairedTest

from kseq.evaluation.references import References, as_streams

# Resamples of a handful of sentences are so alike that any gap would look significant.
FEWEST_SENTENCES = 20
_MOST_DRAWS = 5_000_000  # sacreBLEU holds all resamples at once, at 80 bytes a sentence drawn


@dataclass(frozen=True)
class Estimate:
    """What resampling says of one score. Both are None for a set that is too small."""

    ci: float | None = None  # half the width of the 95% confidence interval
    p_value: float | None = None  # against the first system, which has none itself


def resamples(sentences: int) -> int:
    """sacreBLEU's usual 1,000, or fewer where they would fill the memory."""
    return 0 if sentences < FEWEST_SENTENCES else min(max(_MOST_DRAWS // sentences, 100), 1000)


def paired_bootstrap(
    systems: Sequence[Sequence[str]], references: Sequence[References], tokenize: str
) -> list[dict[str, Estimate]]:
    """For each system's translations, the estimates for "bleu" and "chrf"."""
    samples = resamples(len(references))
    if not samples:
        return [{"bleu": Estimate(), "chrf": Estimate()} for _ in systems]
    streams = as_streams(references)
    metrics = {
        "bleu": BLEU(tokenize=tokenize, force=True, references=streams),
        "chrf": CHRF(references=streams),
    }
    named = [(str(number), texts) for number, texts in enumerate(systems)]
    signatures, results = PairedTest(named, metrics, None, test_type="bs", n_samples=samples)()
    bleu, chrf = (results[name] for name in signatures)  # sacreBLEU renames the metrics
    return [
        {"bleu": _estimate(own_bleu, bleu[0]), "chrf": _estimate(own_chrf, chrf[0])}
        for own_bleu, own_chrf in zip(bleu, chrf, strict=True)
    ]


def _estimate(result: Any, baseline: Any) -> Estimate:
    if result is baseline:
        return Estimate(float(result.ci))
    # sacreBLEU counts the resamples that exceed the gap, so it calls no gap at all significant.
    return Estimate(float(result.ci), 1.0 if result.score == baseline.score else result.p_value)
