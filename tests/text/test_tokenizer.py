import pytest
from hypothesis import given
from hypothesis import strategies as st

from kseq import KseqError, Tokenizer
from kseq.text.normalize import PLACEHOLDERS, normalize
from kseq.text.vocabulary import END, START, UNKNOWN


@given(st.text())
def test_normalised_text_round_trips_with_no_unknown_token(tokenizer, text):
    ids = tokenizer.encode(text)
    assert UNKNOWN not in ids
    assert tokenizer.decode(ids) == normalize(text).replace("▁", " ")


def test_each_placeholder_is_one_token(tokenizer):
    for mark in PLACEHOLDERS:
        assert mark in tokenizer.pieces(tokenizer.encode(f"a{mark}b"))


def test_the_names_of_special_tokens_are_plain_text(tokenizer):
    assert not {START, END} & set(tokenizer.encode("<s> </s> <0x41>"))


def test_a_stray_byte_becomes_a_question_mark(tokenizer):
    assert tokenizer.decode(tokenizer.encode("a🦀")[:-2]) == "a??"


def test_training_repeats(pairs):
    assert Tokenizer.train(pairs).proto == Tokenizer.train(pairs).proto


def test_one_pair_is_enough():
    tokenizer = Tokenizer.train([("Buongiorno.", "Good morning.")])
    assert tokenizer.decode(tokenizer.encode("Good 아침 🙂")) == "Good 아침 🙂"


def test_impossible_requests_are_named(pairs):
    with pytest.raises(KseqError, match=r"vocabulary_size=50 .* at least 3\d\d"):
        Tokenizer.train(pairs, 50)
    with pytest.raises(KseqError, match="no text"):
        Tokenizer.train([(" ", "")])
