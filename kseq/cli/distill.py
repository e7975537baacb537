"""`kseq distill`"""

import shlex
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from kseq.cli.options import BeamOption, OverwriteOption
from kseq.core.console import printable, say
from kseq.core.errors import KseqError


def distill(
    text: Annotated[Path, Argument(help="Plain text, one sentence a line. It may be gzipped.")],
    teacher: Annotated[
        str,
        Option(
            metavar="MODEL",
            help="Any kseq model, or a Marian, M2M100, NLLB or T5 model from Hugging Face, by name "
            "(google-t5/t5-small) or folder.",
        ),
    ],
    out: Annotated[Path, Option(metavar="PAIRS.tsv", help="The corpus to write.")],
    languages: Annotated[
        str | None,
        Option(metavar="SOURCE,TARGET", help="For a teacher that knows several, such as en,de."),
    ] = None,
    prefix: Annotated[
        str | None, Option(help="An instruction before each sentence, for a teacher such as T5.")
    ] = None,
    beam: BeamOption = 1,
    swap: Annotated[
        bool, Option("--swap", help="Make the translations the sources, for back-translation.")
    ] = False,
    threads: Annotated[int | None, Option(min=1, help="By default, one for each core.")] = None,
    device: Annotated[
        Literal["cpu", "cuda"], Option(help="Where a Hugging Face teacher runs.")
    ] = "cpu",
    overwrite: OverwriteOption = False,
) -> None:
    """Make a corpus by translating text with a teacher. Repeat the command to resume."""
    from kseq.workflows import distill as workflow

    codes = None if languages is None else [code.strip() for code in languages.split(",")]
    if codes and (len(codes) != 2 or not all(codes)):
        raise KseqError(f"--languages takes two codes, as in en,de, and not {languages!r}.")
    try:
        result = workflow.distill(
            text,
            teacher,
            out,
            languages=codes,
            prefix=prefix,
            beam=beam,
            swap=swap,
            threads=threads,
            device=device,
            overwrite=overwrite,
        )
    except KeyboardInterrupt:
        say("Stopped. Repeat the command to go on.")
        raise
    named = ["--languages", ",".join(result.languages)] if result.languages else []
    say(result.summary())
    say(f"Next: {shlex.join(['kseq', 'train', str(out), '--out', 'student', *named])}")
    print(printable(str(out)))
