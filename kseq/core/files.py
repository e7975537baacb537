"""Atomic output: a reader sees the old file or the new one, never half of either."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from kseq.core.errors import KseqError, option

PathLike = str | os.PathLike[str]
SCRATCH_PREFIX = ".partial-"


def refuse_overwrite(path: PathLike, overwrite: bool) -> None:
    """Raise if `path` exists and the user did not ask to replace it."""
    if not overwrite and Path(path).expanduser().exists():
        raise KseqError(
            f"{path} already exists. Choose another place, or replace it with "
            f"{option('overwrite', True)}."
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


@contextmanager
def locked_folder(folder: Path) -> Iterator[None]:
    """Hold a folder against other processes. The system frees it if this one is killed."""
    from filelock import FileLock, Timeout

    folder.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(folder / ".lock").acquire(timeout=0)
    except Timeout:
        raise KseqError(
            f"Another run is using {folder}. Stop it, or choose another folder."
        ) from None
    with lock:
        yield
