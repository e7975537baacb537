"""The `kseq` command. Each subcommand imports what it needs, so that `--help` is instant."""

import io
import logging
import os
import sys
from typing import Annotated

import typer

from kseq import __version__
from kseq.cli import corpus, demo, evaluate, export, info, plot, shortlist, train, translate
from kseq.core.console import MessageHandler, say, silence_native_logs
from kseq.core.errors import KseqError, advise_flags

app = typer.Typer(
    help="Train an RNN translator, and ship it as a SavedModel or one .tflite.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"kseq {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    _: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")
    ] = False,
) -> None:
    pass


for command in (
    demo.demo,
    train.train,
    translate.translate,
    evaluate.evaluate,
    export.export,
    shortlist.shortlist,
    corpus.corpus,
    info.info,
):
    app.command()(command)
app.add_typer(plot.app, name="plot")


def main() -> None:
    """Run a command. A user's mistake ends in one message and a non-zero status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    silence_native_logs()
    advise_flags()
    logger = logging.getLogger("kseq")
    logger.addHandler(MessageHandler())
    logger.propagate = False
    try:
        try:
            app()
        finally:
            sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or exiting flushes again
        sys.exit(1)
    except KseqError as error:
        say(f"kseq: {error}")
        sys.exit(1)
    except ModuleNotFoundError as error:
        say(f"kseq: this needs the module {error.name}. Install it, or all of kseq's dependencies.")
        sys.exit(1)
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        say(f"kseq: {place}{error.strerror or error}.")
        sys.exit(1)
