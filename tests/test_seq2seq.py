import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import kseq

QUESTION = "Sei libero domani?"


def test_the_last_character_decides_the_first_word(trained):
    first_words = [text.split()[0] for text in trained.translate([QUESTION, "Sei libero domani."])]
    assert first_words == ["Are", "You"]


def test_a_string_gives_a_string_and_a_list_a_list(trained):
    assert trained.translate([QUESTION, ""]) == [trained.translate(QUESTION), ""]
    assert trained.translate([]) == []


@pytest.mark.parametrize("beam", [1, 4])
def test_a_sentence_alone_equals_itself_in_a_padded_batch(trained, pairs, beam):
    sources = [source for source, _ in pairs[:12]]
    for source, batched in zip(sources, trained.translate_scored(sources, beam=beam), strict=True):
        alone = trained.translate_scored(source, beam=beam)
        assert (alone.text, alone.score) == (batched.text, pytest.approx(batched.score, abs=1e-4))


def test_hypotheses_agree_with_score_and_show_their_working(trained):
    found = trained.hypotheses(QUESTION, beam=4, n_best=3, length_penalty=0, coverage_penalty=0)
    assert len({each.text for each in found}) == 3
    assert [each.score for each in found] == sorted((each.score for each in found), reverse=True)
    assert trained.score(QUESTION, found[0].text)[0] == pytest.approx(found[0].score, abs=1e-4)
    for each in found:
        assert np.log(each.probabilities).sum() == pytest.approx(each.score, abs=1e-4)
        assert each.tokens[-1] == each.source_tokens[-1] == "</s>"
        assert each.attention.shape == (len(each.tokens), len(each.source_tokens))
        np.testing.assert_allclose(each.attention.sum(axis=1), 1, atol=1e-5)


def test_sampling_follows_its_seed_and_top_k_one_is_greedy(trained):
    draws = [trained.translate([QUESTION] * 5, temperature=1.5, seed=seed) for seed in (1, 1, 2)]
    assert draws[0] == draws[1] != draws[2]
    assert trained.translate(QUESTION, top_k=1) == trained.translate(QUESTION)


def test_a_prefix_is_forced(trained):
    assert trained.translate(QUESTION, prefix="Is Marco").startswith("Is Marco ")


def test_context_vectors_ignore_batch_mates(trained):
    vectors = trained.encode([QUESTION, "Anna non compra una barca rossa oggi."])
    assert vectors.shape == (2, 48)
    np.testing.assert_allclose(trained.encode([QUESTION]), vectors[:1], atol=1e-5)


def test_an_overlong_sentence_is_flagged_or_refused(trained):
    assert not trained.hypotheses("libero " * 130)[0].finished
    with pytest.raises(kseq.KseqError, match="over the limit of 127 tokens"):
        trained.encode("libero " * 130)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda model: model.translate("", bean=2), "Did you mean 'beam'"),
        (lambda model: model.translate("a", beam=0), "beam=0 is out of range"),
        (lambda model: model.translate("a", beam=2, top_p=0.9), "leave out beam"),
        (lambda model: model.translate(["a", None]), "found None"),
        (lambda model: model.hypotheses("a", beam=2, n_best=3), "n_best=3 must be from 1 to"),
        (lambda model: model.hypotheses(["a", "b"]), "Expected one sentence"),
        (lambda model: model.dataset("pairs.tsv"), r"kseq\.read_corpus\(path\)"),
        (lambda model: kseq.Tokenizer.train({"Ciao": "Hello"}), r"a dict's \.items"),
        (lambda model: kseq.Tokenizer.train(["ab", "cd"]), "Pair 1 should be two strings"),
        (lambda model: kseq.Tokenizer.train([{"it": "a", "en": "b"}]), "picks the two from dicts"),
        (lambda model: kseq.Mix([([("a", "b")], 0)]), "weight above 0"),
        (lambda model: model.score(["a"], []), "1 sources but 0 targets"),
        (lambda model: model.save("model.h5"), "as a .keras file"),
    ],
)
def test_a_mistake_is_named(trained, call, message):
    with pytest.raises(kseq.KseqError, match=message):
        call(trained)


def test_stock_keras_reloads_the_file_in_a_new_process_in_safe_mode(trained, keras_file, pairs):
    sources = [source for source, _ in pairs[:20]]
    program = (
        "import json, sys, keras, kseq\n"
        "model = keras.models.load_model(sys.argv[1], safe_mode=True)\n"
        "print(json.dumps([model.translate(sys.argv[2:]), int(model.optimizer.iterations)]))"
    )
    output = subprocess.check_output([sys.executable, "-c", program, keras_file, *sources])
    assert json.loads(output) == [trained.translate(sources), int(trained.optimizer.iterations)]


@pytest.mark.parametrize("kind", ["keras_file", "int8_file", "saved_model"])
def test_every_kind_of_model_keeps_spans_and_is_safe_in_threads(trained, pairs, kind, request):
    model = kseq.load(request.getfixturevalue(kind))
    sources = [source for source, _ in pairs[:40]]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(model.translate, sources)) == model.translate(sources)
    text = model.translate(
        "Sei libero alle 17:45, {nome}? Vedo https://example.org/a?b=1 🙂\n\nVoglio una barca.",
        glossary={"barca": "yacht"},
    )
    for span in ("17:45", "{nome}", "https://example.org/a?b=1", "🙂", "\n\n", "yacht"):
        assert text.count(span) == 1
