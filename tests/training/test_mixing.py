"""Weighted corpora, from the files to the batches."""

import itertools
import random

import numpy as np
import pytest

import kseq
from kseq.training.batches import Batches
from kseq.training.config import DataConfig
from kseq.training.encoded import EncodedPairs
from kseq.training.misaligned import find_misaligned
from kseq.training.vocabulary_transfer import transfer_weights
from kseq.workflows.config_file import read_config, read_training_sets, read_validation_sets

WORDS = [(f"parola{n}", f"word{n}") for n in range(30)]


def write(path, pairs):
    path.parent.mkdir(exist_ok=True)
    path.write_text("".join(f"{a}\t{b}\n" for a, b in pairs), encoding="utf-8")


def decoded(tokenizer, batches, first, count):
    return [
        (tokenizer.decode(source), tokenizer.decode(target))
        for inputs, labels, _ in itertools.islice(batches.stream(first), count)
        for source, target in zip(inputs["source"], labels, strict=True)
        if target.any()
    ]


@pytest.mark.parametrize("share", [0.02, 0.3, 0.9])
def test_a_weight_is_a_share_of_the_tokens(tokenizer, pairs, share):
    batches = Batches(tokenizer, kseq.Mix([(WORDS, share), (pairs, 1 - share)]), DataConfig())
    seen = decoded(tokenizer, batches, 0, 3 * batches.steps)
    sizes = EncodedPairs(tokenizer, seen).sizes
    assert sizes[[pair in WORDS for pair in seen]].sum() / sizes.sum() == pytest.approx(share, 0.1)


def test_a_large_corpus_is_read_through_before_any_pair_repeats(tokenizer, pairs):
    batches = Batches(tokenizer, kseq.Mix([(WORDS, 4), (pairs, 1)]), DataConfig())
    seen = [pair for pair in decoded(tokenizer, batches, 0, 4 * batches.steps) if pair not in WORDS]
    assert len(set(seen)) == len(seen) > 400


@pytest.mark.parametrize("fixed_shapes", [False, True])
def test_shards_with_noise_resume_anywhere_and_differ_by_epoch(
    tokenizer, pairs, monkeypatch, fixed_shapes
):
    monkeypatch.setattr("kseq.training.batches._SHARD_TOKENS", 1500)
    mix = kseq.Mix([(WORDS, 1), (pairs, 9)])
    config = DataConfig(200, copy_rate=0.1, noise=0.5)
    whole, resumed = (Batches(tokenizer, mix, config, fixed_shapes=fixed_shapes) for _ in range(2))
    first, second = (decoded(tokenizer, whole, n * whole.steps, whole.steps) for n in (0, 1))
    tail = decoded(tokenizer, resumed, whole.steps + 5, whole.steps - 5)
    assert tail == second[-len(tail) :]
    assert len(set(first) - set(second) - set(mix)) > 200
    shapes = {whole.at(step)[1].shape for step in range(2 * whole.steps)}
    assert (len(shapes) <= 5) == fixed_shapes


def test_fixed_shapes_hold_every_validation_pair_once(tokenizer, pairs):
    batches = Batches(tokenizer, pairs, DataConfig(300), fixed_shapes=True)
    assert sorted(decoded(tokenizer, batches, 0, batches.steps)) == sorted(pairs)


def test_the_vocabulary_follows_the_weights():
    rng = random.Random(0)
    first, second = (
        [("".join(rng.choices(letters, k=6)),) * 2 for _ in range(300)] * 8
        for letters in ("abcdefgh", "stuvwxyz")
    )

    def tokens(weight):
        tokenizer = kseq.Tokenizer.train(kseq.Mix([(first, weight), (second, 1)]), 450)
        return sum(len(tokenizer.encode(word)) for word, _ in first)

    assert tokens(20) < 0.8 * tokens(0.05)


def test_a_split_follows_the_weights_and_leaks_nothing(monkeypatch):
    monkeypatch.setattr("kseq.corpus.mix._VALID_SIZE", 200)
    first, second = ([(f"{name} {n}", f"{name}x {n}") for n in range(3000)] for name in "ab")
    shouted = [(source.upper(), f"other {target}") for source, target in first]
    train, valid = kseq.Mix([(first, 1), (second, 9), (shouted, 0.01)]).split()
    assert 0.7 < np.mean([source[0] == "b" for source, _ in valid]) < 0.95
    assert len(train) + len(valid) == 9000
    assert kseq.read_corpus(train).overlap(valid) == 0


def test_misaligned_pairs_are_found_and_good_ones_stay():
    rng = random.Random(0)
    words = [["".join(rng.choices(side, k=5)) for _ in range(300)] for side in ("abcdef", "uvwxyz")]
    rows = [rng.choices(range(300), k=12) for _ in range(5200)]
    pairs = [tuple(" ".join(side[index] for index in row) for side in words) for row in rows]
    tokenizer = kseq.Tokenizer.train(pairs[:1500], 1200)
    bad = range(0, len(pairs), 30)
    for row in bad:
        pairs[row] = (pairs[row][0], pairs[row + 1][1])
    encoded, size = EncodedPairs(tokenizer, pairs), tokenizer.vocabulary_size
    found = set(find_misaligned(encoded, np.arange(len(pairs)), size).tolist())
    assert found <= set(bad)
    assert len(found) > 0.7 * len(bad)
    assert not len(find_misaligned(encoded, np.arange(900), size))  # too few to judge by


def test_a_new_vocabulary_keeps_what_the_model_knew(trained, pairs):
    tokenizer = kseq.Tokenizer.train(pairs + [("Zorro zappa.", "Zorro digs.")] * 9)
    model = kseq.Seq2Seq(tokenizer, width=48, layers=1)
    transfer_weights(trained, model)
    assert tokenizer.encode(pairs[0][0]) != trained.tokenizer.encode(pairs[0][0])
    assert (
        kseq.evaluate(model, pairs[:60]).bleu > 0.8 * kseq.evaluate(trained, pairs[:60]).bleu > 40
    )


def test_tables_name_files_folders_and_patterns_beside_the_config(tmp_path):
    home = tmp_path / "odd [name]"
    write(home / "chat.tsv", [("Hello", "Ciao")])
    write(home / "more/a.tsv", WORDS[:2])
    write(home / "more/b.txt", WORDS[2:3])
    (home / "more/README.txt").write_text("Notes\tNot pairs")
    (home / "mix.toml").write_text(
        'width = 8\n[[corpus]]\npath = "chat.tsv"\ncolumns = "2,1"\nweight = 2\n'
        '[[corpus]]\npath = "more"\nweight = 1\n[[corpus]]\npath = "**/a.t?v"\nweight = 1\n'
        '[[valid]]\npath = "chat.tsv"\n[[valid]]\npath = "more"\nname = "words"'
    )
    file = read_config(home / "mix.toml")
    mix = read_training_sets(file.corpora, None, "translate")
    assert list(map(list, mix.corpora)) == [[("Ciao", "Hello")], WORDS[:3], WORDS[:2]]
    assert (file.settings, mix.shares) == ({"width": 8}, [0.5, 0.25, 0.25])
    assert list(read_validation_sets(file.valid, None, "translate")) == ["chat", "words"]


def test_a_folder_of_aligned_files_needs_a_direction(tmp_path):
    (tmp_path / "news.it").write_text("Ciao\n")
    (tmp_path / "news.en").write_text("Hello\n")
    assert list(kseq.read_corpus(tmp_path, columns="it,en")) == [("Ciao", "Hello")]
    with pytest.raises(kseq.KseqError, match="is the source, with columns="):
        kseq.read_corpus(tmp_path)


@pytest.mark.parametrize(
    ("toml", "message"),
    [
        ('[corpus]\npath = "a.tsv"', r"as a table: \[\[corpus\]\]"),
        ("[[corpus]]\nweight = 1", "number 1: It needs a path"),
        ('[[corpus]]\npath = "a.tsv"\nweight = 0', "use a number above 0"),
        ('[[corpus]]\npath = "a.tsv"\nweight = "1"', "use a number"),
        ('[[corpus]]\npath = "a.tsv"\nepochs = 3', "settings stand above the first table"),
        ('[[corpus]]\npath = "a.tsv"\nweight = 1\n[[corpus]]\npath = "b.tsv"', "every"),
        ('[[corpus]]\npath = "*.csv"', "Found no corpus file"),
        ('[[corpus]]\npath = "a.tsv"\n[[corpus]]\npath = "b.tsv"', "runs the other way"),
        ('[[corpus]]\npath = "*.tsv"', "but an earlier file is it to en"),
    ],
)
def test_a_wrong_table_is_named(tmp_path, toml, message):
    write(tmp_path / "a.tsv", [("it", "en"), ("Ciao", "Hello")])
    write(tmp_path / "b.tsv", [("en", "it"), ("Thanks", "Grazie")])
    (tmp_path / "mix.toml").write_text(toml)
    with pytest.raises(kseq.KseqError, match=message):
        read_training_sets(read_config(tmp_path / "mix.toml").corpora, None, "translate")


@pytest.mark.slow
def test_the_command_trains_on_tables_and_reports_each_set(command, pairs, tmp_path):
    for name, part in {"a": pairs[:60], "b": WORDS, "v": pairs[60:65], "w": pairs[65:70]}.items():
        write(tmp_path / f"{name}.tsv", part)
    (tmp_path / "mix.toml").write_text(
        'preset = "cho"\nwidth = 8\nepochs = 1\n'
        '[[corpus]]\npath = "a.tsv"\nweight = 3\n[[corpus]]\npath = "b.tsv"\nweight = 1'
    )
    line = "train --config mix.toml --valid v.tsv --valid w.tsv --out run"
    result = command(*line.split(), cwd=tmp_path)
    assert "Training on 90 pairs, and validating on 10." in result.stderr
    assert "(v 0." in result.stderr
    assert result.stdout.startswith("The best model is in run")
    again = command(*line.split(), cwd=tmp_path, status=1)
    assert "Add --resume" in again.stderr
