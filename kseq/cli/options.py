"""Arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

CORPUS_HELP = "TSV, CSV, JSON, TMX or .po file, a folder or pattern, or a name like tatoeba:ita."
CorpusArgument = Annotated[str, Argument(metavar="CORPUS", help=CORPUS_HELP)]
TargetFileArgument = Annotated[
    Path | None, Argument(help="The translations, line by line, if CORPUS holds one side only.")
]
ColumnsOption = Annotated[
    str | None,
    Option(metavar="SOURCE,TARGET", help="The two sides: names, language codes or numbers from 1."),
]
BeamOption = Annotated[int, Option(min=1, help="Beam width; 1 is greedy search.")]
JsonOption = Annotated[bool, Option("--json", help="Print JSON.")]
OverwriteOption = Annotated[bool, Option("--overwrite", help="Replace what is already there.")]
ModelOption = Annotated[
    Path | None,
    Option(help="it-en (the default), en-it, a .tflite or .keras, a run folder or a SavedModel."),
]
