"""The page, against the same model and text layer in Node.js."""

import re

import pytest

from kseq.corpus.phrasebook import phrasebook

FREE, TIRED = "Sei libero domani?", "Marco è stanco oggi."


@pytest.fixture(scope="module")
def expected(node, model):
    """Node.js runs the page's WebAssembly, so the two agree exactly."""
    return lambda *texts: [each["text"] for each in node("translate.js", texts, model)]


def test_keeps_lines_spans_and_tags(page, expected):
    spans = ["1.250,50 €", "333 1122334", "https://example.org/a?b=1", "anna@example.org", "🙂"]
    text = f"{FREE} {TIRED}\n \n• Il Sig. Rossi ha una <b>macchina</b>.\n...\n"
    text += "Costa {}. Chiama il {} o vai su {} e scrivi a {} {}".format(*spans)
    shown = page("paste", text)
    assert [shown.translation] == expected(text)
    assert all(span in shown.translation for span in [*spans, "\n \n• ", "\n...\n", "</b>"])
    assert shown.timing.startswith("5 sentences in ")
    assert page("copy").clipboard == shown.translation


def test_a_long_text_arrives_with_a_count_and_is_copied_only_when_whole(page):
    shown = page("watch", " ".join(dict(phrasebook(400, clauses=2))))
    counted = [stage for stage in shown.stages if re.fullmatch(r"\d+ of \d+ sentences", stage[0])]
    assert len({count for count, _, _ in counted}) > 2
    assert all(shown.translation.startswith(text) for _, text, _ in counted)
    assert all(copy_disabled for _, _, copy_disabled in shown.stages)


def test_translates_as_one_types_and_clears(page, expected):
    cleared = page("click", "Clear")
    assert (cleared.source, cleared.translation, cleared.timing) == ("", "", "")
    half, shown = page("type", "Sei libero"), page("type", " domani?")
    assert [half.translation, shown.translation] == expected("Sei libero", FREE)
    assert re.fullmatch(r"1 sentence in \d+ ms", shown.timing)


def test_a_slow_translation_does_not_replace_a_later_one(page):
    alone = page("paste", FREE).translation
    slow = "\n".join(f"Anna compra {count} libri." for count in range(40))
    assert page("paste", slow, FREE).translation == alone
    assert page("copy").translation == alone  # a later look


def test_marks_the_sentence_that_was_cut_and_copies_the_mark(page):
    shown = page("paste", f"{FREE}\n{'ab' * 400}")
    assert shown.marked == shown.translation.split("\n")[1:]
    assert "cut 1 sentence" in shown.cut
    assert page("copy").clipboard.endswith(" […]")
    assert page("paste", FREE).cut == ""


def test_marks_the_sentence_that_is_doubtful(page):
    shown = page("paste", f"{FREE} Привет, как дела?")
    assert shown.doubtful == ["Привет, как дела?"]
    assert "unsure of 1 sentence" in shown.doubt


def test_a_refused_clipboard_leaves_the_text_selected(page):
    assert page("paste", FREE).translation == page("refuseCopy").selected


def test_a_glossary_applies_or_its_fault_is_named(page):
    page("paste", "Ho una macchina.")
    assert "roadster" in page("glossary", "macchina = roadster").translation
    assert "Write “macchina” as term = translation" in page("glossary", "macchina").glossaryError
    assert page("glossary", "").glossaryError == ""


def test_typed_markup_stays_text(page):
    markup = '<img src="x" onerror="alert(1)"><b>Marco</b> &amp; Anna'
    shown = page("paste", markup)
    assert shown.translation
    assert shown.tags.count("img") == 1  # the logo
    assert "b" not in shown.tags


def test_markup_in_a_marked_sentence_stays_text(page):
    shown = page("show", [{"text": "<b>Marco</b> &amp;", "finished": True, "confidence": 0}])
    assert shown.translation == "<b>Marco</b> &amp;"


def test_a_long_word_fits_a_phone(page):
    page("resize", 320, 640)
    assert not page("paste", "precipitevolissimevolmente" * 6).overflows


def test_requests_go_only_to_the_pages_host_and_typing_makes_none(page, url):
    before = page("paste", "").requests
    assert f"{url}model.tflite" in before
    assert [request for request in before if not request.startswith(url)] == []
    assert page("type", TIRED).requests == before
