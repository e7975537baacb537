"""`kseq export`"""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from kseq.cli.console import say
from kseq.cli.options import OverwriteOption
from kseq.files import refuse_overwrite


def export(
    model: Annotated[Path, Argument(help="A .keras file or a run folder.")],
    out: Annotated[Path, Option(help="The folder for model.tflite and saved_model/.")],
    kind: Annotated[
        Literal["tflite", "savedmodel"] | None, Option("--format", help="By default, both.")
    ] = None,
    quantize: Annotated[
        Literal["int8", "float16", "none"], Option(help="How the .tflite stores weights.")
    ] = "int8",
    beam: Annotated[int, Option(min=1, help="The width of the export's beam search.")] = 4,
    overwrite: OverwriteOption = False,
) -> None:
    """Write a .tflite, and the next version of a SavedModel."""
    from kseq.loading import load_trainable

    tflite = out / "model.tflite"
    if kind != "savedmodel":
        refuse_overwrite(tflite, overwrite)
    trained = load_trainable(model)
    if kind != "savedmodel":
        from kseq.export.tflite import export_tflite

        say("Converting to TFLite and checking the file. This takes about a minute.")
        report = export_tflite(trained, tflite, quantize=quantize, beam=beam, overwrite=overwrite)
        print(f"{tflite}: {report}", flush=True)
    if kind != "tflite":
        from kseq.export.saved_model import export_saved_model

        say("Writing the SavedModel and checking it.")
        print(export_saved_model(trained, out / "saved_model", beam=beam))
