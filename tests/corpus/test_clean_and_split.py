import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kseq.core.errors import KseqError
from kseq.corpus import read_corpus

DIRTY = [
    ("Ciao", "Hello"),
    ("Ciao", "Hello"),
    ("Ciao", ""),
    ("a " * 127 + "a", "b " * 127 + "b"),
    ("Sì.", "Yes, and here is a whole paragraph that belongs to another sentence."),
]


def numbered(count):
    return read_corpus((f"frase {n}", f"sentence {n}") for n in range(count))


def test_cleaning_is_counted_and_logged(caplog):
    corpus = read_corpus(DIRTY)
    assert list(corpus) == DIRTY[:1]
    assert corpus.summary() == (
        "Read 1 pair from a list.\nLeft out 4 more. duplicate: 1 (pair 2); "
        "empty side: 1 (pair 3); too long: 1 (pair 4); wild length ratio: 1 (pair 5)."
    )
    assert caplog.record_tuples == [("kseq", 30, corpus.summary())]


def test_a_test_set_keeps_every_pair_quietly(caplog):
    assert list(read_corpus(DIRTY, clean=False)) == DIRTY
    assert not caplog.records


def test_dense_scripts_and_short_sentences_are_kept():
    pairs = [
        (
            "塞翁失马，焉知非福。",
            "What looks like a misfortune may turn out to be a blessing in disguise.",
        ),
        ("수고하셨습니다.", "Thank you very much for all the hard work you have done today."),
        ("Boh.", "I really have no idea at all."),
        ("Thanks a lot.", "आपका बहुत बहुत धन्यवाद, श्रीमान जी।"),
    ]
    assert list(read_corpus(pairs)) == pairs


@pytest.mark.parametrize(("count", "held"), [(2, 1), (20, 2), (500, 50), (21_000, 2000)])
def test_default_validation_size(count, held):
    assert tuple(map(len, numbered(count).split())) == (count - held, held)


def test_the_seed_decides_the_split():
    corpus = numbered(100)
    first, again, other = (list(corpus.split(7, seed)[1]) for seed in (1, 1, 2))
    assert first == again != other
    assert len(first) == 7


sides = st.builds("{}{}".format, st.sampled_from(["à ", "À", "«à»", "à, "]), st.integers(0, 12))


@settings(max_examples=50)
@given(st.lists(st.tuples(sides, sides), min_size=1, max_size=15), st.integers(1, 8))
def test_related_pairs_stay_together(pairs, size):
    pairs = [*pairs, ("solo", "alone")]
    train, valid = read_corpus(pairs, clean=False).split(min(size, len(pairs) - 1))
    assert train and valid
    assert sorted([*train, *valid]) == sorted(pairs)
    for side in (0, 1):
        left, right = ({re.sub(r"\D", "", pair[side]) for pair in part} for part in (train, valid))
        assert not left & right


@pytest.mark.parametrize(
    ("pairs", "size", "message"),
    [
        ([("a", "b")], None, "at least two pairs"),
        ([("a", "b"), ("c", "b"), ("c", "d")], None, "link them all"),
        ([("a", "b"), ("c", "d")], 2, "from 1 to 1, not 2"),
        ([("a", "b"), ("c", "d")], 0.5, "number of pairs"),
    ],
)
def test_impossible_splits(pairs, size, message):
    with pytest.raises(KseqError, match=message):
        read_corpus(pairs).split(size)


def test_overlap_ignores_case_spaces_and_punctuation():
    corpus = read_corpus([("Va bene.", "All right."), ("Però", "But")])
    assert corpus.overlap([("VA BENE…", "OK"), ("Ma", "but!"), ("Pero", "Pear tree")]) == 2


def test_parts_are_corpora_with_the_same_languages():
    corpus = read_corpus([{"it": "Uno", "en": "One"}, {"it": "Due", "en": "Two"}])
    assert corpus[-1] == corpus[1:][0] == ("Due", "Two")
    assert {part.languages for part in (corpus[1:], *corpus.split())} == {("it", "en")}
