"""Run folders: resuming, and surviving interruptions."""

import csv
import errno
import json
import shutil
import signal
import subprocess
import sys

import numpy as np
import pytest

import kseq
from kseq.run import start_run
from kseq.run_plan import plan_run

SETTINGS = {"preset": "cho", "width": 16, "epochs": 4, "seed": 3, "sampled_softmax": True}
TRAIN, VALID = kseq.phrasebook(150).split()


def start(folder, resume=False, base=None, **settings):
    return start_run(plan_run(folder, settings, base, resume), TRAIN, VALID, None)


def finish(trainer, on_step=lambda *_: None):
    trainer.run(on_step, lambda row: None)
    return trainer


def history(folder):
    with (folder / "history.csv").open() as file:
        return list(csv.DictReader(file))


def assert_same_state(folder, other):
    with np.load(folder / "checkpoint.npz") as a, np.load(other / "checkpoint.npz") as b:
        assert set(a) == set(b)
        for name in set(a) - {"header"}:
            np.testing.assert_allclose(a[name], b[name], atol=1e-6)


@pytest.fixture(scope="module")
def whole_run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("whole") / "run"
    finish(start(folder, **SETTINGS, tensorboard=True))
    return folder


def test_a_run_keeps_its_history_and_its_best_model(whole_run):
    rows = history(whole_run)
    assert [row["epoch"] for row in rows] == ["1.0", "2.0", "3.0", "4.0"]
    best = max(float(row["val_bleu"]) for row in rows)
    assert kseq.evaluate(kseq.load(whole_run), VALID).bleu >= best > 0
    assert b"val_bleu" in next((whole_run / "tensorboard").iterdir()).read_bytes()


def test_ctrl_c_saves_and_resuming_ends_as_an_uninterrupted_run_does(whole_run, tmp_path):
    def press_ctrl_c(progress, _):
        if progress > 0.55:  # in the middle of the third epoch
            signal.raise_signal(signal.SIGINT)

    interrupted = start(tmp_path, **SETTINGS)
    with pytest.raises(KeyboardInterrupt):
        finish(interrupted, press_ctrl_c)
    assert len(history(tmp_path)) == 2
    resumed = start(tmp_path, resume=True)
    assert resumed.position.step == interrupted.position.step
    finish(resumed)
    assert_same_state(tmp_path, whole_run)


def test_a_checkpoint_between_validations_resumes_to_the_same_end(whole_run, tmp_path, monkeypatch):
    def crash(progress, _):
        if progress > 0.65:
            raise SystemExit

    monkeypatch.setattr("kseq.training.trainer._CHECKPOINT_SECONDS", -1)
    with pytest.raises(SystemExit):
        finish(start(tmp_path, **SETTINGS), crash)
    finish(start(tmp_path, resume=True))
    assert_same_state(tmp_path, whole_run)


def test_a_killed_command_resumes_to_the_same_end(whole_run, tmp_path):
    for name, part in (("train.tsv", TRAIN), ("valid.tsv", VALID)):
        (tmp_path / name).write_text("".join(f"{a}\t{b}\n" for a, b in part), encoding="utf-8")
    (tmp_path / "c.toml").write_text(
        "\n".join(f"{k} = {json.dumps(v)}" for k, v in SETTINGS.items())
    )
    line = ["-m", "kseq", "train", "train.tsv", "--valid=valid.tsv", "--config=c.toml", "--out=run"]
    with subprocess.Popen([sys.executable, *line], cwd=tmp_path, stderr=subprocess.PIPE) as child:
        next(message for message in child.stderr if message.startswith(b"epoch 2,"))
        child.kill()
    assert len(history(tmp_path / "run")) < 4
    finish(start(tmp_path / "run", resume=True))
    assert_same_state(tmp_path / "run", whole_run)


def test_a_full_disk_leaves_the_last_checkpoint(whole_run, monkeypatch):
    def fill_up(path, *_, **__):
        path.write_bytes(b"PK half")
        raise OSError(errno.ENOSPC, "No space left on device")

    trainer = start(whole_run, resume=True)
    before = {path: path.read_bytes() for path in whole_run.iterdir() if path.is_file()}
    monkeypatch.setattr(np, "savez", fill_up)
    with pytest.raises(OSError, match="No space"):
        trainer.save()
    assert {path: path.read_bytes() for path in before} == before
    assert not list(whole_run.glob(".*"))


def test_fine_tuning_starts_from_the_model_is_timed_and_survives_nan(whole_run, tmp_path):
    base, trainer = kseq.load(whole_run), start(tmp_path, base=whole_run, minutes=0.02, dropout=0.3)
    assert trainer.model.config.dropout == 0.3
    assert trainer.model.tokenizer.proto == base.tokenizer.proto
    np.testing.assert_array_equal(trainer.model.weights[0], base.weights[0])
    assert finish(trainer).position.seconds >= 1.2

    kept = (tmp_path / "model.keras").read_bytes()
    trainer.position.seconds = 0  # gives it time to go on
    trainer.model.optimizer.learning_rate = np.inf
    with pytest.raises(kseq.KseqError, match="stopped being finite"):
        finish(trainer)
    assert (tmp_path / "model.keras").read_bytes() == kept


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({}, "already holds a run. Add --resume"),
        ({"resume": True, "width": 32}, "was not started with width=32"),
        ({"resume": True, "learning_rat": 1}, "Did you mean 'learning_rate'"),
        ({"resume": True, "model": {"width": 8}}, r"remove the line \[model\]"),
        ({"base": "x", "cell": "gru"}, "--from keeps that model's architecture"),
    ],
)
def test_a_plan_that_would_spoil_a_run_is_refused(whole_run, arguments, message):
    with pytest.raises(kseq.KseqError, match=message):
        start(whole_run, **arguments)


def test_other_data_a_newer_run_and_a_users_folder_are_refused(whole_run, tmp_path):
    with pytest.raises(kseq.KseqError, match="started on other pairs"):
        start_run(plan_run(whole_run, {}, None, True), TRAIN[1:], VALID, None)
    (tmp_path / "notes.txt").touch()
    with pytest.raises(kseq.KseqError, match="is not empty"):
        start(tmp_path, resume=True)
    shutil.copy(whole_run / "run.json", tmp_path)
    with pytest.raises(kseq.KseqError, match="no checkpoint left"):
        start(tmp_path, resume=True)
    (tmp_path / "run.json").write_text(json.dumps({"format_version": 99}))
    with pytest.raises(kseq.KseqError, match="Upgrade kseq"):
        start(tmp_path, resume=True)
