"""Which signature a sentence goes to."""

import pytest

from kseq.core.results import Translation
from kseq.runtime.routing import Length, Routes, Signature


def ports(rows, tokens):
    return {
        "inputs": {"text": {"shape": [rows, 5 * tokens]}},
        "outputs": {"translation": {"shape": [rows, 100]}},
        "source_tokens": tokens,
    }


ROUTES = Routes({"long_batch_48": ports(2, 48), "translate_batch_8": ports(3, 8)})


def batches(*lengths):
    return [(each.name, rows) for each, rows in ROUTES.batches([Length(*one) for one in lengths])]


def test_like_goes_with_like_in_the_smallest_signature_that_fits():
    found = batches((40, 9), (8, 9), (30, 9), (2, 9), (5, 9), (49, 9), (41, 240))
    assert found == [("translate_batch_8", [3, 4, 1]), ("long_batch_48", [2, 0])]


def test_a_short_sentence_never_fills_a_long_batch():
    assert batches((8, 9), (24, 9), (25, 9)) == []
    assert batches((8, 9), (26, 9), (25, 9)) == [("long_batch_48", [2, 1])]


@pytest.mark.parametrize(
    ("tokens", "text", "finished", "settled"),
    [
        (8, "ab", True, True),
        (32, "ab", False, True),  # the length limit
        (32, "", False, False),  # the source was too long
        (32, "èè", False, False),  # the buffer is full
        (24, "ab", False, False),  # it may have read only a part of the source
    ],
)
def test_only_what_a_larger_signature_might_change_is_asked_again(tokens, text, finished, settled):
    signature = Signature("translate", 1, tokens, 99, target_bytes=4)
    assert signature.settles(Translation(text, -1.0, finished)) == settled
