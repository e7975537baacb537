"""Fitting `confidence` to how often a model's translations turn out good."""

import random
from collections.abc import Callable, Sequence

import numpy as np
from sacrebleu.metrics import CHRF

from kseq.core.errors import KseqError
from kseq.core.results import Translation
from kseq.core.tasks import Task
from kseq.evaluation.error_rates import is_exact
from kseq.text.confidence import features
from kseq.text.normalize import normalize
from kseq.text.pairs import Pair
from kseq.text.rules import RULES

GOOD_CHRF = 50
_MOST_PAIRS = 1500  # of each set
_PULL = 1.0  # towards the default weights, which keeps a fit to few pairs sensible
_STEPS = 50


def is_good(translation: str, reference: str, task: Task) -> bool:
    if task == "transduce":
        return is_exact(translation, (reference,))
    return CHRF().sentence_score(translation, [reference]).score >= GOOD_CHRF


def fitted_calibration(
    translate: Callable[[list[str]], list[Translation]], sets: Sequence[Sequence[Pair]], task: Task
) -> dict[str, float]:
    """Each set counts alike, whatever its size."""
    if not (sets and all(map(len, sets))):
        raise KseqError("Calibration needs validation pairs, but a set is empty.")
    rows, labels, shares = [], [], []
    for pairs in sets:
        chosen = random.Random(0).sample(range(len(pairs)), min(len(pairs), _MOST_PAIRS))
        sample = [pairs[index] for index in chosen]
        answers = translate([source for source, _ in sample])
        for (source, reference), answer in zip(sample, answers, strict=True):
            if answer.finished:  # any other has confidence 0
                rows.append(features(normalize(source), answer))
                labels.append(is_good(answer.text, reference, task))
                shares.append(1 / len(sample))
    return fit(rows, labels, shares) if rows else dict(RULES["calibration"])


def fit(
    rows: Sequence[dict[str, float]], labels: Sequence[bool], shares: Sequence[float]
) -> dict[str, float]:
    """Weighted logistic regression by Newton's method."""
    names = list(rows[0])
    x, y = np.array([list(row.values()) for row in rows]), np.array(labels, float)  # [N, F], [N]
    share = np.array(shares) / np.mean(shares)
    default = np.array([RULES["calibration"].get(name, 0.0) for name in names])
    pull = _PULL * (x.var(axis=0) + 1e-3)  # the same for every feature, whatever its scale

    def loss(weights: np.ndarray) -> float:
        logits = x @ weights
        return share @ (np.logaddexp(0, logits) - y * logits) + pull @ (weights - default) ** 2 / 2

    weights = np.zeros(len(names))
    for _ in range(_STEPS):
        chance = np.exp(-np.logaddexp(0, -x @ weights))
        gradient = x.T @ (share * (chance - y)) + pull * (weights - default)
        hessian = x.T * (share * chance * (1 - chance)) @ x + np.diag(pull)
        step = np.linalg.solve(hessian, gradient)
        weights = min((weights - step / 2**halvings for halvings in range(8)), key=loss)
    return {name: round(float(weight), 5) for name, weight in zip(names, weights, strict=True)}
