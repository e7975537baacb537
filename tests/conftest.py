import os
import subprocess
import sys

import pytest
from hypothesis import settings

import kseq

os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
# Test workers already fill the cores, and these models are too small to gain from threads.
for name in ("TF_NUM_INTRAOP_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
    os.environ.setdefault(name, "1")
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Keep the tests of a costly fixture in one process, so that it is built once."""
    for item in items:
        group = "trained" if "trained" in item.fixturenames else item.path.stem
        item.add_marker(pytest.mark.xdist_group(group))
        if "tiny" in item.fixturenames:
            item.add_marker(pytest.mark.slow)


@pytest.fixture(scope="session")
def pairs():
    return list(kseq.phrasebook(600))


@pytest.fixture(scope="session")
def tokenizer(pairs):
    scripts = [("Però città 안녕하세요 안녕 🙂 aaa aaaa", "naïve 日本語 日本 1234567890 aa a")]
    return kseq.Tokenizer.train(pairs + scripts)


@pytest.fixture(scope="session")
def tiny(tokenizer):
    """Makes a small, seeded, untrained model."""
    import keras

    def make(preset="edge", **options):
        keras.utils.set_random_seed(0)
        defaults = {"width": 16} if preset != "edge" else {"width": 16, "layers": 1}
        return kseq.Seq2Seq(tokenizer, preset, **defaults | options)

    return make


@pytest.fixture(scope="session")
def trained(tiny, pairs):
    """Trained with dropout, well enough to translate most of the phrasebook."""
    model = tiny(width=48, languages=("it", "en"))
    model.compile()
    model.fit(model.dataset(pairs, batch_tokens=200, copy_rate=0.1), epochs=12, verbose=0)
    return model


@pytest.fixture(scope="session")
def keras_file(trained, tmp_path_factory):
    path = tmp_path_factory.mktemp("keras") / "model.keras"
    trained.save(path)
    return path


@pytest.fixture(scope="session")
def int8_file(trained, tmp_path_factory):
    path = tmp_path_factory.mktemp("int8") / "model.tflite"
    kseq.export_tflite(trained, path)
    return path


@pytest.fixture(scope="session")
def saved_model(trained, tmp_path_factory):
    return kseq.export_saved_model(trained, tmp_path_factory.mktemp("serving") / "translator")


@pytest.fixture(scope="session")
def command():
    """Runs `kseq` in a new process."""

    def run(*arguments, stdin=b"", status=0, **options):
        line = [sys.executable, "-m", "kseq", *map(str, arguments)]
        result = subprocess.run(line, input=stdin, capture_output=True, **options)
        result.stdout, result.stderr = result.stdout.decode(), result.stderr.decode()
        assert "Traceback" not in result.stderr, result.stderr
        assert result.returncode == status, result.stderr
        return result

    return run
