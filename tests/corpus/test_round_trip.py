"""Pairs written in each format read back equal, however the file was saved."""

import csv
import gzip
import io
import json
import unicodedata
import zipfile
from xml.sax.saxutils import escape

import polib
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kseq.core.errors import KseqError
from kseq.corpus import read_corpus
from kseq.text.normalize import normalize

PAIRS = [
    ("Perché no?", "Why not?"),
    ("# uno; due, tre", "# one; two, three"),
    ('Disse "sì".', 'He said "yes".'),
    ("NA", "null"),
]


def table(pairs, **dialect):
    out = io.StringIO()
    csv.writer(out, lineterminator="\n", **dialect).writerows([("it", "en"), *pairs])
    return out.getvalue()


def tsv(pairs):
    return "".join(f"{source}\t{target}\n" for source, target in pairs)


def json_list(pairs):
    return json.dumps([{"target": target, "source": source} for source, target in pairs], indent=1)


def json_lines(pairs):
    records = ({"id": 1, "translation": {"it": source, "en": target}} for source, target in pairs)
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def tmx(pairs):
    units = "".join(
        f'<tu><tuv xml:lang="en-GB"><seg>{escape(target)}</seg></tuv>\n'
        f'<tuv xml:lang="IT"><seg>{escape(source)}</seg></tuv></tu>\n'
        for source, target in pairs
    )
    return f'<tmx version="1.4"><header srclang="it"/><body>\n{units}</body></tmx>\n'


def po(pairs):
    return "".join(f'msgid "{polib.escape(s)}"\nmsgstr "{polib.escape(t)}"\n\n' for s, t in pairs)


WRITERS = {
    "plain.tsv": tsv,
    "spreadsheet.tsv": lambda pairs: table(pairs, delimiter="\t", quoting=csv.QUOTE_ALL),
    "commas.csv": table,
    "semicolons.csv": lambda pairs: table(pairs, delimiter=";"),
    "list.json": json_list,
    "lines.json": json_lines,
    "lines.jsonl": json_lines,
    "memory.tmx": tmx,
    "catalogue.po": po,
}
SAVED_AS = {
    "bom": lambda text: "\ufeff" + text,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "blank rows": lambda text: "\n" + text.replace("\n", "\n\n"),
    "no last newline": str.rstrip,
    "decomposed": lambda text: unicodedata.normalize("NFD", text),
}

characters = st.characters(exclude_categories=["Cc", "Cs", "Cn"], exclude_characters="\ufeff")
# The first letter keeps a sentence from being blank, or a header, or a quoted TSV cell.
sentences = st.text(characters | st.sampled_from("\"',;\\#<&\u2028 "), max_size=12).map("é".__add__)
corpora = st.lists(st.tuples(sentences, sentences), min_size=1, max_size=4)


def normalized(pairs):
    return [(normalize(source), normalize(target)) for source, target in pairs]


@pytest.mark.parametrize("name", WRITERS)
@settings(max_examples=25)
@given(pairs=corpora)
def test_any_pairs_read_back(name, tmp_path_factory, pairs):
    path = tmp_path_factory.getbasetemp() / name
    path.write_bytes(WRITERS[name](pairs).encode())
    assert list(read_corpus(path, clean=False)) == normalized(pairs)


@settings(max_examples=25)
@given(pairs=corpora)
def test_any_aligned_pairs_read_back(tmp_path_factory, pairs):
    paths = [tmp_path_factory.getbasetemp() / name for name in ("any.it", "any.en")]
    for path, lines in zip(paths, zip(*pairs, strict=True), strict=True):
        path.write_bytes("\n".join(lines).encode())
    assert list(read_corpus(*paths, clean=False)) == normalized(pairs)


@pytest.mark.parametrize("name", WRITERS)
def test_ways_of_saving_change_nothing(name, save):
    for way, change in SAVED_AS.items():
        assert list(read_corpus(save(name.upper(), change(WRITERS[name](PAIRS))))) == PAIRS, way


@pytest.mark.parametrize("name", WRITERS)
def test_gzip_and_zip(name, save, tmp_path):
    text = WRITERS[name](PAIRS)
    assert list(read_corpus(save(f"{name}.GZ", gzip.compress(text.encode())))) == PAIRS
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("README.md", "About")
        archive.writestr(f"__MACOSX/data/._{name}", "junk")
        archive.writestr(f"data/{name}", text)
    assert list(read_corpus(tmp_path / "a.zip")) == PAIRS


@pytest.mark.parametrize("name", ["plain.tsv", "commas.csv", "lines.json", "catalogue.po"])
@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le"])
def test_other_encodings_are_refused(name, encoding, save):
    with pytest.raises(KseqError, match=rf"{name}, line \d: not UTF-8.*Save it as UTF-8"):
        read_corpus(save(name, WRITERS[name](PAIRS).encode(encoding)))
