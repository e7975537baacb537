"""A run's TOML file: its settings, and its [[corpus]] and [[valid]] tables."""

import glob
import math
import tomllib
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from kseq.core.errors import KseqError
from kseq.core.settings import check_types, refuse_unknown
from kseq.core.tasks import Task
from kseq.corpus import Corpus, read_corpus, tatoeba
from kseq.corpus.mix import Mix

_KEYS = {
    "corpus": ("path", "target", "columns", "weight"),
    "valid": ("path", "target", "columns", "name"),
}


@dataclass(frozen=True)
class CorpusTable:
    """Where a training or validation set is."""

    path: str
    target: str | None = None  # the second of two aligned files
    columns: str | None = None
    weight: float | None = None
    name: str | None = None

    def __post_init__(self) -> None:
        check_types(self)
        if self.weight is not None and not 0 < self.weight < math.inf:
            raise KseqError(f"{self.path} has weight={self.weight}: use a number above 0.")

    def read(self, columns: str | None, task: Task, clean: bool) -> Corpus:
        """`columns` serve where the table names none."""
        columns = self.columns or columns
        return read_corpus(self.path, self.target, columns=columns, clean=clean, task=task)


@dataclass(frozen=True)
class ConfigFile:
    settings: dict[str, Any]
    corpora: list[CorpusTable]
    valid: list[CorpusTable]


def read_config(path: Path) -> ConfigFile:
    try:
        settings = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError as error:
        raise KseqError(
            f"{path} is not UTF-8 at byte {error.start}. Re-save it as UTF-8."
        ) from None
    except tomllib.TOMLDecodeError as error:
        raise KseqError(f"{path} is not valid TOML: {error}.") from None
    corpora, valid = (_tables(settings.pop(kind, []), kind, path) for kind in _KEYS)
    if len({table.weight is None for table in corpora}) > 1:
        raise KseqError(f"{path}: give every [[corpus]] a weight, or none to mix them by size.")
    return ConfigFile(settings, corpora, valid)


def read_training_sets(tables: list[CorpusTable], columns: str | None, task: Task) -> Corpus | Mix:
    corpora = [table.read(columns, task, clean=True) for table in tables]
    named = {corpus.languages: table for corpus, table in zip(corpora, tables, strict=True)}
    for languages, table in named.items():
        if languages and languages[0] != languages[1] and languages[::-1] in named:
            raise KseqError(
                f"{table.path} is {' to '.join(languages)}, and {named[languages[::-1]].path} runs "
                f'the other way. Give both columns = "{",".join(languages)}".'
            )
    if len(corpora) == 1:
        return corpora[0]
    return Mix(
        (corpus, table.weight or sum(len(source + target) for source, target in corpus))
        for corpus, table in zip(corpora, tables, strict=True)
    )


def read_validation_sets(
    tables: list[CorpusTable], columns: str | None, task: Task
) -> dict[str, Corpus]:
    """Each under its table's name, or else as little of its path as tells it from the others."""
    paths = [Path(table.path) for table in tables]
    choices = (
        [path.name.partition(".")[0] for path in paths],
        [path.name for path in paths],
        [f"{path.parent.name}/{path.name}" for path in paths],
        [str(number) for number in range(1, len(paths) + 1)],
    )
    for defaults in choices:
        names = [table.name or name for table, name in zip(tables, defaults, strict=True)]
        if len(set(names)) == len(names):
            sets = (table.read(columns, task, clean=False) for table in tables)
            return dict(zip(names, sets, strict=True))
    raise KseqError("Two [[valid]] tables have one name. Give each its own.")


def _tables(entries: Any, kind: str, file: Path) -> list[CorpusTable]:
    if not (isinstance(entries, list) and all(isinstance(entry, dict) for entry in entries)):
        raise KseqError(f'{file}: write each {kind} as a table: [[{kind}]], then path = "...".')
    tables = []
    for number, entry in enumerate(entries, 1):
        try:
            refuse_unknown(entry, _KEYS[kind], "key")
            if "path" not in entry:
                raise KseqError('It needs a path, as in path = "pairs.tsv".')
            table = CorpusTable(**entry)
        except KseqError as error:
            raise KseqError(
                f"{file}, [[{kind}]] number {number}: {error} Other settings stand above the "
                "first table."
            ) from None
        target = table.target and _beside(file, table.target)
        tables.append(replace(table, path=_beside(file, table.path), target=target))
    return tables


def _beside(file: Path, name: str) -> str:
    if name.startswith(tatoeba.PREFIX):
        return name
    plain = file.parent / Path(name).expanduser()
    if plain.exists() or not glob.has_magic(name):
        return str(plain)
    return str(Path(glob.escape(str(file.parent)), Path(name).expanduser()))
