import math
import random
from statistics import fmean

import pytest

from kseq.core.results import Translation
from kseq.text.confidence import confidence, features
from kseq.text.translator import Translator
from kseq.training.calibration import fit, fitted_calibration, is_good


class Echo(Translator):
    """Repeats its source, and is less sure of a longer one."""

    def describe(self):
        return {}

    def _check_options(self, options):
        pass

    def _translate_sentences(self, sentences, options):
        return [Translation(text, -(len(text) ** 2) / 50, True) for text in sentences]


def test_confidence_is_optional_and_no_part_of_equality():
    assert Translation("a", -1, True) == Translation("a", -1, True, confidence=0.2)
    with pytest.raises(TypeError):
        Translation("a", -1, True, 0.2)


def test_without_a_calibration_it_falls_with_the_score():
    found = [confidence("a b", Translation("c d", x, True), None) for x in (0, -1, -4, -1e9)]
    assert found == sorted(set(found), reverse=True)
    assert 1 > found[0] > 0.8 and 0.1 > found[2] > found[3] >= 0
    assert confidence("a b", Translation("c d", 0, False), None) == 0


def test_a_fit_finds_the_chances_that_made_the_labels():
    rng = random.Random(0)
    answers = [
        Translation("ab " * rng.randint(1, 9), -rng.expovariate(0.3), True) for _ in range(3000)
    ]
    rows = [features("ab " * 5, answer) for answer in answers]
    chances = [1 / (1 + math.exp(-0.5 - 3 * row["score_per_word"])) for row in rows]
    weights = fit(rows, [rng.random() < chance for chance in chances], [1] * len(rows))
    found = [confidence("ab " * 5, answer, weights) for answer in answers]
    assert fmean(abs(a - b) for a, b in zip(found, chances, strict=True)) < 0.025


@pytest.mark.parametrize(("reference", "chance"), [("ciao", 1), ("xyz", 0)])
def test_a_model_that_is_always_right_or_wrong_is_told_so(reference, chance):
    weights = fitted_calibration(
        Echo().translate_sentences, [[("ciao", reference)] * 30], "translate"
    )
    [answer] = Echo().translate_sentences(["ciao"])
    assert confidence("ciao", answer, weights) == pytest.approx(chance, abs=0.02)


def test_sets_count_alike_whatever_their_size():
    weights = fitted_calibration(
        Echo().translate_sentences, [[("ciao", "ciao")] * 90, [("ciao", "x")] * 9], "translate"
    )
    [answer] = Echo().translate_sentences(["ciao"])
    assert confidence("ciao", answer, weights) == pytest.approx(0.5, abs=0.01)


def test_a_transducer_is_good_only_when_exact():
    assert is_good("k a z a", "k a z a s", "translate")
    assert not is_good("k a z a", "k a z a s", "transduce")
    assert is_good("k a z a", "k a  z a", "transduce")
