"""Run folders: resuming, and surviving interruptions."""

import csv
import errno
import json
import shutil
import signal
import subprocess
import sys

import keras
import numpy as np
import pytest

import kseq
from kseq.core.files import locked_folder
from kseq.training.checkpoint import read_checkpoint

pytestmark = pytest.mark.slow

SETTINGS = {"preset": "cho", "width": 16, "epochs": 4, "seed": 3, "sampled_softmax": True}
TRAIN, VALID = kseq.phrasebook(150).split()


def train(folder, *callbacks, **settings):
    return kseq.train(TRAIN, folder, valid=VALID, callbacks=callbacks, **settings)


class AtStep(keras.callbacks.Callback):
    """Acts once, before the step of this number."""

    def __init__(self, step, act):
        super().__init__()
        self.step, self.act = step, act

    def on_train_batch_begin(self, batch, logs=None):
        if int(self.model.optimizer.iterations) == self.step:
            self.act(self.model)


def history(folder):
    with (folder / "history.csv").open() as file:
        return list(csv.DictReader(file))


def assert_same_state(folder, other):
    (ours, a), (theirs, b) = (read_checkpoint(each / "checkpoint.npz") for each in (folder, other))
    assert set(a) == set(b)
    for name in a:
        np.testing.assert_allclose(a[name], b[name], atol=1e-6)
    assert [row["step"] for row in ours["history"]] == [row["step"] for row in theirs["history"]]
    assert ours["best_bleu"] == pytest.approx(theirs["best_bleu"])


@pytest.fixture(scope="module")
def whole_run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("whole") / "run"
    train(folder, **SETTINGS, tensorboard=True)
    return folder


@pytest.fixture(scope="module")
def epoch(whole_run):
    return int(history(whole_run)[0]["step"])


def test_a_run_keeps_its_history_and_its_best_model(whole_run):
    rows = history(whole_run)
    assert [row["epoch"] for row in rows] == ["1.0", "2.0", "3.0", "4.0"]
    best = max(float(row["val_bleu"]) for row in rows)
    assert kseq.evaluate(kseq.load(whole_run), VALID).bleu >= best > 0
    assert b"val_bleu" in next((whole_run / "tensorboard").iterdir()).read_bytes()
    _, arrays = read_checkpoint(whole_run / "checkpoint.npz")
    kernel = "encoder/stack/0/cells/0/kernel"
    assert {kernel, f"optimizer/{kernel}/momentum", f"recent/2/{kernel}"} <= set(arrays)


# Within an epoch, and in its very last step
@pytest.mark.parametrize(("number", "steps_on"), [(signal.SIGINT, 3), (signal.SIGTERM, -1)])
def test_a_signal_saves_and_resuming_ends_as_an_uninterrupted_run_does(
    whole_run, epoch, tmp_path, number, steps_on
):
    handler = signal.getsignal(number)
    stop = AtStep(2 * epoch + steps_on, lambda _: signal.raise_signal(number))
    with pytest.raises(KeyboardInterrupt):
        train(tmp_path, stop, **SETTINGS)
    assert signal.getsignal(number) == handler
    assert len(history(tmp_path)) == 2
    assert read_checkpoint(tmp_path / "checkpoint.npz")[0]["step"] == stop.step + 1
    train(tmp_path, resume=True)
    assert_same_state(tmp_path, whole_run)


def test_a_checkpoint_between_validations_resumes_to_the_same_end(
    whole_run, epoch, tmp_path, monkeypatch
):
    monkeypatch.setattr("kseq.training.checkpoint._SECONDS", -1)
    with pytest.raises(SystemExit):
        train(tmp_path, AtStep(4, sys.exit), **SETTINGS)
    assert read_checkpoint(tmp_path / "checkpoint.npz")[0]["step"] == 4 < epoch
    assert kseq.load(tmp_path).count_params()  # there is a model, though none was validated
    monkeypatch.undo()
    train(tmp_path, resume=True)
    assert_same_state(tmp_path, whole_run)


def test_a_killed_command_frees_its_folder_and_resumes_to_the_same_end(whole_run, tmp_path):
    for name, part in (("train.tsv", TRAIN), ("valid.tsv", VALID)):
        (tmp_path / name).write_text("".join(f"{a}\t{b}\n" for a, b in part), encoding="utf-8")
    (tmp_path / "c.toml").write_text(
        "\n".join(f"{k} = {json.dumps(v)}" for k, v in SETTINGS.items())
    )
    line = ["-m", "kseq", "train", "train.tsv", "--valid=valid.tsv", "--config=c.toml", "--out=run"]
    with subprocess.Popen([sys.executable, *line], cwd=tmp_path, stderr=subprocess.PIPE) as child:
        next(message for message in child.stderr if message.startswith(b"epoch 1,"))
        child.send_signal(signal.SIGSTOP)
        try:
            with pytest.raises(kseq.KseqError, match="Another run is using"):
                train(tmp_path / "run", resume=True)
        finally:
            child.kill()
    assert len(history(tmp_path / "run")) < 4
    train(tmp_path / "run", resume=True)
    assert_same_state(tmp_path / "run", whole_run)


def test_a_full_disk_leaves_the_last_checkpoint(whole_run, tmp_path, monkeypatch):
    def fill_up(file, *_, **__):
        file.write(b"PK half")
        raise OSError(errno.ENOSPC, "No space left on device")

    folder = shutil.copytree(whole_run, tmp_path / "run")
    monkeypatch.setattr(np, "savez", fill_up)
    with pytest.raises(OSError, match="No space"):
        train(folder, resume=True)
    assert (folder / "checkpoint.npz").read_bytes() == (whole_run / "checkpoint.npz").read_bytes()
    assert not list(folder.glob(".partial*"))


def test_fine_tuning_shows_its_start_is_timed_and_survives_nan(whole_run, tmp_path, capsys):
    base, first = kseq.load(whole_run), []
    sets = {"a": VALID[:7], "b": VALID[7:]}
    note = AtStep(0, lambda model: first.extend(model.get_weights()))
    options = {"base": whole_run, "valid": sets, "dropout": 0.3}
    tuned = kseq.train(TRAIN, tmp_path, minutes=0.02, callbacks=[note], **options)
    assert (tuned.config.dropout, tuned.tokenizer.proto) == (0.3, base.tokenizer.proto)
    for ours, theirs in zip(first, base.get_weights(), strict=True):
        np.testing.assert_array_equal(ours, theirs)
    a, b = (kseq.evaluate(base, pairs).bleu for pairs in sets.values())
    start = f"before fine-tuning: validation BLEU {(a + b) / 2:.1f} (a {a:.1f}, b {b:.1f})"
    assert start in capsys.readouterr().err
    last = {name: float(value) for name, value in history(tmp_path)[-1].items()}
    assert last["seconds"] >= 1.2
    assert last["val_bleu"] == pytest.approx((last["val_bleu_a"] + last["val_bleu_b"]) / 2)

    kept = {path: path.read_bytes() for path in tmp_path.glob("[cm]*")}
    spoil = AtStep(last["step"], lambda model: model.embeddings.assign(model.embeddings * np.nan))
    with pytest.raises(kseq.KseqError, match="stopped being finite"):
        kseq.train(TRAIN, tmp_path, resume=True, minutes=9, callbacks=[spoil], **options)
    assert {path: path.read_bytes() for path in kept} == kept


def test_a_long_epoch_is_validated_within_and_tokens_end_a_run(tmp_path, monkeypatch):
    monkeypatch.setattr("kseq.workflows.run._VALIDATION_STEPS", 20)
    plain = {"noise": 0, "copy_rate": 0, "repeat_damping": 0, "batch_tokens": 1}  # a pair a step
    model = train(tmp_path, preset="cho", width=8, tokens=600, **plain)
    sizes = [max(len(model.tokenizer.encode(side)) for side in pair) + 1 for pair in TRAIN]
    last = int(np.ceil(600 / np.mean(sizes)))
    assert [int(row["step"]) for row in history(tmp_path)] == [*range(20, last, 20), last]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({}, "already holds a run. Add resume=True"),
        ({"resume": True, "width": 32}, "was not started with width=32"),
        ({"resume": True, "base": "it-en"}, "was not started with base='it-en'"),
        ({"resume": True, "languages": ("it", "en")}, "not started with the languages it,en"),
        ({"resume": True, "learning_rat": 1}, "Did you mean 'learning_rate'"),
        ({"resume": True, "model": {"width": 8}}, r"remove the line \[model\]"),
        ({"base": "x", "cell": "gru"}, "base= keeps that model's architecture"),
    ],
)
def test_a_plan_that_would_spoil_a_run_is_refused(whole_run, arguments, message):
    with pytest.raises(kseq.KseqError, match=message):
        train(whole_run, **arguments)


def test_other_data_a_newer_run_and_a_users_folder_are_refused(whole_run, tmp_path):
    with pytest.raises(kseq.KseqError, match="started on other pairs"):
        kseq.train(TRAIN[1:], whole_run, valid=VALID, resume=True)
    with locked_folder(tmp_path), pytest.raises(kseq.KseqError, match="Another run is using"):
        train(tmp_path)
    (tmp_path / "notes.txt").touch()
    with pytest.raises(kseq.KseqError, match="is not empty"):
        train(tmp_path, resume=True)
    shutil.copy(whole_run / "run.json", tmp_path)
    with pytest.raises(kseq.KseqError, match="no checkpoint left"):
        train(tmp_path, resume=True)
    (tmp_path / "run.json").write_text(json.dumps({"format_version": 99}))
    with pytest.raises(kseq.KseqError, match="Upgrade kseq"):
        train(tmp_path, resume=True)
