"""The JSON that an export carries about itself."""

import json
from pathlib import Path
from typing import Any

from kseq.core.errors import KseqError, option
from kseq.core.formats import check_version
from kseq.core.search_options import SearchOptions
from kseq.runtime.op_versions import lowest_runtime
from kseq.runtime.tflite_file import TfliteFile

SAVED_MODEL_METADATA = "assets.extra/kseq.json"


def read_tflite_metadata(path: Path, content: bytes) -> dict[str, Any]:
    """Raise unless `content` is a whole .tflite of a version that this release reads."""
    try:
        file = TfliteFile(content)
        span, runtime = file.metadata_span(), lowest_runtime(file)
    except ValueError as error:
        raise damaged(path) from error
    if span is None:
        raise KseqError(f"{path} is a .tflite model, but not one that kseq exported.")
    metadata = parse_metadata(content[span], "tflite", path)
    if not file.is_intact():
        raise damaged(path)
    try:
        for name, ports in metadata["signatures"].items():
            if "score" in ports["outputs"]:
                ports.setdefault("source_tokens", _source_tokens_in_0_1(name))
    except (KeyError, TypeError, AttributeError) as error:
        raise damaged(path) from error
    return metadata | {"lowest_runtime": runtime}


def parse_metadata(text: bytes, kind: str, path: Path) -> dict[str, Any]:
    """An export's JSON, with the fields that every release has written."""
    metadata = parse_stored(text, path)
    check_version(metadata, kind, path)
    fields = {"beam": int, "length_penalty": int | float, "state": list, "model": dict}
    if not all(isinstance(metadata.get(name), kinds) for name, kinds in fields.items()):
        raise damaged(path)
    if "attention" not in metadata["model"]:
        raise damaged(path)
    return metadata


def parse_stored(text: bytes, path: Path) -> dict[str, Any]:
    """The JSON object that `path` holds."""
    try:
        stored = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise damaged(path) from error
    if not isinstance(stored, dict):
        raise damaged(path)
    return stored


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
