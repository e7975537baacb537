"""The translations made so far, kept on disk so that a killed job can go on."""

import json
import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from kseq.core.errors import KseqError, option
from kseq.core.files import locked_folder
from kseq.core.results import Translation
from kseq.text.normalize import normalize

_JOURNAL_FILE = "translations.jsonl"


class Journal:
    """A JSON line that describes the job, then one for each chunk of translations."""

    def __init__(self, path: Path, job: dict[str, Any], overwrite: bool) -> None:
        self._path = path
        path.touch()
        stored, self.count, size = None, 0, 0
        for entry, end in self._entries():
            if stored is None:
                stored = entry
            else:
                self.count += len(entry)
            size = end
        if stored != job:
            if self.count and not overwrite:
                changed = " and ".join(key for key in job if job[key] != (stored or {}).get(key))
                raise KseqError(
                    f"{path.parent} holds unfinished work that differs in its {changed}. Repeat "
                    f"that call to finish it, or start again with {option('overwrite', True)}."
                )
            self.count = size = 0
        os.truncate(path, size)
        if not size:
            self._append(job)

    def add(self, results: Sequence[Translation]) -> None:
        self._append([[normalize(each.text), each.score, each.finished] for each in results])
        self.count += len(results)

    def results(self) -> Iterator[Translation]:
        entries = self._entries()
        next(entries)
        return (Translation(*row) for chunk, _ in entries for row in chunk)

    def _append(self, entry: object) -> None:
        with self._path.open("ab") as file:
            file.write(f"{json.dumps(entry, ensure_ascii=False)}\n".encode())
            file.flush()
            os.fsync(file.fileno())

    def _entries(self) -> Iterator[tuple[Any, int]]:
        """Each line and the offset of its end, up to any that a kill or a full disk tore."""
        with self._path.open("rb") as file, suppress(ValueError):
            while (line := file.readline()).endswith(b"\n"):
                yield json.loads(line), file.tell()


@contextmanager
def open_journal(out: Path, job: dict[str, Any], overwrite: bool) -> Iterator[Journal]:
    """Hold the journal of `out` against other processes, and delete it if the block succeeds."""
    folder = journal_folder(out)
    with locked_folder(folder):
        yield Journal(folder / _JOURNAL_FILE, job, overwrite)
    shutil.rmtree(folder)


def journal_folder(out: Path) -> Path:
    return out.with_name(f"{out.name}.partial")
