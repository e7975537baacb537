"""`kseq train`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from kseq.cli.console import progress_bar, say
from kseq.cli.options import ColumnsOption, CorpusArgument, TargetFileArgument
from kseq.errors import KseqError

if TYPE_CHECKING:
    from kseq.corpus import Corpus


def train(
    corpus: CorpusArgument,
    out: Annotated[Path, Option(help="The run folder to write.")],
    target_file: TargetFileArgument = None,
    valid: Annotated[
        str | None, Option(help="Validation pairs. By default some of CORPUS is held out.")
    ] = None,
    valid_target: Annotated[Path | None, Option(help="The second file of --valid.")] = None,
    columns: ColumnsOption = None,
    preset: Annotated[
        str | None, Option(help="edge (the default), sutskever, cho, bahdanau or gnmt.")
    ] = None,
    config: Annotated[Path | None, Option(help="A TOML file of settings.")] = None,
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
    from kseq.run_plan import plan_run, read_settings

    flags = {"preset": preset, "epochs": epochs, "minutes": minutes, "seed": seed}
    settings = read_settings(config) if config else {}
    settings |= {name: value for name, value in flags.items() if value is not None}
    plan = plan_run(out, settings, base, resume)
    if resume and plan.stored is None:
        say(f"There is no run to resume in {out}, so this starts one.")
    codes = _language_codes(languages)
    pairs, held_out = _read_pairs(corpus, target_file, valid, valid_target, columns)
    say(f"Training on {len(pairs):,} pairs, and validating on {len(held_out):,}.")

    from kseq.run import start_run

    trainer = start_run(plan, pairs, held_out, codes or pairs.languages)
    resumed = f" Resuming at step {trainer.position.step:,}." if trainer.position.step else ""
    say(f"The model has {trainer.model.count_params():,} parameters.{resumed}")
    if trainer.progress() >= 1:
        say("The run is at its end. To go on, give a larger total with --epochs or --minutes.")
    try:
        with progress_bar("Training") as show:
            trainer.run(lambda share, loss: show(share, f"loss {loss:.2f}"), _report)
    except KeyboardInterrupt:
        say(f"Stopped, with a checkpoint in {out}. Add --resume to go on.")
        raise
    print(f"The best model is in {out}, with validation BLEU {trainer.position.best_bleu:.1f}.")


def _report(row: dict[str, float]) -> None:
    say(
        "epoch {epoch:g}, step {step}: loss {loss:.3f}; validation loss {val_loss:.3f}, "
        "perplexity {val_perplexity:.2f}, BLEU {val_bleu:.1f}".format(**row)
    )


def _language_codes(languages: str | None) -> tuple[str, str] | None:
    if languages is None:
        return None
    codes = [code.strip() for code in languages.split(",")]
    if len(codes) != 2 or not all(codes):
        raise KseqError(f"--languages takes two codes, as in it,en, and not {languages!r}.")
    return codes[0], codes[1]


def _read_pairs(
    corpus: str,
    target_file: Path | None,
    valid: str | None,
    valid_target: Path | None,
    columns: str | None,
) -> tuple["Corpus", "Corpus"]:
    from kseq.corpus import read_corpus

    if valid is None and valid_target is not None:
        raise KseqError("--valid-target is the second of two files: name the first with --valid.")
    pairs = read_corpus(corpus, target_file, columns=columns)
    if valid is None:
        return pairs.split()
    held_out = read_corpus(valid, valid_target, columns=columns, clean=False)
    if shared := pairs.overlap(held_out):
        say(
            f"Warning: {shared:,} of {len(held_out):,} validation pairs overlap the training "
            "pairs, so their scores will flatter the model. Leave out --valid for a clean split."
        )
    return pairs, held_out
