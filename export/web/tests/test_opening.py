"""Opening other files, good and bad, from the page."""

import json

import flatbuffers
import pytest
from ai_edge_litert.schema_py_generated import ModelT

import kseq

FREE = "Sei libero domani?"


@pytest.fixture
def choose(page, tmp_path):
    def choose(content):
        path = tmp_path / "other.tflite"
        path.write_bytes(content)
        return page("choose", path)

    return choose


def with_metadata(model, **changes):
    """The file with other values in its metadata, written in the same space."""
    content = model.read_bytes()
    start = content.rindex(b"{", 0, content.index(b'"format": "tflite"'))
    metadata, length = json.JSONDecoder().raw_decode(content[start:].decode("latin-1"))
    metadata.pop("crc32", None)  # as in a file of kseq 0.1
    changed = json.dumps(metadata | changes, separators=(",", ":")).encode().ljust(length)
    return content[:start] + changed + content[start + length :]


@pytest.mark.parametrize(
    ("languages", "headings"),
    [
        (["ko", "fr"], ["Korean", "French"]),
        (["<b>old</b>", "de"], ["<b>old</b>", "German"]),
        (None, ["Text", "Translation"]),
    ],
)
def test_shows_the_languages_of_the_file(page, choose, model, languages, headings):
    before = page("paste", FREE)
    shown = choose(with_metadata(model, languages=languages))
    assert (shown.error, shown.languages) == ("", headings)
    assert shown.facts.startswith("other.tflite")
    assert shown.translation == before.translation


def test_a_file_without_short_signatures_translates_alike(page, choose, model):
    before = page("paste", FREE)
    full = kseq.load(model).describe()["signatures"]["translate"]
    shown = choose(with_metadata(model, signatures={"translate": full}))
    assert (shown.error, shown.translation) == ("", before.translation)


@pytest.mark.parametrize("content", [b"", b"<!doctype html><title>Not found</title>"])
def test_names_a_file_of_another_kind(choose, content):
    assert "Cannot open other.tflite. The file is not a .tflite model." in choose(content).error


def test_names_a_foreign_model(choose):
    builder = flatbuffers.Builder()
    builder.Finish(ModelT().Pack(builder), file_identifier=b"TFL3")
    assert "not one that kseq exported" in choose(builder.Output()).error


def test_names_a_newer_format(choose, model):
    error = choose(with_metadata(model, format_version=3)).error
    assert "format version 3, and this page reads up to 2" in error


def test_names_a_file_with_zeroed_weights(choose, model):
    content = bytearray(model.read_bytes())
    middle = len(content) // 2
    content[middle : middle + 2**16] = bytes(2**16)
    assert "truncated or damaged" in choose(content).error


def test_the_error_is_in_sight_on_a_phone(page, choose):
    page("resize", 320, 480)
    shown = choose(b"")
    assert shown.errorInSight
    assert "Try again" not in shown.buttons  # the same file would fail again


@pytest.mark.parametrize("end", [12, 100_000, -100_000, -16])
def test_names_a_truncated_file_and_keeps_the_current_model(page, choose, model, end):
    page("paste", "")
    assert "truncated or damaged" in choose(model.read_bytes()[:end]).error
    assert page("paste", f"Marco compra {end} libri.").translation  # new, so not remembered
