"""Terminal output. Results go to stdout; progress and messages go to stderr."""

import faulthandler
import logging
import os
import re
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_LOG_SECONDS = 60  # between progress lines, where stderr is a file


def printable(text: str) -> str:
    """Spell out control characters, so that a user's text cannot steer the terminal."""
    return _CONTROL.sub(lambda match: f"\\x{ord(match[0]):02x}", text)


def say(message: str) -> None:
    """Write one message to stderr."""
    print(printable(message), file=sys.stderr, flush=True)


class MessageHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(record.getMessage())


def silence_native_logs() -> None:
    """Drop what TensorFlow and LiteRT print from C++, unless TF_CPP_MIN_LOG_LEVEL asks for it."""
    if os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3") == "3":
        # Some lines ignore that variable, so Python's stderr moves to a descriptor of its own.
        sys.stderr = os.fdopen(os.dup(2), "w", 1, "utf-8", "backslashreplace")
        os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
        faulthandler.enable(sys.stderr)  # so that a crash in C++ is not silent too
        for name in ("absl", "tensorflow"):
            logging.getLogger(name).disabled = True


@contextmanager
def progress_bar(title: str) -> Iterator[Callable[[float, str], None]]:
    """Yield a function that takes the share done and a note, and shows the time left."""
    from rich import progress
    from rich.console import Console

    console = Console(file=sys.stderr)
    columns = (
        progress.TextColumn(title),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeRemainingColumn(),
        progress.TextColumn("left  {task.description}", markup=False),
    )
    hidden = not console.is_terminal
    with progress.Progress(
        *columns, console=console, transient=True, disable=hidden, speed_estimate_period=120
    ) as bar:
        task, logged = bar.add_task("", total=1), time.monotonic()

        def show(share: float, note: str) -> None:
            nonlocal logged
            bar.update(task, completed=share, description=note)
            if hidden and time.monotonic() - logged > _LOG_SECONDS:
                logged, left = time.monotonic(), bar.tasks[0].time_remaining or 0
                say(f"{title}: {min(share, 1):.0%}, {left / 60:.1f} min left  {note}")

        yield show
