"""The `kseq` command. Each subcommand imports what it needs, so that `--help` is instant."""

import io
import logging
import os
import sys
from typing import Annotated

import typer

from kseq import __version__
from kseq.cli import (
    compare,
    corpus,
    demo,
    distill,
    evaluate,
    export,
    info,
    plot,
    shortlist,
    train,
    translate,
)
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
    distill.distill,
    translate.translate,
    evaluate.evaluate,
    compare.compare,
    export.export,
    shortlist.shortlist,
    corpus.corpus,
    info.info,
):
    app.command()(command)
app.add_typer(plot.app, name="plot")


class _ClosedStdout(io.TextIOBase):
    """Stands in for a closed stdout, which is a mistake only once there is a result to lose."""

    def write(self, text: str) -> int:
        raise KseqError("stdout is closed. Send it to a file, or to /dev/null to discard it.")


def _prepare_streams() -> None:
    # A closed standard descriptor would go to the next file opened, and stray output into that.
    while (descriptor := os.open(os.devnull, os.O_RDWR)) <= 2:
        pass
    os.close(descriptor)
    if sys.stderr is None:  # print would send messages to stdout
        sys.stderr = io.StringIO()
    if sys.stdout is None:
        sys.stdout = _ClosedStdout()
    elif isinstance(sys.stdout, io.TextIOWrapper):
        # A file name that is not UTF-8 is written as the bytes that it came as.
        sys.stdout.reconfigure(encoding="utf-8", errors="surrogateescape")


def _flush_stdout() -> None:
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or exiting flushes again
        raise


def main() -> None:
    """Run a command. A user's mistake ends in one message and a non-zero status."""
    _prepare_streams()
    silence_native_logs()
    advise_flags()
    logger = logging.getLogger("kseq")
    logger.addHandler(MessageHandler())
    logger.propagate = False
    try:
        try:
            app()
        finally:
            _flush_stdout()
    except BrokenPipeError:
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
