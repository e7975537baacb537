"""The page against Python's bare `translate` signature, on synthetic sentences."""

import re
import statistics
import unicodedata

import pytest

from kseq.corpus.phrasebook import phrasebook
from kseq.runtime.tflite import TfliteTranslator, text_buffer
from kseq.text.normalize import normalize

FREE, TIRED = "Sei libero domani?", "Marco è stanco oggi."
INSERTS = ["perché", "Niccolò", "🙂", "👩‍👩‍👧", "서울", "안녕하세요", "città 🇮🇹 한국"]


@pytest.fixture(scope="module")
def reference(model):
    return TfliteTranslator(model)


@pytest.fixture(scope="module")
def python(reference):
    def translate(sentence, signature="translate"):
        (size,) = reference.metadata["signatures"][signature]["inputs"]["text"]["shape"]
        outputs = reference.run(signature, text=text_buffer(normalize(sentence), size))
        return bytes(outputs["translation"].tolist()).rstrip(b"\0").decode()

    return translate


def synthetic_sentences():
    """Each with the word that was put into it, if any."""
    for index, (sentence, _) in enumerate(phrasebook(120, clauses=3)):
        insert = INSERTS[index % len(INSERTS)] if index % 2 else None
        yield insert, sentence.replace(" ", f" {insert} ", 1) if insert else sentence


def test_translations_equal_pythons(page, python):
    inserts, sentences = zip(*synthetic_sentences(), strict=True)
    lines = page("paste", "\n".join(sentences)).translation.split("\n")
    equal = {insert: [] for insert in inserts}
    for insert, sentence, line in zip(inserts, sentences, lines, strict=True):
        equal[insert].append(line == python(sentence))
    shares = {insert: statistics.mean(each) for insert, each in equal.items()}
    # WebAssembly and native kernels round differently, which tips near ties between tokens. A model
    # meets many around a foreign word, but a fault in passing it would change all of its sentences.
    assert shares[None] >= 0.9, shares
    assert min(shares.values()) > 0.3, shares


def test_text_is_normalized_as_in_python(page, python):
    sentences = [
        unicodedata.normalize("NFD", "Marco è stanco lunedì."),
        "  Sei\tlibero\u00a0\u3000domani? ",
        "Sei\x1flibero\x85do\0mani?",
        "Sei\ufefflibero domani?",
    ]
    lines = page("paste", "\n".join(sentences)).translation.split("\n")
    assert lines == list(map(python, sentences))


def test_a_sentence_with_too_many_tokens_for_the_short_signature_is_whole(page, python):
    sentence = "Marco 1 2 3 4 5 6 7 8 9 1 2 3 4 5 6 7 8 9 1 2 3 4 5 6 7 8 9 è stanco oggi."
    shown = page("paste", sentence).translation
    # Digits are full of near ties, so the least that must hold is that the cut answer is not used.
    assert shown == python(sentence) or shown != python(sentence, "translate_short")


def test_translates_as_one_types(page, python):
    assert page("paste", "").timing == ""
    assert page("type", "Sei libero").translation == python("Sei libero")
    shown = page("type", " domani?")
    assert shown.translation == python(FREE)
    assert re.fullmatch(r"1 sentence in \d+ ms", shown.timing)


def test_a_slow_translation_does_not_replace_a_later_one(page, python):
    slow = "\n".join(f"Anna compra {count} libri." for count in range(12))
    assert page("paste", slow, FREE).translation == python(FREE)
    assert page("copy").translation == python(FREE)  # a later look


def test_splits_sentences_and_keeps_lines(page, python):
    titled = "Il Sig. Rossi vede J. Bianchi."
    shown = page("paste", f"{FREE} {TIRED}\n \n{titled}\n")
    assert shown.translation == f"{python(FREE)} {python(TIRED)}\n\n{python(titled)}\n"
    assert shown.timing.startswith("3 sentences in ")
    assert page("copy").clipboard == shown.translation


def test_marks_the_sentence_that_was_cut(page):
    long = "Marco è stanco e " * 200
    shown = page("paste", f"{FREE}\n{long}")
    assert shown.marked == shown.translation.split("\n")[1:]
    assert "cut 1 sentence" in shown.cut
    assert page("paste", FREE).cut == ""


def test_typed_markup_stays_text(page):
    markup = '<img src="x" onerror="alert(1)"><b>Marco</b> &amp; Anna'
    shown = page("paste", markup)
    assert shown.translation
    assert shown.tags.count("img") == 1  # the logo
    assert "b" not in shown.tags


def test_markup_that_a_model_copies_stays_text(page):
    # No real model can be relied on to copy markup, so the view is given some directly.
    shown = page("show", [[{"text": "<b>Marco</b> &amp;", "finished": True, "milliseconds": 1}]])
    assert shown.translation == "<b>Marco</b> &amp;"


def test_a_long_word_fits_a_phone(page):
    page("resize", 320, 640)
    assert not page("paste", "precipitevolissimevolmente" * 6).overflows


def test_requests_go_only_to_the_pages_host_and_typing_makes_none(page, url):
    before = page("paste", "").requests
    assert f"{url}model.tflite" in before
    assert [request for request in before if not request.startswith(url)] == []
    assert page("type", TIRED).requests == before
