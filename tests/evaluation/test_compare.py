import pytest
from sacrebleu.metrics import BLEU
from sacrebleu.significance import PairedTest

import kseq
from kseq.workflows.compare import Candidate, compare

SENTENCES = [f"this is sentence {n} of the {n % 7} that we test" for n in range(40)]


class Spoiler:
    """Copies its sources, but for the last `words` of those at `places`."""

    def __init__(self, places=(), words=3):
        self.answers = {SENTENCES[n]: SENTENCES[n].rsplit(" ", words)[0] for n in places}

    def translate_scored(self, sources):
        return [kseq.Translation(self.answers.get(text, text), 0.0, True) for text in sources]


def run(*models, count=40):
    candidates = [Candidate(str(index), model, 0) for index, model in enumerate(models)]
    return compare(candidates, [(text, text) for text in SENTENCES[:count]])


def p_values(comparison):
    return [outcome.estimates["bleu"].p_value for outcome in comparison.outcomes]


def test_a_steady_gap_is_significant_and_one_sentence_is_not():
    models = Spoiler(range(5)), Spoiler(range(30)), Spoiler(range(6))
    baseline, steady, slight = p_values(run(*models))
    assert baseline is None
    assert steady < 0.01 < 0.05 < slight
    systems = [(str(m), [t.text for t in m.translate_scored(SENTENCES)]) for m in models]
    test = PairedTest(systems, {"BLEU": BLEU(references=[SENTENCES])}, None, test_type="bs")
    assert [steady, slight] == [result.p_value for result in test()[1]["BLEU"][1:]]


def test_a_model_does_not_differ_from_itself():
    comparison = run(Spoiler(range(9)), Spoiler(range(9)))
    assert (p_values(comparison), comparison.differing) == ([None, 1], 0)
    assert comparison.differences == ()


def test_a_handful_of_sentences_gets_scores_but_no_verdict():
    comparison = run(Spoiler(), Spoiler(range(3)), count=3)
    assert (p_values(comparison), comparison.resamples) == ([None, None], 0)
    assert [outcome.scores.exact_match for outcome in comparison.outcomes] == [100, 0]


def test_the_widest_gaps_come_first_whichever_model_wins():
    comparison = run(Spoiler([4], words=1), Spoiler([9], words=6))
    assert [each.number for each in comparison.differences] == [10, 5]
    widest = comparison.differences[0]
    assert widest.translations == (SENTENCES[9], "this is sentence 9")
    assert widest.chrf[0] == pytest.approx(100)
