"""What every teacher answers, and what it is asked for."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from kseq.core.results import Translation
from kseq.core.search_options import MAX_BEAM
from kseq.core.settings import check_range, check_types
from kseq.core.tasks import Task
from kseq.corpus.languages import language_code


@dataclass(frozen=True)
class TeacherOptions:
    languages: tuple | None = None  # the source's code and the target's
    prefix: str | None = None
    beam: int = 1
    threads: int = 1
    device: Literal["cpu", "cuda"] = "cpu"

    def __post_init__(self) -> None:
        check_types(self)
        check_range(self, "beam", 1, MAX_BEAM)
        check_range(self, "threads", 1, 1024)


@dataclass(frozen=True)
class Teacher:
    translate_scored: Callable[[Sequence[str]], list[Translation]]
    checksum: str  # of its files, so that one corpus never comes from two teachers
    languages: tuple[str, str] | None
    task: Task = "translate"


def checksum(files: Iterable[Path]) -> str:
    total = hashlib.sha256()
    for path in sorted(files):
        with path.open("rb") as file:
            total.update(hashlib.file_digest(file, "sha256").digest())
    return total.hexdigest()[:32]


def short_code(language: str) -> str:
    """Give "de" for "deu", "deu_Latn" or "German", and an unknown code as it is."""
    return language_code(language, declared=True) or language
