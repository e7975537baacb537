"""However a file is damaged, reading it ends in pairs or in a KseqError."""

import gzip
import io
import os
import random
import zipfile

import pytest

from kseq.core.errors import KseqError
from kseq.corpus import read_corpus
from kseq.text.normalize import normalize

ROUNDS = int(os.environ.get("KSEQ_FUZZ_ROUNDS", "150"))
TSV = 'Perché?\tWhy?\tCC-BY 2.0\n"Di\' ""sì"""\tSay yes\nCiao\tHello\n'.encode()


def zipped(method, **members):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        for suffix, content in members.items():
            archive.writestr(zipfile.ZipInfo(f"é.{suffix}"), content, method)
    return out.getvalue()


SEEDS = {
    "ita.txt": TSV,
    "a.csv": b'No,sourceLang,source,en,translation\n1,it,web,"Hi,\nTom",Ciao\n2,it,web,Bye,Addio\n',
    "list.json": b'{"data": [{"id": 1, "it": "Ciao", "en": "Hi"}, {"it": null, "en": "\\u00e9"}]}',
    "terms.json": b'{"rete": "net", "tre": 3, "schede": "tabs"}',
    "a.jsonl": b'["Ciao", "Hi"]\n{"translation": {"it": "Addio", "en": "Bye"}}\n["a", "b"]\n',
    "a.tmx": b'<?xml version="1.0" encoding="UTF-8"?><tmx><header srclang="en"/><body>'
    b'<tu srclang="it"><tuv xml:lang="en"><seg>Hi<ph type="lb"/>Tom</seg></tuv>'
    b'<tuv xml:lang="it"><seg>Ciao<ph/>Tom</seg></tuv></tu></body></tmx>',
    "a.po": b'msgid ""\nmsgstr "Language: it\\nPlural-Forms: nplurals=2; plural=(n != 1);\\n"\n\n'
    b'#: a.c:1\n#, c-format\n#| msgid "Cat"\nmsgctxt "pet"\nmsgid "A cat"\nmsgid_plural "%d cats"\n'
    b'msgstr[0] "Un gatto"\nmsgstr[1] "%d gatti"\n\n#~ msgid "Old"\n#~ msgstr "Vecchio"\n',
    "a.tsv.gz": gzip.compress(TSV, mtime=0),
    "aligned.zip": zipped(zipfile.ZIP_DEFLATED, it="Ciao\nAddio\n", en="Hi\nBye\n"),
    "bzip2.zip": zipped(zipfile.ZIP_BZIP2, tsv=TSV),
    "lzma.zip": zipped(zipfile.ZIP_LZMA, tsv=TSV),
}
PIECES = [
    *"\t\n\r\0 \"',;[]{}<>\\#|09²é\ufeff",
    "",
    "true",
    "NaN",
    "\\ud800",
    "msgstr[",
    "#~",
    "id",
]


def damaged(content, rng):
    data = bytearray(content)
    for _ in range(rng.randint(1, 3)):
        start = rng.randrange(len(data) + 1)
        match rng.randrange(4):
            case 0:
                data[start : start + 1] = rng.randbytes(1)
            case 1:
                data[start : start + rng.randrange(3)] = rng.choice(PIECES).encode()
            case 2:
                del data[start : start + rng.randrange(40)]
            case 3:
                data[start:start] = content[rng.randrange(len(content)) :][:20]
    return bytes(data)


@pytest.mark.parametrize("name", SEEDS)
def test_a_damaged_file_gives_pairs_or_a_kseq_error(name, save):
    assert read_corpus(save(name, SEEDS[name]))
    rng, refused = random.Random(name), 0
    for _ in range(ROUNDS):
        content = damaged(SEEDS[name], rng)
        try:
            corpus = read_corpus(
                save(name, content), columns=rng.choice([None, None, "2,1", "it,en"])
            )
        except KseqError as error:
            assert name in str(error), content
            refused += 1
        else:
            assert all(side and side == normalize(side) for pair in corpus for side in pair), (
                content
            )
    assert refused
