import gzip
import io
import zipfile

import pytest

from kseq.core.errors import KseqError
from kseq.corpus import read_corpus, streams

ROWS = b"Ciao\tHello\n" * 100


def zipped(members):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return out.getvalue()


def test_a_zip_of_aligned_files(save):
    members = {"Books.en-it.en": "Hello", "Books.en-it.it": "Ciao", "Books.en-it.xml": "<x/>"}
    assert list(read_corpus(save("a.zip", zipped(members)), columns="it,en")) == [("Ciao", "Hello")]


def test_a_zip_member_named_from_the_current_folder(save):
    assert list(read_corpus(save("a.zip", zipped({"./a.tsv": ROWS})))) == [("Ciao", "Hello")]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.zip", zipped({"train.tsv": ROWS, "test.tsv": ROWS}), "holds 'train.tsv', 'test.tsv'"),
        ("a.zip", zipped({"a.tsv": ROWS})[:-30], "cannot be unpacked"),
        ("a.tsv.gz", gzip.compress(ROWS)[:-10], "cannot be unpacked"),
        ("a.tsv.gz", ROWS, "cannot be unpacked"),
        ("a.tsv", ROWS.replace(b"\n", b"\r"), "CR alone"),
        ("a.tsv", ROWS + b"Perch\xe9\tWhy", r"line 101: not UTF-8 text \(byte 0xE9\)"),
        ("a.json", b'[\n["Perch\xe9", "Why"]]', "line 2: not UTF-8"),
        ("a.tsv", ROWS + b"a" * 2**21, "line 101: longer than the limit of 1,048,576 bytes"),
        ("a.tsv", b"", "Found no pairs"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_unreadable_files_are_refused(name, content, message, save):
    with pytest.raises(KseqError, match=message):
        read_corpus(save(name, content))


@pytest.mark.parametrize(
    ("name", "pack"),
    [("a.tsv", bytes), ("a.tsv.gz", gzip.compress), ("a.zip", lambda rows: zipped({"a": rows}))],
)
def test_unpacked_size_is_checked_before_parsing(name, pack, save, monkeypatch):
    monkeypatch.setattr(streams, "MAX_UNPACKED_BYTES", len(ROWS))
    assert len(read_corpus(save(name, pack(ROWS)), clean=False)) == 100
    with pytest.raises(KseqError, match="MiB unpacked, the limit"):
        read_corpus(save(name, pack(b"\xff" + ROWS)))


def test_missing_files_and_folders(tmp_path):
    with pytest.raises(KseqError, match=r"a\.tsv does not exist"):
        read_corpus(tmp_path / "a.tsv")
    with pytest.raises(KseqError, match="Found no corpus file"):
        read_corpus(tmp_path)
