"""`kseq export`"""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from kseq.cli.options import OverwriteOption
from kseq.core.console import say
from kseq.core.files import refuse_overwrite


def export(
    model: Annotated[Path, Argument(help="A .keras file, a run folder, it-en or en-it.")],
    out: Annotated[Path, Option(help="The folder for model.tflite and saved_model/.")],
    kind: Annotated[
        Literal["tflite", "savedmodel"] | None, Option("--format", help="By default, both.")
    ] = None,
    quantize: Annotated[
        Literal["int8", "int4", "float16", "none"], Option(help="How the .tflite stores weights.")
    ] = "int8",
    beam: Annotated[int, Option(min=1, help="The width of the export's beam search.")] = 4,
    shortlist: Annotated[
        bool, Option(help="Let a quantized .tflite search only each sentence's likely tokens.")
    ] = True,
    overwrite: OverwriteOption = False,
) -> None:
    """Write a .tflite, and the next version of a SavedModel."""
    from kseq.workflows.load import load

    tflite = out / "model.tflite"
    if kind != "savedmodel":
        refuse_overwrite(tflite, overwrite)
    trained = load(model, trainable=True)

    from kseq.workflows.export import export_saved_model, export_tflite

    if kind != "savedmodel":
        say("Converting to TFLite and checking the file. This takes a minute or two.")
        report = export_tflite(
            trained, tflite, quantize=quantize, beam=beam, shortlist=shortlist, overwrite=overwrite
        )
        print(f"{tflite}: {report}", flush=True)
    if kind != "tflite":
        say("Writing the SavedModel and checking it.")
        print(export_saved_model(trained, out / "saved_model", beam=beam))
