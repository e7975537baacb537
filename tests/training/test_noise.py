import random

import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st

from kseq.text.normalize import PLACEHOLDERS
from kseq.training.noise import add_noise
from kseq.training.placeholders import PlaceholderEdits, mask_spans

P0, P1 = PLACEHOLDERS[:2]


def variants(pair, count=4000):
    rng = random.Random(0)
    return {add_noise(pair, rng) for _ in range(count)}


def test_every_kind_of_noise_occurs_and_leaves_the_target_clean():
    found = variants(("Sì, è già l'ora.", "Yes, it's time."))
    assert {source for source, _ in found} >= {
        "sì, è già l'ora.",
        "SÌ, È GIÀ L'ORA.",
        "Sì, È Già L'ora.",
        "Sì, è già l'ora",
        "Sì è già l'ora.",
        "Si, e gia l'ora.",
        "Si', e' gia' l'ora.",
        "Sì, è già l’ora.",
        "si e gia lora",
        "Sì, è già l'oraaa.",
    }
    assert {target.rstrip(".!") for _, target in found} == {"Yes, it's time"}


def test_quotes_dashes_and_ellipses_come_in_every_style():
    sources = " ".join(source for source, _ in variants(('"No" - disse... poi', "x")))
    assert all(style in sources for style in ("«No»", "“No”", "„No“", " — ", " – ", "…"))


def test_a_word_is_capitalised_and_stopped_on_both_sides():
    assert variants(("gatto", "cat")) >= {("Gatto", "Cat"), ("Gatto.", "Cat."), ("gtato", "cat")}


@pytest.mark.parametrize(
    ("source", "wanted", "kept"),
    [
        ("Привет, мой друг.", "привет мой друг", "мой"),
        ("Καλή μέρα, φίλε.", "καλη μερα φιλε", ""),
        ("がんばって、ね。", "がんばってね", "が"),
    ],
)
def test_other_scripts_get_their_own_noise_and_keep_their_letters(source, wanted, kept):
    sources = [each for each, _ in variants((source, "Hello, friend."))]
    assert wanted in sources
    assert all(kept in each.lower() for each in sources)


def test_names_and_numbers_are_never_misspelt():
    for source, _ in variants(("Marco paga 1.250,50 euro.", "Marco pays 1.250,50 euros.")):
        assert source.lower().startswith("marco ")
        assert "1.250,50" in source


@given(st.text(min_size=1), st.text(min_size=1), st.integers(0, 99))
def test_any_pair_keeps_both_its_sides(source, target, seed):
    pair = (" ".join(source.split()) or "a", " ".join(target.split()) or "b")
    assert all(add_noise(pair, random.Random(seed)))


def test_spans_are_masked_in_the_sources_order_and_follow_the_target():
    pair = ("{a} di {b}, 3 volte", "{b}'s {a}, 3 times")
    assert mask_spans(pair) == (f"{P0} di {P1}, 3 volte", f"{P1}'s {P0}, 3 times")
    assert mask_spans(("%s e %s", "%s and %s")) == (f"{P0} e {P1}", f"{P0} and {P1}")
    assert mask_spans(("Ciao %s", "Hello")) == ("Ciao %s", "Hello")


def test_edits_put_placeholders_everywhere_and_where_the_words_stood(pairs):
    edits, rng = PlaceholderEdits(pairs * 8), random.Random(0)
    marks = regex.compile(f"[{''.join(PLACEHOLDERS)}]")
    edited = [edits.edit(pair, rng) for pair in pairs * 3]
    for source, target in edited:
        assert sorted(marks.findall(source)) == sorted(marks.findall(target))
    sources = [source for source, _ in edited]
    assert set(marks.findall("".join(sources))) == set(PLACEHOLDERS)
    for pattern in ("^M", r"\w M \w", r"M[.?]?$", "M.*M", r"\d{8}", r"\p{So}"):
        assert any(
            regex.search(pattern, marks.sub("M", each.replace("M", "m"))) for each in sources
        )
    pair = ("Anna vede Marco.", "Marco is seen by Anna.")
    both = (f"{P0} vede {P1}.", f"{P1} is seen by {P0}.")
    assert both in {edits.edit(pair, rng) for _ in range(100)}
