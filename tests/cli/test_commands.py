import json
import os
import subprocess
import sys

import pytest

import kseq

QUESTION = "Sei libero domani?"


@pytest.fixture
def corpus(pairs, tmp_path):
    path = tmp_path / "pairs.tsv"
    path.write_text("".join(f"{a}\t{b}\n" for a, b in pairs[:50]), encoding="utf-8")
    return path


@pytest.fixture
def translate(command, int8_file):
    return lambda *more, **options: command("translate", "--model", int8_file, *more, **options)


def test_one_line_out_for_each_line_in_however_it_was_saved(translate, int8_file):
    lines = [QUESTION, "", "12:30 🙂", "Marco è libero.\u2028Anna è sola.", "Sono pronto."]
    expected = "".join(f"{text}\n" for text in kseq.load(int8_file).translate(lines))
    assert expected.split("\n")[1:3] == ["", "12:30 🙂"]
    saved = "\r\n".join(lines).encode("utf-8-sig")
    result = translate(stdin=saved, env=os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0"})
    assert (result.stdout, result.stderr) == (expected, "")


def test_a_line_is_answered_before_the_next_and_a_closed_pipe_ends_quietly(int8_file):
    line = [sys.executable, "-m", "kseq", "translate", "--model", int8_file]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(line, bufsize=0, **pipes) as child:
        child.stdin.write(f"{QUESTION}\n".encode())
        assert child.stdout.readline().startswith(b"Are you")
        child.stdout.close()
        child.stdin.write(b"Sono pronto.\n")
        child.stdin.close()
        assert child.stderr.read() == b""


def test_the_version_is_printed(command):
    assert command("--version").stdout == f"kseq {kseq.__version__}\n"


def test_json_beam_and_glossary(translate, tmp_path):
    (tmp_path / "terms.tsv").write_text("barca\tyacht\n")
    result = translate(
        "Voglio una barca.", "--json", "--beam=4", "--glossary", tmp_path / "terms.tsv"
    )
    row = json.loads(result.stdout)
    assert list(row) == ["translation", "score", "finished", "confidence"]
    assert "yacht" in row["translation"]


@pytest.mark.parametrize(
    ("stdin", "message"),
    [(b"Ciao\nper\xf2\n", "Line 2 is not UTF-8"), (b"Ciao\n" + b"a" * 5_000_000, "Line 2 is over")],
    ids=["latin-1", "huge"],
)
def test_a_bad_line_is_named_after_the_good_ones_are_out(translate, stdin, message):
    result = translate(stdin=stdin, status=1)
    assert result.stdout.count("\n") == 1
    assert message in result.stderr


def test_evaluate_and_info(command, int8_file, trained, corpus):
    scores = json.loads(command("evaluate", corpus, "--model", int8_file, "--json").stdout)
    assert 70 < scores["bleu"] <= scores["chrf"] + 10
    assert scores["bleu_signature"].startswith("nrefs:1|case:mixed|eff:no|tok:13a")
    facts = json.loads(command("info", int8_file, "--json").stdout)
    assert (facts["parameters"], facts["format_version"]) == (trained.count_params(), 1)
    assert facts["vocabulary_size"] == trained.tokenizer.vocabulary_size
    assert "it, en" in command("info", int8_file).stdout


def test_plot_writes_an_image_and_keeps_a_users_file(command, int8_file, corpus, tmp_path):
    line = ("plot", "length", corpus, "--model", int8_file, "--out", tmp_path / "length.png")
    command(*line)
    assert (tmp_path / "length.png").read_bytes().startswith(b"\x89PNG")
    assert "already exists" in command(*line, status=1).stderr


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("train absent.tsv --out run", "absent.tsv"),
        ("train pairs.tsv --out run --preset big", "Unknown preset 'big'"),
        ("train pairs.tsv --out run --epochs 0", "epochs=0 is out of range"),
        ("train pairs.tsv --out run --config pairs.tsv", "is not valid TOML"),
        ("train pairs.tsv --out run --languages it", "two codes"),
        ("train pairs.tsv --out pairs.tsv", "pairs.tsv: Not a directory"),
        ("train pairs.tsv --out run --from absent", "There is no model at absent"),
        ("export pairs.tsv --out dist", "not a kseq model"),
        ("translate Ciao --model absent", "There is no model at absent"),
    ],
)
def test_a_mistake_ends_in_one_message_and_writes_nothing(command, corpus, line, message):
    result = command(*line.split(), cwd=corpus.parent, status=1)
    assert message in result.stderr.splitlines()[-1]
    assert (result.stdout, list(corpus.parent.iterdir())) == ("", [corpus])
