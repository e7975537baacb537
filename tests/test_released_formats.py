"""What earlier releases stored still opens. Add an archive for each version; never edit one.

Each holds a tiny model trained on synthetic pairs, in that version's formats, with its answers.
"""

import json
import shutil
from pathlib import Path

import pytest

import kseq
from kseq.inference import padded
from kseq.run import start_run
from kseq.run_plan import plan_run
from kseq.training.shortlist import coverage


@pytest.fixture
def stored(archive, tmp_path):
    shutil.unpack_archive(Path(__file__).with_name("released") / f"{archive}.zip", tmp_path)
    return tmp_path


@pytest.mark.parametrize(
    ("archive", "name"),
    [
        *(
            ("version-1", name)
            for name in ("run", "run/model.keras", "model.tflite", "saved_model")
        ),
        ("version-2", "run"),
    ],
)
def test_a_stored_model_gives_its_answers(stored, name):
    answers = json.loads((stored / "answers.json").read_bytes())
    results = kseq.load(stored / name).translate_scored(list(answers))
    for result, (text, score) in zip(results, answers.values(), strict=True):
        assert (result.text, result.score) == (text, pytest.approx(score, abs=0.1))


@pytest.mark.parametrize("archive", ["version-2"])
def test_a_stored_shortlist_is_whole(stored):
    model = kseq.load(stored / "run")
    sides = zip(*kseq.read_corpus(stored / "train.tsv")[-300:], strict=True)
    source, target = (padded(list(map(model.tokenizer.encode, side))) for side in sides)
    assert coverage(model._shortlist, [(source, target)]) > 0.99


@pytest.mark.parametrize("archive", ["version-1", "version-2"])
def test_a_stored_run_resumes(stored):
    plan = plan_run(stored / "run", {"sampled_softmax": False}, None, resume=True)
    train, valid = (kseq.read_corpus(stored / name) for name in ("train.tsv", "valid.tsv"))
    trainer = start_run(plan, train, valid, None)
    assert trainer.position.step == int(trainer.model.optimizer.iterations) > 0
    last_bleu = trainer.position.history[-1]["val_bleu"]
    assert kseq.evaluate(trainer.model, valid).bleu == pytest.approx(last_bleu, abs=1)
