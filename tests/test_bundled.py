"""The models that come with the package."""

import json

import numpy as np
import pytest

import kseq
from kseq.runtime.bundled import BUNDLED

pytestmark = pytest.mark.slow

QUESTION, ANSWER = "Sei libero domani?", "Are you free tomorrow?"


@pytest.fixture(scope="module")
def bundled():
    return kseq.load("it-en")


@pytest.fixture(scope="module")
def weights():
    return kseq.load("it-en", trainable=True)


@pytest.fixture(scope="module")
def sources():
    pairs = [
        *kseq.phrasebook(200),
        *kseq.phrasebook(100, clauses=2),
        *kseq.phrasebook(60, clauses=4),
    ]
    sources = [source for source, _ in pairs]
    long = [" ".join(sources[at : at + n]) for n in range(3, 12) for at in range(0, 72, 12)]
    return sources + long + [" ".join([QUESTION] * n) for n in (10, 14, 20)]


def test_the_commands_use_it_by_default(command, tmp_path):
    assert command("translate", QUESTION).stdout == f"{ANSWER}\n"
    assert json.loads(command("info", "--json").stdout)["languages"] == ["it", "en"]
    (tmp_path / "pairs.tsv").write_text(f"{QUESTION}\t{ANSWER}\n")
    assert json.loads(command("evaluate", tmp_path / "pairs.tsv", "--json").stdout)["bleu"] > 99


def test_a_file_given_as_text_is_pointed_out(command, tmp_path):
    (tmp_path / "in.txt").touch()
    assert "put < before it" in command("translate", "in.txt", cwd=tmp_path).stderr
    assert not command("translate", f"{QUESTION} " * 30).stderr


def test_they_are_within_their_sizes():
    sizes = {path.name: path.stat().st_size for path in BUNDLED.iterdir()}
    assert max(sizes["it-en.tflite"], sizes["en-it.tflite"]) <= 10_000_000
    assert sum(sizes.values()) < 48_000_000  # which keeps the wheel under 50 MB


@pytest.mark.parametrize(("name", "languages"), [("it-en", ["it", "en"]), ("en-it", ["en", "it"])])
def test_each_has_a_shortlist_and_a_calibration(name, languages):
    facts = kseq.load(name).describe()
    assert (facts["languages"], facts["format_version"]) == (languages, 1)
    assert facts["shortlist"] and facts["calibration"]


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("it-en", "grazie", "thank"),
        ("it-en", "Milano", "milan"),
        ("it-en", "LO SAPEVI?", "did you know"),
        ("it-en", "E' troppo tardi.", "it's too late"),
        ("it-en", "ciao come stai", "how are you"),
        ("it-en", "Ho comprato una macchina <b>rossa</b>.", "a <b>red</b> car"),
        ("it-en", "«Non lo so», disse lei.", '"i don\'t know," she said.'),
        ("it-en", "senza ghiaccio", "without ice"),
        ("en-it", "thanks", "grazie"),
        ("en-it", "where is the station", "dov'è la stazione"),
    ],
)
def test_they_read_what_people_type(name, text, expected):
    assert expected in kseq.load(name).translate(text).lower()


@pytest.mark.parametrize("beam", [1, 4])
def test_the_file_translates_as_its_weights_do(bundled, weights, sources, beam):
    assert bundled.metadata["shortlist"]
    both = (model.translate(sources[:200], beam=beam) for model in (bundled, weights))
    assert np.mean(np.equal(*both)) > 0.95


def test_every_size_of_signature_is_used_and_gives_the_full_ones_answer(sources, monkeypatch):
    file, used = kseq.load("it-en"), set()
    run = file.run
    monkeypatch.setattr(file, "run", lambda name, **inputs: used.add(name) or run(name, **inputs))
    results = file.translate_sentences(sources)
    results += [file.translate_sentences([one])[0] for one in sources]
    greedy = ("translate", "long_batch")
    searches = {name for name in file.metadata["signatures"] if name.startswith(greedy)}
    assert used == {"tokenize", *searches}
    del file._routes.singles["translate"][:-1]
    full = [file.translate_sentences([one])[0] for one in sources] * 2
    assert np.mean([a.text == b.text for a, b in zip(results, full, strict=True)]) > 0.98


def test_a_word_of_more_tokens_than_the_model_reads_holds_up_no_list(bundled):
    results = bundled.translate_sentences(["🙂" * 60, *[QUESTION] * 4])
    assert [result.finished for result in results] == [False] + [True] * 4


def test_unseen_names_and_numbers_come_through_the_bare_file(bundled):
    sentence = "Zorvane ha comprato 4816 libri."
    (result,) = bundled.translate_sentences([sentence])
    assert result.text == "Zorvane bought 4816 books."


def test_it_can_be_fine_tuned(weights, tmp_path):
    train, valid = kseq.phrasebook(300).split()
    model = kseq.train(train, tmp_path, valid=valid, base="it-en", tokens=500)
    assert 0 < np.abs(model.embeddings - weights.embeddings).max() < 0.02
    assert model.languages == ("it", "en")
    assert set(weights.shortlist.common) <= set(model.shortlist.common)


def test_a_users_own_model_of_that_name_wins_but_a_folder_of_data_does_not(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "it-en/2024").mkdir(parents=True)
    assert kseq.load("it-en").translate(QUESTION) == ANSWER
    (tmp_path / "it-en/model.tflite").touch()
    with pytest.raises(kseq.KseqError, match="it-en/2024 is neither a run folder"):
        kseq.load("it-en")
    (tmp_path / "it-en/run.json").write_text('{"format_version": 1}')
    with pytest.raises(kseq.KseqError, match="The run in it-en has no model yet"):
        kseq.load("it-en")
