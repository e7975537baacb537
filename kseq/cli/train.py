"""`kseq train`"""

from itertools import zip_longest
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from kseq.cli.options import CORPUS_HELP, ColumnsOption, TargetFileArgument
from kseq.core.console import say
from kseq.core.errors import KseqError
from kseq.core.tasks import METRIC_LABELS

if TYPE_CHECKING:
    from kseq.workflows.config_file import CorpusTable


def train(
    out: Annotated[Path, Option(help="The run folder to write.")],
    corpus: Annotated[
        str | None,
        Argument(metavar="[CORPUS]", help=f"{CORPUS_HELP} Or list [[corpus]] tables in --config."),
    ] = None,
    target_file: TargetFileArgument = None,
    valid: Annotated[
        list[str] | None,
        Option(help="Validation pairs; repeat it for several sets. By default some are held out."),
    ] = None,
    valid_target: Annotated[
        list[str] | None, Option(metavar="PATH", help="The second file of each --valid.")
    ] = None,
    columns: ColumnsOption = None,
    task: Annotated[
        str | None,
        Option(
            help="translate (the default), or transduce for sounds, scripts, dates or commands."
        ),
    ] = None,
    preset: Annotated[
        str | None, Option(help="edge (the default), sutskever, cho, bahdanau or gnmt.")
    ] = None,
    config: Annotated[Path | None, Option(help="A TOML file of settings and corpora.")] = None,
    epochs: Annotated[int | None, Option(help="Passes over the corpus.")] = None,
    minutes: Annotated[float | None, Option(help="Fit the training to this much time.")] = None,
    seed: Annotated[int | None, Option(help="The same seed gives the same run.")] = None,
    resume: Annotated[bool, Option("--resume", help="Go on with the run in --out.")] = False,
    base: Annotated[
        Path | None, Option("--from", help="Fine-tune this model, such as it-en.")
    ] = None,
    languages: Annotated[
        str | None, Option(metavar="SOURCE,TARGET", help="Codes to record in the model.")
    ] = None,
) -> None:
    """Train a translator, and keep its best model in a run folder."""
    from kseq.workflows import config_file
    from kseq.workflows.plan import best_score, plan_run
    from kseq.workflows.train import train

    file = config_file.read_config(config) if config else config_file.ConfigFile({}, [], [])
    flags = {"task": task, "preset": preset, "epochs": epochs, "minutes": minutes, "seed": seed}
    settings: dict[str, Any] = file.settings | {
        name: value for name, value in flags.items() if value is not None
    }
    codes = _language_codes(languages)
    # A mistake is named before the corpus is read.
    chosen = plan_run(out, settings, base, resume, codes).training.task
    if (corpus is None) == (not file.corpora):
        raise KseqError("Name the pairs once: as CORPUS, or in [[corpus]] tables of --config.")
    named = _tables([corpus] if corpus else [], [str(target_file)] if target_file else [])
    valid_tables = _tables(valid or [], valid_target or []) or file.valid
    pairs = config_file.read_training_sets(named or file.corpora, columns, chosen)
    sets = config_file.read_validation_sets(valid_tables, columns, chosen) or None
    try:
        train(pairs, out, valid=sets, base=base, resume=resume, languages=codes, **settings)
    except KeyboardInterrupt:
        if best_score(out) is not None:
            say(f"Stopped, with a checkpoint in {out}. Add --resume to go on.")
        raise
    if (score := best_score(out)) is not None:
        print(f"The best model is in {out}, with validation {METRIC_LABELS[chosen]} {score:.1f}.")


def _language_codes(languages: str | None) -> tuple[str, str] | None:
    if languages is None:
        return None
    codes = [code.strip() for code in languages.split(",")]
    if len(codes) != 2 or not all(codes):
        raise KseqError(f"--languages takes two codes, as in it,en, and not {languages!r}.")
    return codes[0], codes[1]


def _tables(paths: list[str], targets: list[str]) -> list["CorpusTable"]:
    from kseq.workflows.config_file import CorpusTable

    if targets and len(targets) != len(paths):
        raise KseqError("--valid-target is the second of two files: give one for each --valid.")
    return [CorpusTable(path, target) for path, target in zip_longest(paths, targets)]
