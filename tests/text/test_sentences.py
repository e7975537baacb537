import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kseq.text.normalize import PLACEHOLDERS
from kseq.text.sentences import split_sentences, split_to_fit
from kseq.text.spans import Kind

MARK = Kind.WORD.value
texts = st.text(alphabet=f"aA1 .,!è。語{MARK}", max_size=120)


@pytest.mark.parametrize(
    "marked",
    [
        "Piove. |Resti qui?  |Bene!",
        "Il Dott. Neri e la Sig.ra Bo, con Mr. J. K. Poe, escono. |Tardi.",
        "Costa 3.50 su a.b/c, e.g. Oggi. |Sì, lo è. |Davvero.",
        "Vedi pag. 12 e No. 4. |No. |Mai.",
        "Pere, mele ecc. sono frutti.",
        "«Basta!» disse. |«Va bene.» |Uscì... |Poi tornò... forse.",
        "ciao! |tutto bene?",
        "雨だ。|「行く？」|はい",
    ],
)
def test_sentences_end_at_the_bars(marked):
    assert list(split_sentences(marked.replace("|", ""))) == marked.split("|")


@pytest.mark.parametrize(
    "marked",
    [
        "one two three, |four five six",
        "a, one two three |fourteen",
        "語語語語語語|語語語語語語|語",
        "a |" + "b" * 30 + " |c",
    ],
)
def test_long_sentences_are_cut_at_the_best_place(marked):
    assert list(split_to_fit(marked.replace("|", ""), 20)) == marked.split("|")


@given(texts)
def test_sentences_join_back_into_the_text(text):
    assert "".join(split_sentences(text)) == text


@given(st.lists(st.sampled_from(["è ", "word, ", "語", f"{MARK} ", f"x{MARK}"]), min_size=20))
def test_pieces_fit_and_join_back(words):
    text = "".join(words)
    for limit in (16, 512):
        pieces = list(split_to_fit(text, limit))
        assert "".join(pieces) == text
        assert all(len(piece.strip().encode()) <= limit for piece in pieces)
        assert all(len(re.findall(f"{MARK}+", piece)) <= len(PLACEHOLDERS) for piece in pieces)
