"""Atomic output: a reader sees the old file or the new one, never half of either."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from kseq.errors import KseqError

PathLike = str | os.PathLike[str]
SCRATCH_PREFIX = ".partial-"


def refuse_overwrite(path: PathLike, overwrite: bool) -> None:
    """Raise if `path` exists and the user did not ask to replace it."""
    if not overwrite and Path(path).expanduser().exists():
        raise KseqError(
            f"{path} already exists. Choose another place, or replace it with --overwrite "
            "(overwrite=True in Python)."
        )


@contextmanager
def atomic_path(path: PathLike) -> Iterator[Path]:
    """Yield a scratch path, for a file or a folder, that becomes `path` if the block succeeds."""
    path = Path(path).expanduser()
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=SCRATCH_PREFIX) as folder:
        scratch = Path(folder, path.name)
        yield scratch
        if scratch.is_file():
            with scratch.open("rb+") as file:
                os.fsync(file.fileno())
        scratch.replace(path)
