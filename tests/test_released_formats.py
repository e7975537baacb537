"""What earlier releases stored still opens. Add an archive for each version; never edit one.

Each holds a tiny model trained on the synthetic phrasebook, in every format, with its answers.
"""

import json
import shutil
from pathlib import Path

import pytest

import kseq
from kseq.run import start_run
from kseq.run_plan import plan_run


@pytest.fixture(scope="module", params=["version-1.zip"])
def stored(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("released")
    shutil.unpack_archive(Path(__file__).with_name("released") / request.param, folder)
    return folder


@pytest.mark.parametrize("name", ["run", "run/model.keras", "model.tflite", "saved_model"])
def test_a_stored_model_gives_its_answers(stored, name):
    answers = json.loads((stored / "answers.json").read_bytes())
    results = kseq.load(stored / name).translate_scored(list(answers))
    for result, (text, score) in zip(results, answers.values(), strict=True):
        assert (result.text, result.score) == (text, pytest.approx(score, abs=0.1))


def test_a_stored_run_resumes(stored):
    plan = plan_run(stored / "run", {}, None, resume=True)
    train, valid = (kseq.read_corpus(stored / name) for name in ("train.tsv", "valid.tsv"))
    trainer = start_run(plan, train, valid, None)
    assert trainer.position.step == int(trainer.model.optimizer.iterations) > 0
    last_bleu = trainer.position.history[-1]["val_bleu"]
    assert kseq.evaluate(trainer.model, valid).bleu == pytest.approx(last_bleu, abs=1)
