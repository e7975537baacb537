"""The corpus files that a folder or a pattern stands for."""

import glob
from itertools import groupby
from pathlib import Path

from kseq.core.errors import KseqError
from kseq.corpus.aligned import file_language
from kseq.corpus.streams import NOTES, File

_SUFFIXES = {".csv", ".json", ".jsonl", ".ndjson", ".po", ".tab", ".tmx", ".tsv", ".txt", ".zip"}


def expand(name: str) -> list[list[Path]] | None:
    """Each corpus under `name`, as one file or two aligned ones. None if it names a single file."""
    path = Path(name).expanduser()
    if path.is_dir():
        found = [child for child in path.iterdir() if _is_corpus(child)]
    elif not path.exists() and glob.has_magic(name):
        root = Path(path.anchor)
        found = list(root.glob(str(path.relative_to(root))))
    else:
        return None
    files = sorted(each for each in found if each.is_file() and not each.name.startswith("."))
    if not files:
        raise KseqError(f"Found no corpus file in {name}. Check the name and the current folder.")
    corpora = []
    for _, named_alike in groupby(sorted(files, key=_stem), _stem):
        group = list(named_alike)
        if len(group) > 2:
            raise KseqError(f"{name} holds {group[0].name} in {len(group)} languages. Name two.")
        corpora.append(group)
    return corpora


def _is_corpus(path: Path) -> bool:
    name = File(path).unpacked_name
    return name.stem not in NOTES and (name.suffix in _SUFFIXES or _is_one_side(path))


def _is_one_side(path: Path) -> bool:
    return File(path).unpacked_name.suffix not in _SUFFIXES and bool(file_language(File(path)))


def _stem(path: Path) -> Path:
    """The same for train.it and train.en, and for no other two files."""
    return path.with_name(File(path).unpacked_name.stem) if _is_one_side(path) else path
