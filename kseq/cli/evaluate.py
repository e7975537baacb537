"""`kseq evaluate`"""

import dataclasses
import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from kseq.cli.options import (
    BeamOption,
    ColumnsOption,
    CorpusArgument,
    JsonOption,
    TargetFileArgument,
)
from kseq.core.console import printable, progress_bar
from kseq.core.errors import KseqError, option

if TYPE_CHECKING:
    from kseq.corpus import Corpus
    from kseq.evaluation.references import Example
    from kseq.evaluation.scores import Scores

TokenizeOption = Annotated[
    str,
    Option(
        metavar="NAME",
        help="sacreBLEU's tokenizer: 13a, intl, char, zh, none for tokenised text, or auto to "
        "choose by the references' script.",
    ),
]
ReferenceOption = Annotated[
    list[Path] | None, Option(help="A file of further references, one line a pair. Repeatable.")
]
GroupOption = Annotated[
    bool,
    Option("--group", help="Score pairs that share a source once, against all their targets."),
]
GlossaryOption = Annotated[
    Path | None, Option(help="Two columns: a term, and the translation that it must get.")
]


def evaluate(
    corpus: CorpusArgument,
    target_file: TargetFileArgument = None,
    model: Annotated[  # a list, or a second --model would replace the first in silence
        list[Path] | None,
        Option(
            help="it-en (the default), en-it, a .tflite or .keras, a run folder or a SavedModel."
        ),
    ] = None,
    columns: ColumnsOption = None,
    beam: BeamOption = 1,
    tokenize: TokenizeOption = "auto",
    reference: ReferenceOption = None,
    group: GroupOption = False,
    glossary: GlossaryOption = None,
    worst: Annotated[
        int, Option(min=0, metavar="N", help="List the N translations with the lowest chrF.")
    ] = 0,
    as_json: JsonOption = False,
) -> None:
    """Score a model: BLEU, chrF, exact match and error rates. No pair is cleaned away."""
    if model and len(model) > 1:
        raise KseqError(
            f"kseq evaluate scores one model, but {option('model')} names {len(model)}. "
            "To see them side by side, use kseq compare."
        )
    from kseq.corpus import read_corpus
    from kseq.evaluation import scores
    from kseq.text.glossary import Glossary
    from kseq.workflows.load import load_or_bundled, warn_if_reversed

    translator = load_or_bundled(model[0] if model else None)
    task = translator.describe().get("task", "translate")
    pairs = read_corpus(corpus, target_file, columns=columns, clean=False, task=task)
    examples = with_references(pairs, reference, group)
    options = {"beam": beam, "glossary": None if glossary is None else Glossary.of(glossary)}
    warn_if_reversed(translator.describe()["languages"], pairs.languages)
    with progress_bar("Translating") as show:
        result = scores.measure(translator, examples, tokenize, options, show, worst)
    if not as_json:
        _print_scores(result)
        return
    fields = dataclasses.asdict(result)
    if not worst:
        del fields["worst"]  # an empty list would say that nothing was wrong
    print(json.dumps(fields))


def with_references(pairs: "Corpus", files: list[Path] | None, group: bool) -> list["Example"]:
    """The test set that `--reference` and `--group` describe."""
    from kseq.evaluation.references import grouped_by_source, with_reference_files

    examples = with_reference_files(pairs, files or ())
    return grouped_by_source(examples) if group else examples


def count_of_sentences(count: int) -> str:
    return f"{count:,} sentence{'s' * (count != 1)}"


def print_sentence(
    title: str, source: str, references: Sequence[str], translations: Iterable[tuple[str, str]]
) -> None:
    """A source and its references, above translations that each come with a label."""
    rows = [("source", source), *(("reference", each) for each in references), *translations]
    print(f"\n{title}")
    for label, text in rows:
        print(printable(f"  {label:<13}{text}"))


def _print_scores(result: "Scores") -> None:
    print(f"BLEU {result.bleu:.2f}  {result.bleu_signature}")
    print(f"chrF {result.chrf:.2f}  {result.chrf_signature}")
    print(
        f"Exact match {result.exact_match:.2f}%, word error rate {result.wer:.2f}%, "
        f"character error rate {result.cer:.2f}%"
    )
    print(f"{count_of_sentences(result.sentences)}, of which a length limit cut {result.cut:,}")
    for case in result.worst:
        title = f"Sentence {case.number:,}: chrF {case.chrf:.1f}"
        print_sentence(title, case.source, case.references, [("translation", case.translation)])
