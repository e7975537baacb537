"""Which scripts a vocabulary was learnt from."""

import math
from collections import defaultdict

import regex

from kseq.text.rules import RULES
from kseq.text.tokenizer import Tokenizer, piece_scores, spellings

_LEAST_SHARE = 0.005  # of the letters; a few quoted names teach a model no script


def scripts_of(tokenizer: Tokenizer) -> list[str]:
    """Their names in the rules. It is empty, which stands for all, if the rules lack one."""
    weights: dict[str, float] = defaultdict(float)
    for score, spelling in zip(piece_scores(tokenizer), spellings(tokenizer), strict=True):
        if score is not None:
            for letter in filter(str.isalpha, spelling.decode()):
                weights[letter] += math.exp(score)
    letters, least = "".join(weights), _LEAST_SHARE * sum(weights.values())
    shares = {
        name: sum(weights.pop(letter) for letter in regex.findall(f"[{ranges}]", letters))
        for name, ranges in RULES["scripts"].items()
    }
    if sum(weights.values()) > least:
        return []
    return [name for name, share in shares.items() if share > least]
