"""A model with a vocabulary large enough for a shortlist, from `fit` to the file."""

import itertools
import random

import numpy as np
import pytest
import tensorflow as tf

import kseq
from kseq.decoding.network_search import NetworkSearch
from kseq.export.tflite import signatures as tflite_signatures
from kseq.export.tflite.shortlist_graph import ShortlistGraph
from kseq.runtime.tflite import read_results, text_buffer
from kseq.text.vocabulary import END, MAX_TOKENS
from kseq.training.shortlist_tuning import tuned_shortlist

pytestmark = pytest.mark.slow

RNG = random.Random(0)
WORDS = [
    ["".join(RNG.choices(letters, k=5)) for _ in range(1200)] for letters in ("abcdef", "uvwxyz")
]
PAIRS = [
    tuple(" ".join(side[index] for index in indices) for side in WORDS)
    for indices in (RNG.choices(range(1200), k=3) for _ in range(6000))
]


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    fresh = kseq.Seq2Seq(kseq.Tokenizer.train(PAIRS, 2500), width=16, layers=1, copy_gate=False)
    fresh.compile(run_eagerly=True)
    fresh.fit(fresh.dataset(PAIRS), steps_per_epoch=1, verbose=0)
    path = tmp_path_factory.mktemp("listed") / "model.keras"
    fresh.save(path)
    return kseq.load(path)


@pytest.mark.parametrize("length", [3, MAX_TOKENS - 1])
def test_the_graph_scores_each_listed_token_once_as_the_model_does(model, length):
    words = model.tokenizer.encode(" ".join(WORDS[0][:2]))
    source = np.array(
        [[*(words * 128)[:length], END], [words[0], END] + [0] * (length - 1)], np.int32
    )
    choices = ShortlistGraph(model, model.shortlist)(tf.constant(source))
    features = tf.random.stateless_normal((2, 1, 16), (0, 0))
    expected = model.network.decoder_layer._logits(features).numpy()
    vocabulary = np.tile(np.arange(model.tokenizer.vocabulary_size), (2, 1))
    allowed = model.shortlist.admits(source, vocabulary) & (
        NetworkSearch(model.network, model.tokenizer).banned == 0
    )
    for row, logits in enumerate(choices.logits(features).numpy()[:, 0]):
        tokens = choices.tokens.numpy()[row, logits > -1000]
        assert sorted(tokens) == np.flatnonzero(allowed[row]).tolist()
        np.testing.assert_allclose(logits[logits > -1000], expected[row, 0, tokens], atol=1e-5)


@pytest.mark.parametrize(
    ("options", "listed"),
    [
        ({"quantize": "float16"}, True),
        ({"quantize": "int4"}, True),
        ({"quantize": "none"}, False),
        ({"shortlist": False}, False),
    ],
)
def test_a_quantized_file_uses_the_list_unless_told_not_to(model, tmp_path, options, listed):
    kseq.export_tflite(model, tmp_path / "model.tflite", beam=1, fast=False, **options)
    file = kseq.load(tmp_path / "model.tflite")
    ours, exact = (m.translate_sentences([PAIRS[0][0]])[0] for m in (file, model))
    assert file.metadata["shortlist"] == listed
    # A barely trained model spreads its bets, so fewer rivals make each token far likelier.
    assert (ours.score > 0.9 * exact.score) == listed


def test_a_model_that_rambles_still_exports_with_length_buckets(model, tmp_path, monkeypatch):
    monkeypatch.setattr(tflite_signatures, "_BUCKETS_FROM", 0)
    monkeypatch.setattr(tflite_signatures, "_BUCKETS", tflite_signatures._BUCKETS[:2])
    monkeypatch.setattr(tflite_signatures, "_BATCH_BUCKETS", tflite_signatures._BUCKETS[:1])
    long = tflite_signatures._LONG_BATCH_BUCKETS
    monkeypatch.setattr(tflite_signatures, "_LONG_BATCH_BUCKETS", long[:1])
    kseq.export_tflite(model, tmp_path / "model.tflite", beam=1)
    file, words = kseq.load(tmp_path / "model.tflite"), WORDS[0][:16]
    assert not file.run("translate_8", text=text_buffer(words[0], 32))["finished"]
    full = [read_results(file.run("translate", text=text_buffer(word, 512)))[0] for word in words]
    too_long = file.run("translate_8", text=text_buffer("a b c d e f g h i j", 32))
    assert not any(output.any() for output in too_long.values())
    routed = file.translate_sentences(words)
    assert np.mean([a.text == b.text for a, b in zip(routed, full, strict=True)]) > 0.8

    sentences, used, run = [" ".join(WORDS[0][at : at + 10]) for at in range(4)], [], file.run
    full = [read_results(run("translate", text=text_buffer(each, 512)))[0] for each in sentences]
    monkeypatch.setattr(
        file, "run", lambda name, **inputs: used.append(name) or run(name, **inputs)
    )
    routed = file.translate_sentences(sentences)
    assert [name for name in used if name != "tokenize"] == ["long_batch_32"]  # asked only once
    assert [(a.text, a.finished) for a in routed] == [(each.text, False) for each in full]


def test_a_file_with_a_list_is_calibrated_on_its_own_scores(model, tmp_path):
    fitted = kseq.Seq2Seq.from_config(model.get_config())
    fitted.set_weights(model.get_weights())
    bias = fitted.network.decoder_layer.output_bias
    bias.assign(3.0 * (np.arange(bias.shape[0]) == END))  # so that its translations finish
    fitted.calibrate(PAIRS[:40])
    kseq.export_tflite(fitted, tmp_path / "model.tflite", beam=1, fast=False)
    stored = kseq.load(tmp_path / "model.tflite").describe()["calibration"]
    assert (
        stored == fitted.get_config()["shortlist_calibration"] != fitted.describe()["calibration"]
    )


def test_a_trained_model_without_a_list_gets_none_from_its_next_pairs(model):
    plain = kseq.Seq2Seq.from_config(model.get_config() | {"shortlist": None})
    plain.set_weights(model.get_weights())
    plain.compile(run_eagerly=True)
    plain.fit(plain.dataset(PAIRS), steps_per_epoch=1, verbose=0)
    assert plain.get_config()["shortlist"] is None


def test_other_ways_of_training_drop_the_list_and_float_labels_keep_it(model):
    batches = model.dataset(PAIRS)
    for train, listed in [
        (lambda m: m.train_on_batch(*next(iter(batches))), False),
        (lambda m: m.fit(batches.repeat(), steps_per_epoch=1), False),
        (
            lambda m: m.fit(
                batches.map(lambda x, y, _: (x, tf.cast(y, "float32"))), steps_per_epoch=1
            ),
            True,
        ),
    ]:
        copy = kseq.Seq2Seq.from_config(model.get_config())
        copy.compile(run_eagerly=True)
        train(copy)
        assert bool(copy.get_config()["shortlist"]) == listed


def test_a_file_whose_list_is_scored_wrongly_is_not_kept(model, tmp_path, monkeypatch):
    def overscaled(rows, bits):
        return np.sign(rows).astype(np.int8), np.full(len(rows), 9, np.float32)

    monkeypatch.setattr("kseq.export.tflite.shortlist_graph.integer_rows", overscaled)
    with pytest.raises(kseq.KseqError, match="its translate signature searches unlike Keras"):
        kseq.export_tflite(model, tmp_path / "model.tflite", beam=1, fast=False)


def test_the_fast_signature_gives_a_row_alone_what_it_gives_it_in_a_batch(model, tmp_path):
    fast = kseq.load(kseq.export_saved_model(model, tmp_path, beam=1)).signatures["fast"]
    rows = [PAIRS[0][0], "", b"a \xff", "abc " * 500]
    together = fast(text=tf.constant(rows))
    for index, row in enumerate(rows):
        alone = fast(text=tf.constant([row]))
        for name in ("translation", "finished"):
            assert alone[name].numpy().tolist() == [together[name].numpy()[index]]
        np.testing.assert_allclose(alone["score"], together["score"][index], rtol=1e-4)
    assert fast(text=tf.constant([], tf.string))["translation"].shape == (0,)


class WordForWord:
    """Stands in for a model that has learnt PAIRS: a shortlist loses it the tokens off the list."""

    def __init__(self, tokenizer):
        self.answers = {tuple(tokenizer.encode(a)): tokenizer.encode(b) for a, b in PAIRS}

    def greedy_ids(self, sources, shortlist=None):
        wanted = [self.answers[tuple(source[:-1])] for source in sources]
        if shortlist is None:
            return wanted
        allowed = [shortlist.allowed(np.array([source]))[0] for source in sources]
        return [[i for i in ids if row[i]] for ids, row in zip(wanted, allowed, strict=True)]


def test_a_list_is_sized_by_the_bleu_that_it_costs(model):
    def tuned(pairs, earlier=None):
        stand_in = WordForWord(model.tokenizer)
        return tuned_shortlist(stand_in, model.tokenizer, pairs, [PAIRS[:200]], earlier)

    shortlist, cost = tuned(PAIRS)
    assert cost <= 0.15
    assert shortlist.linked.shape[1] <= 16
    shuffled = [(a[0], b[1]) for a, b in itertools.pairwise(PAIRS)]
    assert tuned(shuffled).startswith("the largest would cost")
    assert "under half of the model's pieces" in tuned(PAIRS[:50])
    assert tuned(PAIRS[:50], earlier=shortlist)[1] <= 0.15


def test_a_model_without_a_list_gains_one_that_its_search_obeys(model, command, tmp_path):
    plain = kseq.Seq2Seq.from_config(model.get_config() | {"shortlist": None})
    plain.save(tmp_path / "plain.keras")
    (tmp_path / "pairs.tsv").write_text("".join(f"{a}\t{b}\n" for a, b in PAIRS[:2500]))
    command("shortlist", "plain.keras", "pairs.tsv", "--out", "listed.keras", cwd=tmp_path)
    shortlist = kseq.load(tmp_path / "listed.keras").shortlist
    source = [*model.tokenizer.encode(PAIRS[0][0]), END]
    free, bound = (plain._inference.greedy_ids([source], each) for each in (None, shortlist))
    assert shortlist.admits(np.array([source]), np.array(bound)).all()
    assert not shortlist.admits(np.array([source]), np.array(free)).all()
