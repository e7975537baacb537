"""Checking a .keras archive and reading its settings, before Keras is imported."""

import zipfile
from pathlib import Path
from typing import Any

from kseq.core.errors import KseqError
from kseq.core.formats import check_version
from kseq.runtime.metadata import damaged, parse_stored

_CONFIG, _WEIGHTS = "config.json", "model.weights.h5"


def read_keras_config(path: Path) -> dict[str, Any]:
    """What `Seq2Seq.from_config` takes. Raises unless every member has its CRC."""
    with path.open("rb") as file:
        try:
            with zipfile.ZipFile(file) as archive:
                names, broken = archive.namelist(), archive.testzip()
                text = archive.read(_CONFIG) if _CONFIG in names else b"{}"
        except Exception as error:  # zipfile raises a dozen kinds for a flipped byte
            raise damaged(path) from error
    if broken is not None:
        raise damaged(path)
    stored = parse_stored(text, path)
    if stored.get("registered_name") != "kseq>Seq2Seq":
        raise KseqError(f"{path} is not a kseq model: it holds no kseq.Seq2Seq.")
    if _WEIGHTS not in names or not isinstance(stored.get("config"), dict):
        raise damaged(path)
    check_version(stored["config"], "keras", path)
    return stored["config"]
