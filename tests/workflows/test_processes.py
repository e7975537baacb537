"""One loaded model, used from several threads or processes."""

import copy
import multiprocessing
import pickle
import shutil
import subprocess
import sys
import threading
from pathlib import Path

import pytest

import kseq
from kseq.runtime.bundled import bundled_path

RELEASED = Path(__file__).parents[1] / "released/version-1.zip"
# Batches of several sizes, and sentences that fit none.
TEXTS = [source for source, _ in [*kseq.phrasebook(70), *kseq.phrasebook(5, clauses=5)]]


@pytest.fixture(scope="module")
def one():
    return kseq.load("it-en")


@pytest.fixture(scope="module")
def two():
    return kseq.load("it-en", threads=2)


@pytest.mark.parametrize(("count", "beam"), [(0, 1), (1, 1), (5, 1), (75, 1), (6, 4)])
def test_threads_change_no_result(one, two, count, beam):
    ours, theirs = (each.translate_scored(TEXTS[:count], beam=beam) for each in (one, two))
    assert ours == theirs


def test_two_threads_run_at_once(monkeypatch):
    def meet(*_):
        return [kseq.Translation(str(both.wait(timeout=60)), 0.0, True)]

    monkeypatch.setattr("os.cpu_count", lambda: 2)
    both, model = threading.Barrier(2), kseq.load("it-en", threads=2)
    monkeypatch.setattr(model, "_search", meet)
    assert {each.text for each in model.translate_sentences(["uno", "due"])} == {"0", "1"}


@pytest.mark.parametrize("threads", [0, -1, 1.5, "2", True, None])
def test_a_bad_number_of_threads_is_refused(threads):
    with pytest.raises(kseq.KseqError, match="whole number from 1"):
        kseq.load("it-en", threads=threads)


def test_a_pickled_tflite_needs_its_file_no_more(one, tmp_path):
    path = Path(shutil.copy(bundled_path("it-en", trainable=False), tmp_path))
    model = kseq.load(path)
    path.write_bytes(b"")
    expected = one.translate_scored(TEXTS[:3])
    for each in (model, pickle.loads(pickle.dumps(model)), copy.deepcopy(model)):
        assert each.translate_scored(TEXTS[:3]) == expected


@pytest.mark.parametrize("method", ["fork", pytest.param("spawn", marks=pytest.mark.slow)])
def test_a_pool_of_processes_translates_with_a_tflite(two, method):
    expected = [two.translate(text) for text in TEXTS[:4]]
    with multiprocessing.get_context(method).Pool(2) as pool:
        assert pool.map_async(two.translate, TEXTS[:4]).get(120) == expected


def test_a_child_forked_in_the_middle_of_a_call_translates(one):
    expected, context = one.translate(TEXTS[0]), multiprocessing.get_context("fork")
    answers = context.Queue()
    child = context.Process(target=lambda: answers.put(one.translate(TEXTS[0])), daemon=True)
    with one._interpreters._turn():  # as another thread would hold it
        child.start()
    assert answers.get(timeout=120) == expected


FORKING = """
import multiprocessing, pickle, kseq

def inherited(name):
    return models[name].translate("Ciao")

def loaded(name):
    return kseq.load(name).translate("Ciao")

models = {name: kseq.load(name) for name in ("run", "saved_model")}
before = models["run"].translate("Ciao")
assert pickle.loads(pickle.dumps(models["run"])).translate("Ciao") == before
with multiprocessing.get_context("fork").Pool(1) as pool:
    for name, model in models.items():
        for function in (inherited, loaded, model.translate):
            try:
                print(pool.apply_async(function, [name]).get(60))
            except kseq.KseqError as error:
                print(error)
    assert pool.apply_async(loaded, ["model.tflite"]).get(60)
"""


@pytest.mark.slow
def test_other_formats_say_why_they_cannot_run_in_a_forked_child(tmp_path):
    shutil.unpack_archive(RELEASED, tmp_path)
    lines = subprocess.check_output([sys.executable, "-c", FORKING], cwd=tmp_path, text=True)
    assert ["get_context('spawn')" in line for line in lines.splitlines()] == [True] * 6
