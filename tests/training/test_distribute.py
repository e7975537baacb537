import json
import os
import socket
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

pytestmark = pytest.mark.slow

PROGRAM = [sys.executable, Path(__file__).with_name("distributed_run.py")]


def on_two_workers(line_for):
    with socket.create_server(("127.0.0.1", 0)) as a, socket.create_server(("127.0.0.1", 0)) as b:
        cluster = {"worker": [f"127.0.0.1:{server.getsockname()[1]}" for server in (a, b)]}
    workers = []
    for index in (0, 1):
        config = json.dumps({"cluster": cluster, "task": {"type": "worker", "index": index}})
        workers.append(subprocess.Popen(line_for(index), env=os.environ | {"TF_CONFIG": config}))
    try:
        assert [worker.wait(400) for worker in workers] == [0, 0]
    finally:
        for worker in workers:
            worker.kill()


@pytest.fixture(scope="module")
def one_device(tmp_path_factory):
    path = tmp_path_factory.mktemp("one") / "one.npz"
    subprocess.run([*PROGRAM, "one", path], check=True)
    return np.load(path)


def assert_same_training(result, one_device):
    assert (result["replicas"], one_device["replicas"]) == (2, 1)
    assert one_device["perplexity"][1] < 0.9 * one_device["perplexity"][0]
    np.testing.assert_allclose(result["weights"], one_device["weights"], atol=1e-4)
    np.testing.assert_allclose(result["perplexity"], one_device["perplexity"], rtol=1e-3)


def test_two_logical_devices_train_as_one_does(one_device, tmp_path):
    subprocess.run([*PROGRAM, "mirrored", tmp_path / "two.npz"], check=True)
    assert_same_training(np.load(tmp_path / "two.npz"), one_device)


def test_two_workers_train_as_one_device_does(one_device, tmp_path):
    on_two_workers(lambda index: [*PROGRAM, "workers", tmp_path / f"{index}.npz"])
    for index in (0, 1):
        assert_same_training(np.load(tmp_path / f"{index}.npz"), one_device)


def test_the_command_trains_on_the_workers_of_tf_config_and_only_the_chief_writes(pairs, tmp_path):
    corpus, config = tmp_path / "pairs.tsv", tmp_path / "small.toml"
    corpus.write_text("".join(f"{a}\t{b}\n" for a, b in pairs[:100]), encoding="utf-8")
    config.write_text('preset = "cho"\nwidth = 16\nepochs = 2\nsampled_softmax = true')
    line = [sys.executable, "-m", "kseq", "train", corpus, "--config", config, "--out"]
    on_two_workers(lambda index: [*line, tmp_path / f"run{index}"])
    assert (tmp_path / "run0/model.keras").exists()
    assert not (tmp_path / "run1").exists()
