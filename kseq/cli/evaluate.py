"""`kseq evaluate`"""

import dataclasses
import json
from typing import Annotated

from typer import Option

from kseq.cli.options import (
    BeamOption,
    ColumnsOption,
    CorpusArgument,
    JsonOption,
    ModelOption,
    TargetFileArgument,
)
from kseq.core.console import progress_bar


def evaluate(
    corpus: CorpusArgument,
    target_file: TargetFileArgument = None,
    model: ModelOption = None,
    columns: ColumnsOption = None,
    beam: BeamOption = 1,
    tokenize: Annotated[
        str, Option(help="sacreBLEU's tokenizer: 13a, intl, char, zh, or none for tokenised text.")
    ] = "13a",
    as_json: JsonOption = False,
) -> None:
    """Score a model's translations with BLEU and chrF. No pair is cleaned away."""
    from kseq.corpus import read_corpus
    from kseq.evaluation import scores
    from kseq.workflows.load import load_or_bundled, warn_if_reversed

    pairs = read_corpus(corpus, target_file, columns=columns, clean=False)
    translator = load_or_bundled(model)
    warn_if_reversed(translator.describe()["languages"], pairs.languages)
    with progress_bar("Translating") as show:
        result = scores.measure(translator, pairs, tokenize, {"beam": beam}, show)
    if as_json:
        print(json.dumps(dataclasses.asdict(result)))
        return
    print(f"BLEU {result.bleu:.2f}  {result.bleu_signature}")
    print(f"chrF {result.chrf:.2f}  {result.chrf_signature}")
    noun = "sentence" if result.sentences == 1 else "sentences"
    print(f"{result.sentences:,} {noun}, of which a length limit cut {result.cut:,}")
