"""How well `confidence` tells good translations from bad: confidence.py MODEL PAIRS [PAIRS ...]"""

import sys

import numpy as np
from sacrebleu import sentence_chrf

import kseq


def area_under_roc(confidence: np.ndarray, good: np.ndarray) -> float:
    """The chance that a good translation has more confidence than a bad one."""
    return (np.sign(confidence[good, None] - confidence[~good]).mean() + 1) / 2


def calibration_error(confidence: np.ndarray, good: np.ndarray) -> float:
    """The expected gap between confidence and the share that is good, in ten bins."""
    bins = np.minimum(confidence * 10, 9).astype(int)
    return np.abs(np.bincount(bins, confidence - good)).sum() / len(good)


model, sets = kseq.load(sys.argv[1]), {}
for path in sys.argv[2:]:
    sources, targets = zip(*kseq.read_corpus(path, clean=False), strict=True)
    results = model.translate_scored(sources)
    chrf = [sentence_chrf(r.text, [t]).score for r, t in zip(results, targets, strict=True)]
    sets[path] = np.array([result.confidence for result in results]), np.array(chrf) >= 50
sets["all"] = tuple(map(np.concatenate, zip(*sets.values(), strict=True)))

print("| pairs | good | area under the ROC curve | calibration error |\n|---|---|---|---|")
for name, (confidence, good) in sets.items():
    area, error = area_under_roc(confidence, good), calibration_error(confidence, good)
    print(f"| {name} | {good.mean():.0%} | {area:.3f} | {error:.3f} |")
