import typer
from typer.testing import CliRunner

from kseq.cli.corpus import corpus

ROWS = "en\tit\nHi  Tom\tCiao\nHi Tom\tCiao\nRed\x1b[31m\tRosso\n"


def run(*arguments):
    app = typer.Typer()
    app.command()(corpus)
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).stdout


def test_report_shows_counts_lengths_and_harmless_samples(save):
    out = run(save("a.tsv", ROWS))
    assert "Read 2 pairs (en to it)" in out
    assert "duplicate: 1" in out
    assert "Target words: median 1, 95% up to 1, longest 1" in out
    assert "  Red\\x1b[31m\n  Rosso\n" in out


def test_tsv_prints_the_pairs_before_cleaning(save):
    out = run(save("a.tsv", ROWS), "--tsv", "--columns", "it,en")
    assert out == "Ciao\tHi Tom\nCiao\tHi Tom\nRosso\tRed\x1b[31m\n"
