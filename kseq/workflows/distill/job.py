"""From plain text to a corpus, a chunk at a time."""

import hashlib
import logging
import os
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from kseq.core.console import progress_bar, say
from kseq.core.errors import KseqError, option
from kseq.core.files import PathLike, atomic_path, refuse_overwrite
from kseq.core.results import Translation
from kseq.workflows.distill.filters import flaw
from kseq.workflows.distill.journal import Journal, open_journal
from kseq.workflows.distill.open_teacher import open_teacher
from kseq.workflows.distill.sources import fitting_sources, read_lines
from kseq.workflows.distill.teacher import Teacher, TeacherOptions

_CHUNK = 512  # sentences: what a kill can cost


@dataclass(frozen=True)
class Distilled:
    """What `distill` wrote."""

    path: Path
    pairs: int
    dropped: dict[str, int]  # by reason
    languages: tuple[str, str] | None  # of the two columns, where known

    def summary(self) -> str:
        reasons = "; ".join(f"{reason}: {count:,}" for reason, count in self.dropped.items())
        dropped = f" Dropped {sum(self.dropped.values()):,} ({reasons})." if reasons else ""
        return f"Wrote {self.pairs:,} pair{'s' * (self.pairs != 1)} to {self.path}.{dropped}"


def distill(
    text: PathLike | Iterable[str],
    teacher: PathLike,
    out: PathLike,
    *,
    languages: Sequence[str] | None = None,
    prefix: str | None = None,
    beam: int = 1,
    swap: bool = False,
    threads: int | None = None,
    device: Literal["cpu", "cuda"] = "cpu",
    overwrite: bool = False,
) -> Distilled:
    """Translate plain text with a teacher, and write the pairs as a corpus for `train`.

    Translations that are cut, empty or looping are dropped. After a kill, the same call goes on
    where it stopped. The result has the `path`, the count of `pairs`, the counts `dropped` for
    each reason, and the `languages` of the two columns.

    Args:
        text: A UTF-8 file with a sentence on each line, which may be gzipped, or the sentences.
        teacher: Any model that `load` opens; or a Marian, M2M100, NLLB or T5 model from Hugging
            Face, by name or folder, which needs the `distill` extra. No code from it is run.
        out: The .tsv file to write.
        languages: The codes of the text's language and of the translations', as ("en", "de").
            A teacher that knows several needs them.
        prefix: Put before each sentence, for a Hugging Face teacher that takes an instruction.
        beam: The teacher's beam width.
        swap: Write each translation as the source and the text as its target: back-translation.
        threads: How many the teacher runs on. By default, one for each core.
        device: "cuda" runs a Hugging Face teacher on a GPU.
        overwrite: Replace `out`, and any unfinished work for it that had other settings.

    >>> kseq.distill(["Sei libero domani?", "Ho fame."], "it-en", "pairs.tsv").pairs
    2
    """
    cores = (os.cpu_count() or 1) if threads is None else threads
    options = TeacherOptions(_language_pair(languages), prefix, beam, cores, device)
    out = Path(out).expanduser()
    _check_out(out, text, overwrite)
    lines = read_lines(text)
    model = open_teacher(teacher, options)
    sources, too_long = fitting_sources(lines, model.task)
    job = {
        "text": hashlib.sha256("\n".join(sources).encode()).hexdigest(),
        "teacher": model.checksum,
        "languages": model.languages and list(model.languages),
        "prefix": prefix,
        "beam": beam,
    }
    with open_journal(out, job, overwrite) as journal:
        _translate_the_rest(model, sources, journal)
        dropped = _write(out, zip(sources, journal.results(), strict=True), model, swap)
    kept = len(sources) - dropped.total()
    dropped += Counter({"source too long": too_long})
    if not kept:
        raise KseqError(
            f"No translation was fit to keep ({', '.join(dropped)}). Check that the teacher reads "
            "the text's language."
        )
    if dropped.total() > kept:
        logging.getLogger("kseq").warning(
            "Warning: most of the text was dropped. Check that the teacher reads its language."
        )
    codes = model.languages and (model.languages[::-1] if swap else model.languages)
    return Distilled(out, kept, dict(dropped), codes)


def _language_pair(languages: Sequence[str] | None) -> tuple[str, str] | None:
    match languages:
        case None:
            return None
        case [str(source), str(target)] if source and target:
            return source, target
    raise KseqError(f"languages={languages!r} is not valid: use two codes, as ('en', 'de').")


def _check_out(out: Path, text: object, overwrite: bool) -> None:
    if out.is_dir() or out.suffix.lower() not in (".tsv", ".tab", ".txt"):
        raise KseqError(f"The pairs are written with tabs: make {option('out')} a .tsv file.")
    if isinstance(text, str | os.PathLike) and Path(text).expanduser().resolve() == out.resolve():
        raise KseqError(f"{out} is the text itself. Write the pairs to another file.")
    refuse_overwrite(out, overwrite)


def _translate_the_rest(model: Teacher, sources: list[str], journal: Journal) -> None:
    first, total = journal.count, len(sources)
    resuming = f"Resuming after {first:,} of" if first else "Translating"
    say(f"{resuming} {total:,} sentence{'s' * (total != 1)}.")
    with progress_bar("Distilling") as show:
        for start in range(first, total, _CHUNK):
            journal.add(model.translate_scored(sources[start : start + _CHUNK]))
            show((journal.count - first) / (total - first), f"{journal.count:,} of {total:,}")


def _write(
    out: Path, rows: Iterable[tuple[str, Translation]], model: Teacher, swap: bool
) -> Counter[str]:
    """Write the pairs that have no flaw, if there are any, and count the others by reason."""
    kept, dropped = [], Counter[str]()
    for source, result in rows:
        if reason := flaw(source, result, model.task):
            dropped[reason] += 1
        else:
            kept.append(f"{result.text}\t{source}\n" if swap else f"{source}\t{result.text}\n")
    if kept:
        with atomic_path(out) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
            file.writelines(kept)
    return dropped
