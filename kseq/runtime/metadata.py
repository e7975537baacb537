"""The JSON that an export carries about itself."""

import json
import mmap
import struct
from pathlib import Path
from typing import Any

from kseq.core.errors import KseqError, option
from kseq.core.formats import check_version
from kseq.core.search_options import SearchOptions

METADATA_NAME = "kseq"
SAVED_MODEL_METADATA = "assets.extra/kseq.json"


def read_tflite_metadata(path: Path) -> dict[str, Any]:
    from ai_edge_litert.schema_py_generated import Model

    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        try:
            model = Model.GetRootAs(content)
            entries = map(model.Metadata, range(model.MetadataLength()))
            ours = [entry.Buffer() for entry in entries if entry.Name() == METADATA_NAME.encode()]
            metadata = ours and json.loads(model.Buffers(ours[0]).DataAsNumpy().tobytes())
        except (struct.error, ValueError, TypeError):
            raise damaged(path) from None
    if not metadata:
        raise KseqError(f"{path} is a .tflite model, but not one that kseq exported.")
    check_version(metadata, "tflite", path)
    for name, ports in metadata["signatures"].items():
        if "score" in ports["outputs"]:
            ports.setdefault("source_tokens", _source_tokens_in_0_1(name))
    return metadata


def _source_tokens_in_0_1(signature: str) -> int:
    """kseq 0.1 did not record how many tokens a search reads, and had only these names."""
    suffix = signature.rpartition("_")[2]
    if suffix.isdigit():
        return int(suffix)
    return 24 if suffix in ("short", "batch") else 128


def versions(folder: Path) -> dict[int, Path]:
    """The numbered folders in which TF Serving looks for a model."""
    return {int(path.name): path for path in folder.glob("*") if path.name.isdecimal()}


def damaged(path: Path) -> KseqError:
    return KseqError(f"{path} is truncated or damaged. Copy or export it again.")


def check_exported_options(options: SearchOptions, metadata: dict[str, Any]) -> None:
    """Raise for what an export cannot do, whose searches were fixed when it was written."""
    if options.samples or options.prefix:
        raise KseqError("An export cannot sample or force a prefix. Use the .keras model for that.")
    if options.beam not in (1, metadata["beam"]):
        widths = " or ".join(map(str, sorted({1, metadata["beam"]})))
        raise KseqError(
            f"This export searches with a beam of {widths}. For {options.beam}, use the .keras "
            f"model, or export it again with {option('beam', options.beam)}."
        )
    options.check_attention(metadata["model"]["attention"] != "none")
