"""Seeded damage to stored files. Each then gives the whole file's result, or a KseqError."""

import contextlib
import random
import zipfile
from pathlib import Path

import numpy as np
import pytest

import kseq
from kseq.runtime.bundled import bundled_path
from kseq.runtime.keras_file import read_keras_config
from kseq.runtime.metadata import read_tflite_metadata

RELEASED = Path(__file__).parents[1] / "released"


def released(archive, name):
    with zipfile.ZipFile(RELEASED / f"{archive}.zip") as stored:
        return stored.read(name)


def damaged_copies(content, count, around=()):
    """Half of the damage is near an end or a given place, where a file's structure is."""
    rng = random.Random(len(content))
    for _ in range(count):
        near = rng.choice([0, len(content), *around]) + rng.randint(-400, 400)
        at = (near if rng.random() < 0.5 else rng.randrange(len(content))) % len(content)
        size = min(rng.choice([1, 1, 4, 64]), len(content) - at)
        copy = content[:at] + rng.randbytes(size) + content[at + size :]
        if copy != content:
            yield copy if rng.random() < 0.9 else content[:at]


def test_a_tflite_with_a_checksum_is_always_refused(tmp_path):
    content, path = bundled_path("it-en", False).read_bytes(), tmp_path / "model.tflite"
    middle = len(content) // 2
    zeroed = content[:middle] + bytes(2**16) + content[middle + 2**16 :]
    for copy in [zeroed, *damaged_copies(content, 120, [content.index(b'"crc32"')])]:
        with pytest.raises(kseq.KseqError):
            read_tflite_metadata(path, copy)


def test_a_tflite_without_one_raises_nothing_else():
    content, refused = released("version-1", "model.tflite"), 0
    for copy in damaged_copies(content, 400, [content.index(b'"format_version"')]):
        try:
            read_tflite_metadata(Path("model.tflite"), copy)
        except kseq.KseqError:
            refused += 1
    assert refused > 40


def test_a_keras_file_is_read_whole_or_refused(tmp_path):
    content, path = released("version-2", "run/model.keras"), tmp_path / "model.keras"
    path.write_bytes(content)
    whole = read_keras_config(path)
    for copy in damaged_copies(content, 300):
        path.write_bytes(copy)
        with contextlib.suppress(kseq.KseqError):
            assert read_keras_config(path) == whole


@pytest.mark.slow
def test_a_checkpoint_is_read_whole_or_refused(tmp_path):
    from kseq.training.checkpoint import read_checkpoint

    content, path = released("version-2", "run/checkpoint.npz"), tmp_path / "checkpoint.npz"
    path.write_bytes(content)
    header, arrays = read_checkpoint(path)
    for copy in damaged_copies(content, 100):
        path.write_bytes(copy)
        with contextlib.suppress(kseq.KseqError):
            found = read_checkpoint(path)
            assert found[0] == header
            # An array that is missing by name is refused when the model asks for it.
            assert all(np.array_equal(array, arrays[name]) for name, array in found[1].items())
