"""What earlier releases stored still opens. Add an archive for each version; never edit one.

Each holds a tiny model trained on synthetic pairs, in that version's formats, with its answers.
"""

import json
import shutil
from pathlib import Path

import keras
import numpy as np
import pytest

import kseq
from kseq.decoding.batching import padded
from kseq.training.shortlist import coverage

pytestmark = pytest.mark.slow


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
        ("version-3", "run"),
        *(
            ("transducer-exports-version-2", name)
            for name in ("model.keras", "model.tflite", "saved_model")
        ),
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
    assert coverage(model.shortlist, [(source, target)]) > 0.99


@pytest.mark.parametrize("archive", ["version-2-presets"])
@pytest.mark.parametrize("preset", ["edge", "sutskever", "cho", "bahdanau", "gnmt"])
def test_a_model_of_each_preset_opens_in_kseq_and_in_stock_keras(stored, preset):
    answer = json.loads((stored / "answers.json").read_bytes())[preset]
    ours, stock = (
        load(stored / f"{preset}.keras") for load in (kseq.load, keras.models.load_model)
    )
    scores = ours.score(*zip(*answer["pairs"], strict=True))
    assert scores == pytest.approx(answer["scores"], abs=1e-3)
    assert all(map(np.array_equal, stock.get_weights(), ours.get_weights()))
    assert int(stock.optimizer.iterations) == answer["steps"] > 0


@pytest.mark.parametrize("archive", ["version-2-presets"])
def test_a_file_of_weights_alone_opens(stored):
    saved = kseq.load(stored / "edge.keras")
    model = kseq.Seq2Seq.from_config(saved.get_config())
    model.load_weights(stored / "edge.weights.h5")
    assert all(map(np.array_equal, model.get_weights(), saved.get_weights()))


def resume(stored, **options):
    """The model in training, as it begins and as it ends."""
    train, valid = (kseq.read_corpus(stored / name) for name in ("train.tsv", "valid.tsv"))
    seen = {}

    class Watch(keras.callbacks.Callback):
        def on_train_begin(self, logs=None):
            seen["steps"] = int(self.model.optimizer.iterations)
            seen["bleu"] = kseq.evaluate(self.model, valid).bleu

        def on_train_end(self, logs=None):
            seen["weights"] = self.model.get_weights()

    kseq.train(train, stored / "run", valid=valid, resume=True, callbacks=[Watch()], **options)
    return seen


@pytest.mark.parametrize("archive", ["version-1", "version-2", "version-3"])
def test_a_stored_run_resumes(stored):
    with np.load(stored / "run/checkpoint.npz") as checkpoint:
        header = json.loads(checkpoint["header"].item())
    seen = resume(stored, sampled_softmax=False)
    assert seen["steps"] == header["step"] > 0
    assert seen["bleu"] == pytest.approx(header["history"][-1]["val_bleu"], abs=1)


@pytest.mark.parametrize("archive", ["version-2-interrupted"])
def test_an_interrupted_run_ends_as_its_own_release_would_end_it(stored):
    weights = resume(stored)["weights"]
    with np.load(stored / "weights-at-the-end.npz") as expected:
        for index, array in enumerate(weights):
            np.testing.assert_allclose(array, expected[f"arr_{index}"], atol=2e-3)
    run = json.loads((stored / "run/run.json").read_bytes())
    assert (run["legacy_batches"], run["training"]["noise"]) == (True, 0)
