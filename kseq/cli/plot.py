"""`kseq plot`"""

from pathlib import Path
from typing import Annotated, Any

import typer

from kseq.cli.evaluate import TokenizeOption
from kseq.cli.options import (
    BeamOption,
    ColumnsOption,
    CorpusArgument,
    ModelOption,
    OverwriteOption,
    TargetFileArgument,
)
from kseq.core.errors import KseqError
from kseq.core.files import atomic_path, refuse_overwrite

app = typer.Typer(help="Draw attention, training curves or BLEU by length.", no_args_is_help=True)

ImageOption = Annotated[Path, typer.Option(help="The .png, .svg or .pdf file to write.")]


@app.command()
def attention(
    text: str,
    out: ImageOption,
    model: ModelOption = None,
    beam: BeamOption = 1,
    overwrite: OverwriteOption = False,
) -> None:
    """Where the model looks as it translates one sentence."""
    from kseq.evaluation.plots import plot_attention
    from kseq.workflows.load import load_or_bundled

    _check(out, overwrite)
    _save(plot_attention(load_or_bundled(model, trainable=True), text, beam=beam), out)


@app.command()
def history(run: Path, out: ImageOption, overwrite: OverwriteOption = False) -> None:
    """A run's training curves."""
    from kseq.evaluation.plots import plot_history

    _check(out, overwrite)
    _save(plot_history(run), out)


@app.command()
def length(
    corpus: CorpusArgument,
    out: ImageOption,
    target_file: TargetFileArgument = None,
    model: Annotated[list[Path] | None, typer.Option(help="Repeat it to compare models.")] = None,
    columns: ColumnsOption = None,
    beam: BeamOption = 1,
    tokenize: TokenizeOption = "auto",
    overwrite: OverwriteOption = False,
) -> None:
    """BLEU by the length of the source."""
    from kseq.corpus import read_corpus
    from kseq.evaluation.plots import plot_bleu_by_length
    from kseq.runtime.bundled import DEFAULT_MODEL
    from kseq.workflows.load import load_or_bundled

    _check(out, overwrite)
    models = {str(path or DEFAULT_MODEL): load_or_bundled(path) for path in model or (None,)}
    task = next(iter(models.values())).describe().get("task", "translate")
    pairs = read_corpus(corpus, target_file, columns=columns, clean=False, task=task)
    _save(plot_bleu_by_length(models, pairs, tokenize=tokenize, beam=beam), out)


def _check(out: Path, overwrite: bool) -> None:
    if out.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise KseqError(f"{out} should end in .png, .svg or .pdf.")
    refuse_overwrite(out, overwrite)


def _save(figure: Any, out: Path) -> None:
    with atomic_path(out) as scratch:
        figure.savefig(scratch, dpi=130)
    print(out)
