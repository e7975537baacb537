"""The versions of what kseq stores. A release opens every version up to its own."""

from typing import Any

from kseq.core.errors import KseqError

FORMAT_VERSIONS = {"keras": 3, "run": 3, "savedmodel": 2, "tflite": 2}

# The files of a run folder
RUN_FILE = "run.json"
MODEL_FILE = "model.keras"
CHECKPOINT_FILE = "checkpoint.npz"
HISTORY_FILE = "history.csv"


def check_version(stored: dict[str, Any], kind: str, name: object) -> None:
    """Raise unless `stored` carries a format version that this release can read."""
    version = stored.get("format_version")
    if not isinstance(version, int):
        raise KseqError(f"{name} was not written by kseq: it has no format version.")
    if version > FORMAT_VERSIONS[kind]:
        raise KseqError(
            f"{name} has format version {version}, and this kseq reads up to "
            f"{FORMAT_VERSIONS[kind]}. Upgrade kseq to open it."
        )
