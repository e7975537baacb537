"""Pairs that are not translations: numbers, dates, pronunciations and commands."""

import pytest

from kseq.core.errors import KseqError
from kseq.corpus import read_corpus
from kseq.corpus.mix import Mix

NUMBERS = [("1", "uno"), ("2", "due"), ("3", "tre")]
COMMANDS = [(f"switch on lamp {n}", "ON") for n in range(20)]


def tsv(pairs):
    return "".join(f"{source}\t{target}\n" for source, target in pairs)


@pytest.mark.parametrize(
    "pairs",
    [
        NUMBERS,
        COMMANDS,
        [("3 marzo 2021", "2021-03-03"), ("4 maggio 1999", "1999-05-04")],
        [("1+1", "2"), ("(:", "☺")],
        [("777777", "seven hundred and seventy-seven thousand seven hundred and seventy-seven")],
    ],
)
@pytest.mark.parametrize("header", ["", "input\toutput\n", "word\tpronunciation\n"])
def test_any_two_columns_are_read_whole(pairs, header, save):
    corpus = read_corpus(save("a.tsv", header + tsv(pairs)), task="transduce")
    assert (list(corpus), corpus.languages, corpus.task) == (pairs, None, "transduce")
    assert corpus.summary().count("\n") == bool(header)


@pytest.mark.parametrize("first", [("is", "be"), ("0", "1"), ("#", "hash"), ("no", "n o")])
def test_a_first_row_that_resembles_a_header_is_kept_and_pointed_out(first, save):
    corpus = read_corpus(save("a.tsv", tsv([first, *NUMBERS])), task="transduce")
    assert (list(corpus), corpus.languages) == ([first, *NUMBERS], None)
    assert "Check line 1: this was read as a pair" in corpus.summary()


def test_a_header_that_is_asked_for_is_one(save):
    corpus = read_corpus(save("a.tsv", "en\tko\nTom\t톰\n"), columns="en,ko", task="transduce")
    assert (list(corpus), corpus.languages) == ([("Tom", "톰")], ("en", "ko"))


def test_only_an_identical_source_relates_pairs():
    corpus = read_corpus([("1.5", "x"), ("A", "x")], task="transduce")
    assert corpus.overlap([("15", "x"), ("a", "x"), ("A", "y")]) == 1
    repeated = read_corpus([(f"w{n // 2}", f"p{n}") for n in range(20)], task="transduce")
    train, valid = repeated.split(6)
    assert (len(valid), train.overlap(valid), valid.task) == (6, 0, "transduce")


@pytest.mark.parametrize("whole", [lambda corpus: corpus, lambda corpus: Mix([(corpus, 1)])])
def test_a_split_follows_the_corpus_unless_told(whole):
    assert len(whole(read_corpus(COMMANDS, task="transduce")).split()[1]) == 2
    assert len(whole(read_corpus(COMMANDS)).split(task="transduce")[1]) == 2
    with pytest.raises(KseqError, match="link them all"):
        whole(read_corpus(COMMANDS)).split()


def test_an_unknown_task_is_refused():
    with pytest.raises(KseqError, match="translate or transduce, not 'g2p'"):
        read_corpus(NUMBERS, task="g2p")
