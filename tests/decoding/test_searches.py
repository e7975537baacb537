"""The searches on scripted logits, where the right answer can be worked out."""

import dataclasses
import itertools
from collections import Counter

import numpy as np
import pytest
import tensorflow as tf

from kseq.decoding.beam import beam
from kseq.decoding.greedy import greedy, greedy_unchecked, sample
from kseq.decoding.space import SearchSpace, _top
from kseq.text.vocabulary import END, START

A, B, C = WORDS = 4, 5, 6
BANNED = np.array([1, 1, 0, 1, 0, 0, 0], np.float32)
NO_PADDING = tf.zeros((1, 2))


def scripted(table, limits=(4,), attention=None, steps=None, **fields):
    """`table[time, last token]` holds the logits, and `attention[last token]` the weights."""
    table = tf.constant(table, tf.float32)

    def step(tokens, time, _):
        if steps is not None:
            steps.append(tokens)
        logits = tf.gather_nd(table, tf.stack([time[:, :, 0], tokens], axis=2))
        return logits, time + 1, None if attention is None else tf.gather(attention, tokens)

    state = tf.zeros((len(limits), 1, 1), tf.int32)
    return SearchSpace(step, state, {}, tf.constant(limits), max(limits), BANNED, **fields)


def random_table(seed, length=4):
    return np.random.default_rng(seed).normal(0, 1.5, (length, 7, 7))


def table_of(chances, length=40):
    """The same {last: {next: probability}} at every step."""
    table = np.full((length, 7, 7), -30.0)
    for last, row in chances.items():
        table[:, last, list(row)] = np.log(list(row.values()))
    return table


def paths(found, row=0):
    return [[token for token in ids if token] for ids in found.ids[row].numpy().tolist()]


def log_probability(table, path):
    scores = tf.nn.log_softmax(table).numpy()
    return sum(scores[t, a, b] for t, (a, b) in enumerate(itertools.pairwise([START, *path])))


@pytest.mark.parametrize("seed", range(6))
def test_a_beam_of_one_is_greedy(seed):
    space = scripted(random_table(seed, 9), limits=(9, 2, 0))
    one, expected = beam(space, 1, tf.zeros((3, 2)), 1.0), greedy(space)
    np.testing.assert_array_equal(one.ids, expected.ids)
    np.testing.assert_array_equal(one.finished, expected.finished)
    np.testing.assert_allclose(one.score, expected.score, atol=1e-5)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(("alpha", "beta"), [(0.0, 0.0), (1.5, 0.0), (0.6, 1.0)])
def test_a_wide_beam_is_exhaustive(seed, alpha, beta):
    table = random_table(seed)
    attention = np.random.default_rng(seed).dirichlet([1, 1], 7).astype("float32")

    def rank(path):
        coverage = attention[[START, *path[:-1]]].sum(axis=0)
        neglect = np.log(np.minimum(coverage, 1)).sum()
        return log_probability(table, path) / ((5 + len(path)) / 6) ** alpha + beta * neglect

    every = [[*words, END] for n in (1, 2, 3) for words in itertools.product(WORDS, repeat=n)]
    best = sorted(every, key=rank, reverse=True)[:5]
    found = beam(scripted(table, attention=attention), 108, NO_PADDING, alpha, beta, n_best=5)
    assert paths(found)[:5] == best
    expected = [log_probability(table, path) for path in best]
    np.testing.assert_allclose(found.score[0, :5], expected, atol=1e-4)


def test_a_beam_beats_greedy_where_greedy_is_wrong_and_stops_once_none_can_win():
    trap = {START: {A: 0.6, B: 0.4}, A: {END: 0.4, C: 0.3, B: 0.3}, B: {END: 0.9, C: 0.1}}
    table, steps = table_of(trap), []
    assert paths(greedy(scripted(table, (40,)))) == [[A, END]]
    assert paths(beam(scripted(table, (40,), steps=steps), 3, NO_PADDING))[0] == [B, END]
    assert len(steps) == 2


@pytest.fixture(params=["greedy", "beam"])
def search(request):
    if request.param == "greedy":
        return greedy
    return lambda space: beam(space, 2, tf.zeros((tf.size(space.limits), 2)), 1.0)


def test_a_result_is_never_empty_nor_only_a_space(search):
    eager_to_end = {START: {END: 0.9, C: 0.1}, C: {END: 0.9, A: 0.1}, A: {END: 1}}
    assert paths(search(scripted(table_of(eager_to_end), space_id=C)))[0] == [C, A, END]


def test_a_cut_result_says_so_and_a_blank_source_gives_nothing(search):
    table = table_of({START: {A: 0.5, B: 0.5}, A: {A: 0.5, B: 0.5}, B: {A: 0.5, B: 0.5}})
    found = search(scripted(table, limits=(3, 0)))
    assert (len(paths(found)[0]), paths(found, 1)[0]) == (3, [])
    assert found.finished.numpy()[:, 0].tolist() == [False, True]
    assert found.score[1, 0] == 0


@pytest.mark.parametrize(("loop", "allowed"), [([A], 9), ([A, B], 10), ([A, B, C], 11)])
def test_a_loop_is_broken(loop, allowed):
    chances = {a: {b: 0.99, END: 0.01} for a, b in itertools.pairwise([START, *loop, A])}
    assert paths(greedy(scripted(table_of(chances), (40,)))) == [[*(loop * 9)[:allowed], END]]


def test_a_transducer_repeats_exactly_as_often_as_its_model_says(search):
    trillion = [B, *[A] * 12, END]
    table = np.zeros((20, 7, 7))
    table[range(len(trillion)), :, trillion] = 9
    assert paths(search(scripted(table, (20,), refuses_loops=False)))[0] == trillion
    assert paths(search(scripted(table, (20,))))[0] != trillion


def test_what_greedy_unchecked_finishes_is_what_greedy_finds():
    finished = []
    for seed in range(30):
        space = scripted(random_table(seed, 14), limits=(14, 3, 0), space_id=C)
        unchecked, careful = greedy_unchecked(space, 14), greedy(space)
        rows = unchecked.finished.numpy()
        np.testing.assert_array_equal(unchecked.ids[rows], careful.ids[rows])
        np.testing.assert_allclose(unchecked.score[rows], careful.score[rows], atol=1e-5)
        assert careful.finished[rows].numpy().all()
        finished.append(rows[:, 0])
    long, short, blank = np.mean(finished, axis=0)
    assert 0 < short < long < blank == 1


@pytest.mark.parametrize("loop", [[A], [A, B], [A, B, C]])
def test_greedy_unchecked_finishes_just_the_loops_that_greedy_allows(loop):
    allowed = 8 + len(loop)
    for length in (allowed, allowed + 1):
        table = np.zeros((20, 7, 7))
        for time, token in enumerate([*(loop * 12)[:length], END]):
            table[time, :, token] = 9
        assert bool(greedy_unchecked(scripted(table, (20,)), 20).finished) == (length == allowed)


def test_a_prefix_is_forced_and_counts_in_the_score(search):
    table = random_table(0, 8)
    found = search(scripted(table, (8,), prefix=tf.constant([[C, C, A, 0, 0, 0, 0, 0]])))
    assert paths(found)[0][:3] == [C, C, A]
    assert float(found.score[0, 0]) == pytest.approx(log_probability(table, paths(found)[0]), 1e-4)


def test_a_sentence_does_not_depend_on_its_batch_mates(search):
    table = random_table(3, 9)
    assert paths(search(scripted(table, (3, 9))))[0] == paths(search(scripted(table, (3,))))[0]


def test_a_batch_of_open_size_skips_finished_sentences_and_finds_the_same(search):
    space, rows = scripted(random_table(3, 9), (2, 0, 9)), []

    def step(tokens, *rest):
        tf.py_function(lambda count: rows.append(int(count)), [tf.shape(tokens)[0]], [])
        return space.step(tokens, *rest)

    @tf.function(input_signature=[tf.TensorSpec([None], tf.int32)], autograph=False)
    def search_open(limits):
        state = tf.zeros((tf.size(limits), 1, 1), tf.int32)
        return search(dataclasses.replace(space, step=step, state=state, limits=limits))

    found, expected = search_open(space.limits), search(space)
    np.testing.assert_array_equal(found.ids[:, 0], expected.ids[:, 0])
    np.testing.assert_allclose(found.score[:, 0], expected.score[:, 0], atol=1e-5)
    assert rows[:3] == [2, 2, 1]


def test_a_listed_search_gives_the_listed_tokens(search):
    table = table_of({START: {A: 1}})
    table[1:, :, END] = 9
    listed = tf.constant([[0, 1, END, 3, C, B, A]])
    for each in (search, lambda space: greedy_unchecked(space, 4)):
        assert paths(each(scripted(table, listed=listed)))[0] == [C, END]


@pytest.mark.parametrize("size", [2000, 2013])
def test_the_search_by_blocks_finds_the_top_values(size):
    values = np.random.default_rng(0).normal(size=(3, 2, size)).astype("float32")
    values[0, 0, -4:] = [7, 9, 8, 6]  # all in one block
    for ours, theirs in zip(_top(tf.constant(values), 6), tf.math.top_k(values, 6), strict=True):
        np.testing.assert_array_equal(ours, theirs)


@pytest.mark.parametrize(
    ("temperature", "top_k", "top_p", "expected"),
    [
        (1.0, 7, 2.0, [0.6, 0.3, 0.1]),
        (0.5, 7, 2.0, [36 / 46, 9 / 46, 1 / 46]),
        (1.0, 2, 2.0, [2 / 3, 1 / 3, 0]),
        (1.0, 7, 0.8, [2 / 3, 1 / 3, 0]),
        (1.0, 7, 0.5, [1, 0, 0]),
    ],
)
def test_sampling_draws_in_proportion_and_follows_its_seed(temperature, top_k, top_p, expected):
    space = scripted(table_of({START: {A: 0.6, B: 0.3, C: 0.1}}), limits=(1,) * 4000)
    drawn = sample(space, temperature, top_k, top_p, 1).ids.numpy().ravel()
    assert [Counter(drawn)[word] / 4000 for word in WORDS] == pytest.approx(expected, abs=0.025)
    assert (sample(space, temperature, top_k, top_p, 1).ids.numpy().ravel() == drawn).all()
