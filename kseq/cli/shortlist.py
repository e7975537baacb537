"""`kseq shortlist`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from kseq.cli.options import ColumnsOption, CorpusArgument, OverwriteOption, TargetFileArgument
from kseq.core.errors import KseqError
from kseq.core.files import refuse_overwrite


def shortlist(
    model: Annotated[Path, Argument(help="A .keras file or a run folder.")],
    corpus: CorpusArgument,
    out: Annotated[Path, Option(help="The .keras file to write.")],
    target_file: TargetFileArgument = None,
    columns: ColumnsOption = None,
    overwrite: OverwriteOption = False,
    valid: Annotated[
        Path | None,
        Option(help="Pairs that the model was not trained on. By default, some of CORPUS."),
    ] = None,
) -> None:
    """Give a trained model a shortlist, which makes its .tflite faster, and calibrate it."""
    from kseq.corpus import read_corpus
    from kseq.corpus.mix import Mix
    from kseq.workflows.load import load, warn_if_reversed

    if out.suffix != ".keras":
        raise KseqError(f"A model is saved as a .keras file, so rename {out}.")
    refuse_overwrite(out, overwrite)
    trained = load(model, trainable=True)
    pairs = read_corpus(corpus, target_file, columns=columns, task=trained.task)
    unseen = None if valid is None else read_corpus(valid, columns=columns, task=trained.task)
    warn_if_reversed(trained.languages, pairs.languages)
    train, held_out = Mix([(pairs, 1)]).split() if unseen is None else (pairs, unseen)
    bleu_lost = trained.learn_shortlist(train, held_out)
    if bleu_lost is None:
        raise KseqError(f"{out} was not written. {model} exports without a shortlist, as it is.")
    # The model may have been trained on any of CORPUS, so a calibration that it has is better.
    if unseen is not None or not trained.describe()["calibration"]:
        trained.calibrate(held_out)
    trained.save(out)
    print(f"{out} has a shortlist, which changes greedy BLEU by {-bleu_lost:+.2f}.")
