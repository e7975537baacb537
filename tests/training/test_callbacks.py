"""All that `kseq train` does, on stock `fit`."""

import signal

import keras
import numpy as np
import pytest
import tensorflow as tf

import kseq
from kseq.training import machine
from kseq.training.optimizer import LEARNING_RATE

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def model(tiny):
    model = tiny("cho", dropout=0.0)
    model.compile()
    return model


def test_fit_resumes_exactly_from_a_checkpoint(tiny, pairs, tmp_path):
    def fit(name, *callbacks):
        model = tiny("cho")
        model.compile(sampled_softmax=True)
        batches = model.dataset(pairs[:90], noise=0.5, copy_rate=0.1)
        checkpoint = kseq.Checkpoint(tmp_path / name)
        history = model.fit(batches, epochs=3, callbacks=[checkpoint, *callbacks], verbose=0)
        return history.epoch, model.get_weights()

    steps = iter(range(99))
    stop = keras.callbacks.LambdaCallback(
        on_train_batch_begin=lambda batch, logs: (
            next(steps) == 12 and signal.raise_signal(signal.SIGINT)
        )
    )
    with pytest.raises(KeyboardInterrupt):
        fit("resumed.npz", stop)
    (epochs, resumed), (_, whole) = fit("resumed.npz"), fit("whole.npz")
    assert epochs == [1, 2]
    for ours, theirs in zip(resumed, whole, strict=True):
        np.testing.assert_allclose(ours, theirs, atol=1e-6)

    other = tiny("cho", width=8)
    other.compile()
    with pytest.raises(kseq.KseqError, match="checkpoint of another model"):
        other.fit(other.dataset(pairs), callbacks=[kseq.Checkpoint(tmp_path / "whole.npz")])


def test_a_budget_ends_fit_and_sizes_the_schedule(model, pairs):
    rates = []
    record = keras.callbacks.LambdaCallback(
        on_train_batch_begin=lambda batch, logs: rates.append(float(model.optimizer.learning_rate))
    )
    batches = model.dataset(pairs[:90], batch_tokens=100)
    model.fit(batches, callbacks=[record, kseq.Budget(tokens=4000)], verbose=0)
    assert len(batches) < 40 <= len(rates) <= 46
    assert rates[-1] < max(rates) / 20 == pytest.approx(LEARNING_RATE / 20)


def test_the_best_of_the_epochs_and_their_average_is_kept(model, pairs, tmp_path, monkeypatch):
    def fit(*bleus, **options):
        scores, weights = iter(bleus), []
        keep = kseq.KeepBest(pairs[:2], tmp_path / "best.keras", average=2, **options)
        monkeypatch.setattr(keep, "scores", lambda: {"val_bleu": next(scores)})
        note = keras.callbacks.LambdaCallback(
            on_epoch_end=lambda epoch, logs: weights.append(model.embeddings.numpy())
        )
        model.fit(model.dataset(pairs[:40]), epochs=3, callbacks=[keep, note], verbose=0)
        np.testing.assert_array_equal(model.embeddings, weights[-1])
        return weights, kseq.load(tmp_path / "best.keras").embeddings.numpy()

    weights, best = fit(1, 2, 3, 4)
    np.testing.assert_allclose(best, np.mean(weights[1:], axis=0), atol=1e-7)
    weights, best = fit(5, 2, 3, patience=1)
    assert len(weights) == 2
    np.testing.assert_array_equal(best, weights[0])


def test_the_logged_loss_is_the_mean_over_tokens(tiny):
    model = tiny("cho")
    model.compile(label_smoothing=0)
    model.network.decoder_layer.output_bias.assign(np.eye(model.network.vocabulary_size)[2] * 6)
    pairs = [("Sì", "a")] * 30 + list(kseq.phrasebook(6, clauses=4))
    tokens = sum(len(model.tokenizer.encode(target)) + 1 for _, target in pairs)
    expected = -model.score(*zip(*pairs, strict=True)).sum() / tokens
    logs = model.evaluate(model.dataset(pairs, batch_tokens=64), return_dict=True, verbose=0)
    assert logs["loss"] == pytest.approx(expected, rel=1e-4)
    assert np.log(logs["perplexity"]) == pytest.approx(expected, rel=1e-4)


def test_the_preprocessor_gives_what_dataset_does_and_trains(model, pairs, tmp_path):
    odd = [("  Pero\u0300\tsi\0 ", "안녕 🙂")]
    expected = next(iter(model.dataset(odd)))
    sides = tuple(map(list, zip(*odd, strict=True)))
    for strings in (tf.data.Dataset.from_tensor_slices(each) for each in (odd, sides)):
        actual = next(iter(strings.batch(4).map(model.preprocessor)))
        keras.tree.map_structure(np.testing.assert_array_equal, actual, expected)
    keras.tree.map_structure(np.testing.assert_array_equal, model.preprocessor(*sides), expected)

    strings = tf.data.Dataset.from_tensor_slices(pairs).batch(32)
    assert kseq.Tokenizer.train(strings).proto == kseq.Tokenizer.train(pairs).proto
    losses = model.fit(strings.map(model.preprocessor), epochs=2, verbose=0).history["loss"]
    assert losses[1] < losses[0]
    model.save(tmp_path / "model.keras")
    assert kseq.load(tmp_path / "model.keras").count_params() == model.count_params()


@pytest.mark.parametrize(
    ("flags", "width", "has_gpu", "precision"),
    [
        ("avx2 avx512_bf16", 256, False, "mixed_bfloat16"),
        ("avx2 avx512f", 256, False, "float32"),
        ("avx2 avx512_bf16", 16, False, "float32"),
        ("avx2 avx512_bf16", 256, True, "float32"),
    ],
)
def test_bfloat16_is_chosen_where_it_pays(tmp_path, monkeypatch, flags, width, has_gpu, precision):
    (tmp_path / "cpuinfo").write_text(f"flags : {flags}")
    monkeypatch.setattr(machine, "_CPU_INFO", tmp_path / "cpuinfo")
    assert machine.fastest_precision(width, has_gpu) == precision


def test_a_run_may_change_precision_when_it_resumes(pairs, tmp_path, monkeypatch):
    policies = []

    class Note(keras.callbacks.Callback):
        def on_train_end(self, logs=None):
            policies.append(self.model.network.decoder_layer.compute_dtype)

    for epochs, precision in enumerate(("mixed_bfloat16", "float32"), 1):
        monkeypatch.setattr("kseq.workflows.run.fastest_precision", lambda *_, p=precision: p)
        options = {"width": 8, "layers": 1, "epochs": epochs, "sampled_softmax": True}
        best = kseq.train(pairs[:40], tmp_path, resume=True, callbacks=[Note()], **options)
    assert policies == ["bfloat16", "float32"]
    assert best.compute_dtype == keras.config.dtype_policy().name == "float32"
