"""`kseq compare`"""

import dataclasses
import json
from pathlib import Path
from string import ascii_uppercase
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from kseq.cli.evaluate import (
    GlossaryOption,
    GroupOption,
    ReferenceOption,
    TokenizeOption,
    count_of_sentences,
    print_sentence,
    with_references,
)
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
    from kseq.workflows.compare import Comparison, Outcome

_LABELS = ascii_uppercase
_METRICS = {"bleu": "BLEU", "chrf": "chrF"}
_SIGNIFICANT = 0.05


def compare(
    corpus: CorpusArgument,
    target_file: TargetFileArgument = None,
    model: Annotated[
        list[Path] | None,
        Option(help="A model of any kind. Give it twice or more; the first is the baseline."),
    ] = None,
    columns: ColumnsOption = None,
    beam: BeamOption = 1,
    tokenize: TokenizeOption = "auto",
    reference: ReferenceOption = None,
    group: GroupOption = False,
    glossary: GlossaryOption = None,
    differences: Annotated[
        int, Option(min=0, metavar="N", help="List the N sentences that differ most in chrF.")
    ] = 5,
    as_json: JsonOption = False,
) -> None:
    """Compare models' scores, size and speed, with a significance test."""
    if not model or len(model) < 2:
        raise KseqError(
            f"kseq compare needs two models: {option('model', 'A')} {option('model', 'B')}. "
            "To score one, use kseq evaluate."
        )
    if len(model) > len(_LABELS):
        raise KseqError(f"{len(model)} models do not fit a table. Name at most {len(_LABELS)}.")
    from kseq.corpus import read_corpus
    from kseq.text.glossary import Glossary
    from kseq.workflows import compare as workflow
    from kseq.workflows.load import warn_if_reversed

    candidates = [workflow.open_candidate(path) for path in model]
    task = candidates[0].translator.describe().get("task", "translate")
    pairs = read_corpus(corpus, target_file, columns=columns, clean=False, task=task)
    examples = with_references(pairs, reference, group)
    terms = None if glossary is None else Glossary.of(glossary)
    directions = {tuple(each.translator.describe()["languages"] or ()) for each in candidates}
    for languages in directions:
        warn_if_reversed(languages, pairs.languages)
    with progress_bar("Translating") as show:
        comparison = workflow.compare(
            candidates,
            examples,
            tokenize=tokenize,
            differences=differences,
            on_progress=show,
            beam=beam,
            glossary=terms,
        )
    if as_json:
        print(json.dumps(_as_json(comparison)))
    else:
        _print_table(comparison)
        _print_verdicts(comparison)
        _print_differences(comparison)


def _as_json(comparison: "Comparison") -> dict[str, Any]:
    return {
        "models": [_facts(outcome) for outcome in comparison.outcomes],
        "resamples": comparison.resamples,
        "differing": comparison.differing,
        "differences": [dataclasses.asdict(each) for each in comparison.differences],
    }


def _facts(outcome: "Outcome") -> dict[str, Any]:
    facts = {"model": outcome.candidate.name, **dataclasses.asdict(outcome.scores)}
    del facts["worst"]
    for metric, estimate in outcome.estimates.items():
        facts |= {f"{metric}_ci": estimate.ci, f"{metric}_p_value": estimate.p_value}
    return facts | {
        "bytes": outcome.candidate.size,
        "parameters": outcome.candidate.translator.describe()["parameters"],
        "sentences_per_second": outcome.sentences_per_second,
    }


def _cells(outcome: "Outcome") -> dict[str, str]:
    facts, cells = _facts(outcome), {}
    for metric, name in _METRICS.items():
        ci = outcome.estimates[metric].ci
        cells[name] = f"{facts[metric]:.2f}" + ("" if ci is None else f" ± {ci:.2f}")
    speed = outcome.sentences_per_second
    return cells | {
        "exact match, %": f"{facts['exact_match']:.2f}",
        "word error rate, %": f"{facts['wer']:.2f}",
        "character error rate, %": f"{facts['cer']:.2f}",
        "cut by a length limit": f"{facts['cut']:,}",
        "size, MB": f"{facts['bytes'] / 1e6:,.2f}",
        "parameters": f"{facts['parameters']:,}",
        "sentences a second": f"{speed:,.{1 if speed < 100 else 0}f}",
    }


def _print_table(comparison: "Comparison") -> None:
    columns = []
    for label, outcome in zip(_LABELS, comparison.outcomes, strict=False):
        print(printable(f"{label}  {outcome.candidate.name}"))
        columns.append({"": label} | _cells(outcome))
    print()
    width = max(len(cell) for column in columns for cell in column.values()) + 3
    for name in columns[0]:
        print(f"{name:<23}" + "".join(column[name].rjust(width) for column in columns))
    scores = comparison.outcomes[0].scores
    print(f"\nBLEU  {scores.bleu_signature}\nchrF  {scores.chrf_signature}\n")


def _print_verdicts(comparison: "Comparison") -> None:
    from kseq.evaluation.significance import FEWEST_SENTENCES

    if not comparison.resamples:
        print(f"A significance test needs at least {FEWEST_SENTENCES} sentences.")
        return
    print(f"Paired bootstrap, {comparison.resamples:,} resamples (± is the 95% interval):")
    baseline, *others = map(_facts, comparison.outcomes)
    for label, facts in zip(_LABELS[1:], others, strict=False):
        for metric, name in _METRICS.items():
            gap, p_value = facts[metric] - baseline[metric], facts[f"{metric}_p_value"]
            verdict = f"{label if gap > 0 else 'A'} is better"
            if p_value >= _SIGNIFICANT:
                verdict = "no significant difference"
            print(f"  {label} against A: {name} {gap:+.2f}, p = {p_value:.3f}, {verdict}")


def _print_differences(comparison: "Comparison") -> None:
    total = count_of_sentences(comparison.outcomes[0].scores.sentences)
    lead = " The widest gaps in chrF:" if comparison.differences else ""
    print(f"\nThe translations differ on {comparison.differing:,} of {total}.{lead}")
    for each in comparison.differences:
        scores = ", ".join(f"{a} {b:.1f}" for a, b in zip(_LABELS, each.chrf, strict=False))
        translations = zip(_LABELS, each.translations, strict=False)
        title = f"Sentence {each.number:,}: chrF {scores}"
        print_sentence(title, each.source, each.references, translations)
