"""`kseq translate`"""

import dataclasses
import io
import json
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, cast

from typer import Argument, Option

from kseq.cli.options import BeamOption, JsonOption, ModelOption, OverwriteOption
from kseq.core.console import printable, progress_bar, say
from kseq.core.errors import KseqError

if TYPE_CHECKING:
    from kseq.text.glossary import Glossary
    from kseq.text.translator import Translator

_LONGEST_LINE = 2**22  # bytes


def translate(
    text: Annotated[
        list[str] | None, Argument(help="Without it, each line of stdin is translated.")
    ] = None,
    model: ModelOption = None,
    beam: BeamOption = 1,
    glossary: Annotated[
        Path | None, Option(help="Two columns: a term, and the translation that it must get.")
    ] = None,
    as_json: JsonOption = False,
    file: Annotated[
        Path | None,
        Option(help="A whole file: .po, .srt, .vtt, .md, .txt, .json or Android's strings.xml."),
    ] = None,
    out: Annotated[Path | None, Option(help="Where the translation of --file goes.")] = None,
    overwrite: OverwriteOption = False,
    threads: Annotated[
        int, Option(min=1, help="Cores that a .tflite may spread many sentences over.")
    ] = 1,
) -> None:
    """Translate text, one line out for each line in, or a whole file."""
    from kseq.text.glossary import Glossary
    from kseq.workflows.load import load_or_bundled

    if file is None and (out or overwrite):
        raise KseqError("--out and --overwrite go with --file. Name the file to translate.")
    if file and (text or as_json):
        raise KseqError(f"--file cannot go with {'a text' if text else '--json'}. Leave one out.")
    if file and out is None:
        raise KseqError("--file needs a place for the translation. Name it with --out.")
    if not (text or file) and sys.stdin is None:
        raise KseqError("stdin is closed. Give the text as an argument, by a pipe or with --file.")
    if text and os.path.isfile(text[0]):  # noqa: PTH113  (Path.is_file raises on a long text)
        say(
            f"Warning: this translates the name {text[0]}. For the file's lines, put < before it; "
            "to keep its format, use --file."
        )
    terms = None if glossary is None else Glossary.of(glossary)
    translator = load_or_bundled(model, threads=threads, frugal=threads == 1)
    if file and out:
        _translate_file(translator, file, out, overwrite, beam, terms)
        return
    show = printable if sys.stdout.isatty() else str  # a pipe gets the text exactly
    number = 0
    for lines in [text] if text else _waiting_lines(cast(io.BufferedReader, sys.stdin.buffer)):
        for result in translator.translate_scored(lines, beam=beam, glossary=terms):
            number += 1
            if as_json:
                fields = dataclasses.asdict(result)
                print(json.dumps({"translation": fields.pop("text"), **fields}))
                continue
            print(show(result.text))
            if not result.finished:
                say(f"Warning: a length limit cut line {number}.")
        sys.stdout.flush()


def _translate_file(
    translator: "Translator",
    file: Path,
    out: Path,
    overwrite: bool,
    beam: int,
    terms: "Glossary | None",
) -> None:
    from kseq.documents.files import translate_file

    with progress_bar("Translating") as show:
        count = translate_file(
            file,
            out,
            lambda texts: translator.translate_scored(texts, beam=beam, glossary=terms),
            translator.describe().get("languages"),
            overwrite,
            show,
        )
    if count:
        say(f"Wrote {out}: {count:,} passage{'s' * (count != 1)} translated.")
    else:
        say(f"Wrote {out}, but {file} had nothing to translate.")


def _waiting_lines(stream: io.BufferedReader) -> Iterator[list[str]]:
    """The lines that have arrived: many from a file, to be batched, and one from a keyboard."""
    rest, number = b"", 0
    while (chunk := stream.read1(2**16)) or rest:
        *lines, rest = (rest + (chunk or b"\n")).split(b"\n")
        decoded = []
        for line in lines:
            number += 1
            try:
                decoded.append(line.decode("utf-8-sig").removesuffix("\r"))
            except UnicodeDecodeError:
                yield decoded
                raise KseqError(f"Line {number} is not UTF-8. Re-save the text as UTF-8.") from None
        yield decoded
        if len(rest) > _LONGEST_LINE:
            raise KseqError(f"Line {number + 1} is over 4 MB long. Break it into paragraphs.")
