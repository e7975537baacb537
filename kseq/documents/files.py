"""Read a file, hand it to the module of its format, and write the result."""

from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

import regex

from kseq.core.errors import KseqError
from kseq.core.files import atomic_path, refuse_overwrite
from kseq.documents.document import Document, Progress, Translate

MAX_BYTES = 2**24
# Imported by name, so that a file needs only its own parser.
_FORMATS = {
    ".po": "po",
    ".pot": "po",
    ".srt": "subtitles",
    ".vtt": "subtitles",
    ".md": "markdown",
    ".txt": "plain",
    ".xml": "android",
    ".json": "json_locale",
}
_BOM = "\ufeff"
_LINE_END = regex.compile(r"\r*\n|\r")


def translate_file(
    path: Path,
    out: Path,
    translate: Translate,
    languages: Sequence[str] | None = None,
    overwrite: bool = False,
    progress: Progress = lambda share, note: None,
) -> int:
    """Write the translation of `path` to `out`, and give the number of passages translated."""
    path, out = path.expanduser(), out.expanduser()
    _check_paths(path, out)
    refuse_overwrite(out, overwrite)
    saved, name = _read(path), _FORMATS[path.suffix.lower()]
    text = _LINE_END.sub("\n", saved.removeprefix(_BOM))
    document = Document(text, path, out, translate, languages, progress)
    if "\0" in text:
        line = document.line_at(text.index("\0"))
        raise document.error(line, "not UTF-8 text, perhaps UTF-16. Save it as UTF-8.")

    bom = _BOM if saved.startswith(_BOM) and name != "po" else ""  # msgfmt refuses one
    line_end = _LINE_END.search(saved)
    with atomic_path(out) as scratch:  # first, so that a read-only folder costs no translating
        result = import_module(f"kseq.documents.{name}").translate(document)
        scratch.write_text(bom + result, "utf-8", newline=line_end[0][-2:] if line_end else "\n")
        refuse_overwrite(out, overwrite)  # it may have appeared meanwhile
    return document.translated


def _check_paths(path: Path, out: Path) -> None:
    if not path.exists():
        raise KseqError(f"{path} does not exist. Check the name and the current folder.")
    for one in (path, out):
        if one.exists() and not one.is_file():
            raise KseqError(f"{one} is {'a folder' if one.is_dir() else 'no file'}. Name a file.")
    suffix, wanted = path.suffix.lower(), out.suffix.lower()
    if suffix not in _FORMATS:
        raise KseqError(
            f"The extension of {path} names no format that kseq translates. "
            f"Use one of {', '.join(_FORMATS)}."
        )
    if wanted in _FORMATS and wanted != suffix and (suffix, wanted) != (".pot", ".po"):
        raise KseqError(f"kseq does not convert {suffix} to {wanted}. End {out} in {suffix}.")


def _read(path: Path) -> str:
    if path.stat().st_size > MAX_BYTES:
        raise KseqError(f"{path} is over the limit of {MAX_BYTES >> 20} MiB. Split it.")
    try:
        return path.read_bytes().decode()
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise KseqError(
            f"{path}, line {line}: not UTF-8 text (byte 0x{error.object[error.start]:02X}). "
            "Save it as UTF-8, or convert it with iconv."
        ) from None
