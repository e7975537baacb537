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
) -> None:
    """Give a trained model a shortlist, which makes its .tflite faster."""
    from kseq.corpus import read_corpus
    from kseq.workflows.load import load, warn_if_reversed

    if out.suffix != ".keras":
        raise KseqError(f"A model is saved as a .keras file, so rename {out}.")
    refuse_overwrite(out, overwrite)
    pairs = read_corpus(corpus, target_file, columns=columns)
    trained = load(model, trainable=True)
    warn_if_reversed(trained.languages, pairs.languages)
    bleu_lost = trained.learn_shortlist(pairs)
    if bleu_lost is None:
        raise KseqError(f"{out} was not written. {model} exports without a shortlist, as it is.")
    trained.save(out)
    print(f"{out} has a shortlist, which changes greedy BLEU by {-bleu_lost:+.2f}.")
