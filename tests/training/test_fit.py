import keras
import numpy as np
import pytest

import kseq
from kseq.model.precision import plain_copy
from kseq.training.optimizer import LEARNING_RATE


@pytest.fixture(scope="module")
def compiled(tiny):
    model = tiny(width=48, dropout=0.0)
    model.compile()
    return model


def record_rates(model, rates):
    return keras.callbacks.LambdaCallback(
        on_train_batch_begin=lambda batch, logs: rates.append(float(model.optimizer.learning_rate))
    )


def test_a_model_overfits_32_pairs(compiled, pairs):
    compiled.fit(compiled.dataset(pairs[:32]), epochs=60, verbose=0)
    sources, targets = zip(*pairs[:32], strict=True)
    assert compiled.translate(sources) == list(targets)


@pytest.mark.parametrize("known_length", [True, False])
@pytest.mark.filterwarnings("ignore:Your input ran out of data")
def test_the_schedule_is_sized_by_each_fit(compiled, pairs, known_length):
    dataset, rates = compiled.dataset(pairs[:200]), []
    dataset = dataset if known_length else dataset.filter(lambda *_: True)
    compiled.fit(dataset, epochs=3, callbacks=[record_rates(compiled, rates)], verbose=0)
    assert max(rates) == pytest.approx(LEARNING_RATE)
    assert rates[0] < LEARNING_RATE / 3
    assert LEARNING_RATE / 90 < rates[-1] < LEARNING_RATE / 20
    assert float(compiled.optimizer.learning_rate) == pytest.approx(LEARNING_RATE)


def test_a_users_schedule_replaces_the_default(compiled, pairs):
    rates = []
    own = keras.callbacks.LearningRateScheduler(lambda epoch: LEARNING_RATE)
    compiled.fit(compiled.dataset(pairs[:64]), callbacks=[own, record_rates(compiled, rates)])
    assert rates == pytest.approx([LEARNING_RATE] * len(rates))


def test_stock_callbacks_can_watch_bleu_in_any_order(compiled, pairs, tmp_path):
    path = tmp_path / "best.keras"
    callbacks = [
        keras.callbacks.EarlyStopping("val_bleu", mode="max", min_delta=100),
        keras.callbacks.ModelCheckpoint(path, "val_bleu", mode="max", save_best_only=True),
        kseq.ValidationBleu(pairs[:20]),
    ]
    history = compiled.fit(compiled.dataset(pairs[:32]), epochs=9, callbacks=callbacks, verbose=0)
    assert len(history.history["val_bleu"]) == 2
    best = keras.models.load_model(path)
    assert kseq.evaluate(best, pairs[:20]).bleu == max(history.history["val_bleu"])
    assert float(best.optimizer.learning_rate) == pytest.approx(LEARNING_RATE)  # not the decayed


def test_a_nan_loss_stops_and_keeps_good_weights(compiled, pairs, caplog):
    def poison(batch, logs):
        if batch == 2:
            compiled.weights[0].assign(compiled.weights[0] * np.nan)

    callback = keras.callbacks.LambdaCallback(on_train_batch_begin=poison)
    history = compiled.fit(compiled.dataset(pairs), epochs=3, callbacks=[callback], verbose=0)
    assert history.epoch == [0]
    assert all(np.isfinite(each).all() for each in compiled.weights + compiled.optimizer.variables)
    assert "kept the last good weights" in caplog.text


def test_text_given_to_fit_is_explained(compiled, pairs):
    with pytest.raises(kseq.KseqError, match=r"model\.dataset\(pairs\)"):
        compiled.fit(pairs)
    with pytest.raises(kseq.KseqError, match=r"model\.dataset\(pairs\)"):
        compiled.fit(compiled.dataset(pairs), validation_data=kseq.phrasebook(9))


def test_a_users_optimizer_and_loss_work_with_scheduled_sampling(tiny, pairs):
    model, rates = tiny(scheduled_sampling="linear"), []
    loss = keras.losses.SparseCategoricalCrossentropy(from_logits=True)
    model.compile(keras.optimizers.Adam(0.01), loss)
    callbacks = [record_rates(model, rates)]
    history = model.fit(model.dataset(pairs), epochs=2, callbacks=callbacks, verbose=0).history
    assert history["loss"][1] < history["loss"][0] - 0.5
    assert rates == pytest.approx([0.01] * len(rates))
    assert float(model.decoder.get_layer("write").teacher_chance) == pytest.approx(0.5, abs=0.01)


def test_scheduled_sampling_feeds_the_reference_or_the_models_own_guess(tiny, pairs):
    model = tiny(scheduled_sampling="linear", dropout=0.0)
    inputs, _, _ = next(iter(model.dataset(pairs)))
    np.testing.assert_allclose(model(inputs, training=True), model(inputs), atol=1e-5)

    model.decoder.get_layer("write").teacher_chance.assign(0)
    free = model(inputs, training=True).numpy()
    guesses = np.concatenate([inputs["prefix"][:, :1], free.argmax(axis=2)[:, :-1]], axis=1)
    np.testing.assert_allclose(
        free, model(inputs | {"prefix": keras.ops.array(guesses, "int32")}), atol=1e-5
    )
    assert np.abs(free - model(inputs)).max() > 0.01


@pytest.mark.parametrize("policy", ["mixed_bfloat16", "mixed_float16"])
def test_mixed_precision_trains_translates_and_ships_as_float32(tiny, pairs, policy):
    keras.config.set_dtype_policy(policy)
    try:
        model = tiny(context="both", input_feeding=policy == "mixed_float16")
        model.compile()
    finally:
        keras.config.set_dtype_policy("float32")
    losses = model.fit(model.dataset(pairs[:40]), epochs=3, verbose=0).history["loss"]
    assert losses[-1] < losses[0] - 0.1
    assert model.translate("Sono libero.")
    copy = plain_copy(model)
    assert copy.encoder.output["context"].dtype == "float32"
    assert copy.score(*pairs[0]) == pytest.approx(model.score(*pairs[0]), rel=0.02)
