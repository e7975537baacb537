import itertools
import random

import keras
import numpy as np
import pytest

import kseq
from kseq.model.cells import CELLS, GRUCell, LSTMCell, run_cells
from kseq.model.config import ModelConfig
from kseq.text.vocabulary import END, START

CHOICES = {
    "encoder_cell": list(CELLS),
    "decoder_cell": list(CELLS),
    "encoder_layers": [1, 2],
    "decoder_layers": [1, 2],
    "decoder_width": [16, 12],
    "bidirectional": ["none", "first", "all"],
    "residual": [False, True],
    "reverse_source": [False, True],
    "bridge": ["auto", "projection"],
    "context": ["state", "input", "both", "every_step"],
    "attention": ["none", "additive", "multiplicative"],
    "attention_heads": [1, 2],
    "input_feeding": [False, True],
    "tie_embeddings": [False, True],
    "scheduled_sampling": ["none", "linear"],
    "feed_forward": [0, 1],
    "copy_gate": [False, True],
}
SOURCE = np.array([[300, 301, 302, 303, 304, END], [305, 306, END, 0, 0, 0]], np.int32)
PREFIX = np.array([[START, 310, 311, 0], [START, 312, 313, 314]], np.int32)


def pairwise():
    """A few configs that between them hold every valid pair of choices."""
    rng, valid = random.Random(0), []
    while len(valid) < 600:
        options = {name: rng.choice(values) for name, values in CHOICES.items()}
        if not (options["input_feeding"] and options["attention"] == "none") and not (
            options["context"] == "input" and options["bridge"] != "auto"
        ):
            valid.append((options, set(itertools.combinations(options.items(), 2))))
    unmet = set().union(*(met for _, met in valid))
    while unmet:
        options, met = max(valid, key=lambda each: len(each[1] & unmet))
        unmet -= met
        yield options


def stepped_logits(model, source, prefix):
    tensors = model.encoder(source)
    del tensors["context"]
    logits = []
    for position in range(prefix.shape[1]):
        outputs = model.decoder_step(
            {"tokens": keras.ops.array(prefix[:, position, None]), **tensors}
        )
        tensors |= {name: outputs[name] for name in tensors if name in outputs}
        logits.append(outputs["logits"])
    return np.concatenate(logits, axis=1)


def cells_in(options):
    return options.get("preset") or f"{options['encoder_cell']}-{options['decoder_cell']}"


# Without attention, nothing reads the encoder's last norm.
@pytest.mark.filterwarnings(
    r"ignore:Gradients do not exist for variables \['junction[_0-9]*/scale'\]"
)
@pytest.mark.parametrize(
    "options", [*pairwise(), {"preset": "sutskever", "bridge": "copy"}], ids=cells_in
)
def test_it_trains_steps_as_it_was_taught_ignores_padding_and_reloads(
    options, tiny, pairs, tmp_path
):
    model = tiny(**options)
    before = [weight.numpy() for weight in model.trainable_weights]
    # Eagerly, as tracing each of these would take minutes. The presets' tests trace.
    model.compile(keras.optimizers.SGD(1.0), run_eagerly=True)
    model.fit(model.dataset(pairs[:4]), verbose=0)
    moved = [(a != b.numpy()).any() for a, b in zip(before, model.trainable_weights, strict=True)]
    assert np.mean(moved) > 0.9

    forced = model({"source": SOURCE, "prefix": PREFIX}).numpy()
    np.testing.assert_allclose(stepped_logits(model, SOURCE, PREFIX), forced, atol=2e-5)
    alone = model({"source": SOURCE[1:, :3], "prefix": PREFIX[1:, :2]})
    np.testing.assert_allclose(alone, forced[1:, :2], atol=2e-5)
    assert np.abs(model({"source": SOURCE[::-1], "prefix": PREFIX}) - forced).max() > 1e-4

    model.save(tmp_path / "model.keras")
    loaded = kseq.load(tmp_path / "model.keras")
    assert loaded.config == model.config
    np.testing.assert_array_equal(loaded({"source": SOURCE, "prefix": PREFIX}), forced)


@pytest.mark.parametrize("name", ["gru", "lstm"])
def test_cells_compute_what_the_keras_layers_do(name):
    inputs = np.random.default_rng(0).normal(size=(2, 5, 3)).astype("float32")
    if name == "gru":
        ours, theirs = GRUCell(3, 4), keras.layers.GRU(4, return_sequences=True)
        kernel, recurrent, bias = ours.get_weights()
        weights = [kernel, recurrent, np.stack([bias, 0 * bias])]
    else:
        ours, theirs = LSTMCell(3, 4), keras.layers.LSTM(4, return_sequences=True)
        order = np.r_[0:8, 12:16, 8:12]  # Keras puts the output gate last
        weights = [array[..., order] for array in ours.get_weights()]
    theirs.build(inputs.shape)
    theirs.set_weights(weights)
    for training in (False, True):
        outputs = run_cells(
            [ours],
            [keras.ops.array(inputs)],
            [keras.ops.zeros((2, 4))] * len(ours.state_names),
            training,
        )[0]
        np.testing.assert_allclose(outputs, theirs(inputs), atol=1e-5)


def test_a_reversed_source_keeps_its_end_last_and_its_attention_in_reading_order(tiny):
    plain, reverse = tiny(), tiny(reverse_source=True)
    reverse.set_weights(plain.get_weights())
    order = [4, 3, 2, 1, 0, 5]
    expected, actual = plain.encoder(SOURCE[:1, order]), reverse.encoder(SOURCE[:1])
    np.testing.assert_allclose(actual["context"], expected["context"], atol=1e-6)
    np.testing.assert_allclose(actual["keys"], expected["keys"].numpy()[:, :, order], atol=1e-6)


def test_a_copy_bridge_hands_over_the_context_and_an_input_context_starts_from_zero(tiny):
    copied = tiny("sutskever").encoder(SOURCE)
    np.testing.assert_array_equal(copied["h1"][:, 0], copied["context"])
    assert np.abs(copied["c1"]).min() > 0
    as_input = tiny("sutskever", context="input").encoder(SOURCE)
    assert not any(np.any(as_input[name]) for name in ("h0", "c0", "h1", "c1"))


def test_tying_leaves_one_table_of_three(tiny, tokenizer):
    saved = tiny(tie_embeddings=False).count_params() - tiny(copy_gate=False).count_params()
    assert saved == 2 * 16 * tokenizer.vocabulary_size


def test_a_saved_config_does_not_depend_on_its_preset(tiny):
    stored = tiny("cho").get_config()["model"]
    assert ModelConfig.resolve("gnmt", **stored) == ModelConfig.resolve("cho", width=16)


def test_an_open_copy_gate_favours_the_sources_own_tokens(tiny):
    model = tiny(width=64)
    model.network.decoder_layer.copy_gate.bias.assign(9.0)
    source = np.array([[300] * 9 + [END], [320] * 9 + [END]], np.int32)
    logits = model({"source": source, "prefix": PREFIX[:, :1]})
    assert np.argmax(logits[:, 0], axis=1).tolist() == [300, 320]


def test_a_file_from_before_an_option_existed_does_not_get_it_from_the_preset(tiny):
    stored = tiny(feed_forward=0, copy_gate=False).get_config()
    del stored["model"]["feed_forward"], stored["model"]["copy_gate"], stored["shortlist"]
    config = kseq.Seq2Seq.from_config(stored).config
    assert (config.feed_forward, config.copy_gate) == (0, False)
