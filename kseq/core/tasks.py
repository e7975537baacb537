"""What a model is for: translating text, or mapping any short sequence to another."""

from typing import Literal

Task = Literal["translate", "transduce"]

# The score that picks the best model, as `Scores` names it and as people do
DECIDING_METRIC = {"translate": "bleu", "transduce": "exact_match"}
METRIC_LABELS = {"translate": "BLEU", "transduce": "exact match"}
