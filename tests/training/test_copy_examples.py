import os
import random
import re
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kseq.core.errors import KseqError
from kseq.text.normalize import PLACEHOLDERS, normalize
from kseq.training.copy_examples import CopyExamples

MARKS = "".join(PLACEHOLDERS)
SYNTHETIC = [
    pair
    for age in range(20, 45)
    for pair in [
        (f"ugo dà {age} fichi a Berta.", f"Berta gets {age} figs from hugh."),
        ("la gru vola.", "the crane flies."),
    ]
]


def draw(pairs, count, seed=0):
    return CopyExamples(pairs).draw(count, random.Random(seed))


@pytest.mark.parametrize("count", [0, 1, 37])
def test_draws_exactly_the_count(count):
    assert len(draw(SYNTHETIC, count)) == count


def test_names_and_numbers_are_replaced_in_place_on_both_sides():
    names, numbers = set(), set()
    for source, target in draw(SYNTHETIC, 500):
        if found := re.fullmatch(r"ugo dà (\d\S*) fichi a (\w[^.]+)\.", source):
            number, name = found.groups()
            if not name.startswith("Berta"):
                assert target == f"{name} gets {number} figs from hugh."
                names.add(name)
                numbers.add(number)
    assert len(names) > 200
    assert len(numbers) > 150


def test_every_placeholder_is_taught_once_on_each_side():
    taught = set()
    for source, target in draw(SYNTHETIC, 500):
        marks = sorted(character for character in source if character in MARKS)
        assert marks == sorted(character for character in target if character in MARKS)
        assert len(marks) == len(set(marks))
        taught.update(marks)
    assert taught == set(PLACEHOLDERS)


def test_placeholders_wrap_words_and_stand_for_words_that_translate_each_other():
    pairs = [("un gufo.", "an owl.")] * 5 + [(f"un x{n}.", f"an y{n}.") for n in range(30)]
    drawn = draw(pairs, 2000)
    first, second = PLACEHOLDERS[:2]
    assert (f"un {first}.", f"an {first}.") in drawn
    assert (f"un {first}gufo{second}.", f"an {first}owl{second}.") in drawn


def test_a_corpus_that_shares_nothing_still_teaches_copying():
    pairs = [("a blue kettle sings.", "파란 주전자가 노래한다.")]
    drawn = draw(pairs, 200)
    assert len(set(drawn)) > 150
    for source, target in drawn:
        assert source.replace("a blue kettle sings", "") == target.replace(pairs[0][1][:-1], "")


def test_pairs_depend_on_the_generator_and_not_on_hash_seeds():
    script = (
        "import random; from kseq.training.copy_examples import CopyExamples;"
        f"print(ascii(CopyExamples({SYNTHETIC!a}).draw(200, random.Random(0))))"
    )
    for hash_seed in ("1", "2"):
        environment = os.environ | {"PYTHONHASHSEED": hash_seed}
        printed = subprocess.check_output([sys.executable, "-c", script], env=environment)
        assert printed.decode().strip() == ascii(draw(SYNTHETIC, 200))
    assert draw(SYNTHETIC, 200, seed=1) != draw(SYNTHETIC, 200)


def test_an_empty_corpus_is_refused():
    with pytest.raises(KseqError, match="at least one pair"):
        draw([], 1)


@settings(max_examples=40)
@given(st.lists(st.tuples(st.text().map(normalize), st.text().map(normalize)), min_size=1))
def test_any_corpus_gives_pairs_with_two_sides(pairs):
    assert all(source and target for source, target in draw(pairs, 30))


def test_some_sources_get_curly_quotes_and_keep_their_target():
    pair = ('L\'uomo dice "sì"!', 'The man says "yes"!')
    drawn = CopyExamples([pair]).draw(100, random.Random(0))
    assert {("L’uomo dice «sì»!", pair[1]), ("L’uomo dice “sì”!", pair[1])} <= set(drawn)
