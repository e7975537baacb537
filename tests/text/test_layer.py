import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kseq.core.results import Translation
from kseq.text.glossary import Glossary
from kseq.text.layer import translate_texts
from kseq.text.normalize import PLACEHOLDERS, normalize
from kseq.text.profile import Profile

A, B, C = PLACEHOLDERS[:3]
MARK = f"[{''.join(PLACEHOLDERS)}]"


class Model:
    """A scripted bare model, which holds its caller to the contract and records each call."""

    def __init__(self, rewrite=str.upper, most_bytes=511):
        self.rewrite = rewrite.__getitem__ if isinstance(rewrite, dict) else rewrite
        self.most_bytes = most_bytes
        self.calls = []

    def __call__(self, sentences):
        assert all(sentence and sentence == normalize(sentence) for sentence in sentences)
        self.calls.append(sentences)
        read = [s.encode()[: self.most_bytes].decode(errors="ignore") for s in sentences]
        return [
            Translation(self.rewrite(part), -1.0, part == whole)
            for part, whole in zip(read, sentences, strict=True)
        ]


def translate(text, rewrite=str.upper, glossary=None):
    return translate_texts([text], Model(rewrite), glossary and Glossary.of(glossary))[0].text


BAD_MODELS = {
    "drops": lambda text: re.sub(rf"{MARK}|\d", "", text),
    "repeats": lambda text: f"{text} {text}",
    "invents": lambda text: "".join(PLACEHOLDERS[::-1]) + text,
    "reverses": lambda text: text[::-1],
    "glues": lambda text: text.replace(" ", ""),
    "garbles": lambda text: re.sub(MARK, "\ufffd\n\0\ud800", text),
    "is silent": lambda text: "",
    "guesses": lambda text: "see %s 👍🏽 <b>",
}


@pytest.mark.parametrize(
    "text",
    ["", "  ", "\n\n", "3,50 - 12:30", "...", "👍🏽", "ℹ", "https://example.org", "<b>%s</b>", A],
)
def test_nothing_to_translate_comes_back_unchanged_without_the_model(text):
    model = Model()
    assert translate_texts([text], model) == [Translation(text, 0.0, True)]
    assert model.calls == []


def test_paragraphs_are_split_sent_together_and_rejoined():
    model = Model()
    results = translate_texts(["Ciao", "", " Piove.  Il Dr. Bo  esce?\r\n\n- no\n"], model)
    assert model.calls == [["Ciao", "Piove.", "Il Dr. Bo esce?", "no"]]
    assert results == [
        Translation("CIAO", -1.0, True),
        Translation("", 0.0, True),
        Translation(" PIOVE.  IL DR. BO ESCE?\r\n\n- NO\n", -3.0, True),
    ]


def test_sentences_from_a_script_without_spaces_get_them_only_where_needed():
    script = {"雨だ。": "Rain.", "行く？": "Go?"}
    assert translate("雨だ。行く？\n雨だ。 行く？", script) == "Rain. Go?\nRain. Go?"
    assert translate("雨だ。行く？") == "雨だ。行く？"


def test_the_model_sees_placeholders_only_where_grammar_needs_them():
    model = Model()
    text = "<p><i>Apri <b>%s</b> su www.example.org con <u>noi</u>.</i> 😀</p><p>Sì</p>"
    [result] = translate_texts([text], model)
    assert model.calls == [[f"Apri {A} su {B} con noi.", "Sì"]]
    assert result.text == (
        "<p><i>APRI <b>%s</b> SU www.example.org CON <u>NOI</u>.</i> 😀</p><p>SÌ</p>"
    )


def test_only_a_changed_number_is_retried_behind_a_placeholder():
    model = Model(lambda text: text.replace("1.500", "1,500").upper())
    results = translate_texts(["ho 3 figli", "2 kg a 1.500 lire"], model)
    assert model.calls == [["ho 3 figli", "2 kg a 1.500 lire"], [f"2 kg a {A} lire"]]
    assert results[1] == Translation("2 KG A 1.500 LIRE", -1.0, True)


def test_a_number_inside_a_longer_one_has_not_come_through():
    assert (
        translate("ho 13 anni", {"ho 13 anni": "I am 113", f"ho {A} anni": f"I am {A}"})
        == "I am 13"
    )


def test_numbers_too_long_to_read_are_hidden_at_once():
    text = f"ecco {'7' * 600} qui"
    assert translate_texts([text], Model()) == [Translation(text.upper(), -1.0, True)]


@pytest.mark.parametrize(
    ("text", "answer", "expected"),
    [
        ("{a} piace a {b}", f"{B} likes {A}", "{b} likes {a}"),
        ("%s piace a %d", f"{B} likes {A}", "%s likes %d"),
        ("la <b>gru</b> va", f"the {B}crane{A} goes", "the <b>crane</b> goes"),
        ("la <b>gru</b> va.", "the crane goes.", "the <b>crane</b> goes."),
        ("{a} scrive a {b}.", "writes to.", "{a} writes to {b}."),
        ("vedi {a} {b} {c} ora", "see now", "see {a} {b} {c} now"),
        ("vedi {a} e {b} ora", f"see{A}{B}now {A} {C}.", "see {a} {b} now."),
        ("sono {n}kg", f"it is {A}kg", "it is {n}kg"),
        ("Ciao", f"Hi\n\x07there {A}", "Hi there"),
    ],
)
def test_spans_land_in_a_sensible_place(text, answer, expected):
    assert translate(text, lambda _: answer) == expected


@pytest.mark.parametrize("behaviour", BAD_MODELS)
@settings(max_examples=25)
@given(st.permutations(range(12)), st.integers(1, 12))
def test_spans_come_out_once_each_whatever_the_model_does(behaviour, order, count):
    choices = ["%s", "{name}", "https://example.org/x", "a@example.com", "👍🏽", "47", "3,25", A]
    choices += ["<b>uno</b>", "&amp;", "$VAR", "%(n)d"]
    spans = [choices[index] for index in order[:count]]
    output = translate("vedi " + " poi ".join(spans) + " qui.", BAD_MODELS[behaviour])
    for span in spans:
        parts = ["<b>", "</b>"] if span.startswith("<b>") else [span]
        assert [output.count(part) for part in parts] == [1] * len(parts)
        assert sorted(parts, key=output.index) == parts
    assert re.findall(MARK, output) == [A] * (A in spans)


@pytest.mark.parametrize("most_bytes", [511, 110])
def test_a_long_sentence_is_split_until_the_model_reads_it_all(most_bytes):
    text = ", ".join(f"poi viene la gru numero {n}" for n in range(60))
    [result] = translate_texts([text], Model(most_bytes=most_bytes))
    assert (result.text, result.finished) == (text.upper(), True)


@pytest.mark.parametrize("text", ["a" * 600, "Piove. " + "a" * 600, "a" + "\u0323\u0301" * 5000])
def test_what_cannot_be_split_is_flagged(text):
    assert not translate_texts([text], Model())[0].finished


@pytest.mark.parametrize("text", ["x" + "{1}\u0301" * 20, "x" * 600 + " {1}" * 20])
def test_more_spans_than_placeholders_survive_where_there_is_no_good_cut(text):
    assert translate(text).count("{1}") == 20


def test_a_short_sentence_that_never_ends_is_flagged_as_it_is():
    results = translate_texts(
        ["Piove ora", "Piove 😀"], lambda s: [Translation("a", -2, False)] * 2
    )
    assert results == [Translation("a", -2, False), Translation("a 😀", -2, False)]


def test_a_glossary_forces_terms_but_not_inside_other_spans():
    glossary = {"gru": "crane", "Piano 9": "Plan Nine"}
    assert translate("la gru va", glossary=glossary) == "LA crane VA"
    assert translate("gru", glossary=glossary) == "crane"
    assert translate("{gru} e Piano 9", glossary=glossary) == "{gru} E Plan Nine"
    assert translate("la gru va", BAD_MODELS["drops"], glossary) == "la crane va"


any_text = st.text(st.characters(exclude_categories=())) | st.text(
    alphabet=f"aB1 .?<>/b{{}}%s\n\0\x1c\u0301😀語。\ud800{A}", max_size=300
)


@settings(max_examples=300)
@given(any_text, st.sampled_from(sorted(BAD_MODELS)), st.booleans())
def test_any_string_gives_valid_utf8_with_the_same_lines(text, behaviour, with_glossary):
    output = translate(text, BAD_MODELS[behaviour], {"a": "z"} if with_glossary else None)
    assert output.encode().count(b"\n") == text.count("\n")
    assert "\0" not in output


@pytest.mark.parametrize(
    ("text", "seen"),
    [
        ("\ufeffApri la porta.", "Apri la porta."),
        ("Apri README.md.", f"Apri {A}."),
        ("Leggi [la guida](../docs/text.md) ora.", "Leggi la guida ora."),
        ("Apri C:\\Users\\anna, ora.", f"Apri {A}, ora."),
    ],
)
def test_the_model_sees_no_byte_order_mark_or_file_name(text, seen):
    asked = []

    def echo(sentences):
        asked.extend(sentences)
        return [Translation(sentence, 0.0, True) for sentence in sentences]

    assert translate_texts([text], echo)[0].text == text
    assert asked == [seen]


@pytest.mark.parametrize("invented", ["7", "½", "€", "°C", "B2"])
def test_no_kind_of_number_is_let_in_from_nowhere(invented):
    model = Model({"Fa caldo.": f"It is {invented} hot."})
    (result,) = translate_texts(["Fa caldo."], model, profile=Profile(language="it"))
    assert result.text == "It is hot."
