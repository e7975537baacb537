"""What is particular to aligned files, JSON, TMX, gettext and Python lists."""

import json

import pytest

from kseq.core.errors import KseqError
from kseq.corpus import read_corpus

PAIRS = [("Ciao", "Hello"), ("Grazie", "Thanks")]


def test_aligned_files_keep_their_step(save):
    source = save("a.it", "A\rpresto\n\nBoh\nGrazie\n\n\n")
    target = save("a.en.txt", "See\u2028you\n\n\nThanks")
    corpus = read_corpus(source, target, columns="en,it", clean=False)
    assert list(corpus) == [("See you", "A presto"), ("", "Boh"), ("Thanks", "Grazie")]
    assert corpus.languages == ("en", "it")


def test_unequal_files_are_refused_with_both_counts(save):
    long, short = save("long", "a\nb\nc\n"), save("short", "a\n")
    with pytest.raises(KseqError, match=r"long has 3 lines but .*short has 1\."):
        read_corpus(long, short)
    with pytest.raises(KseqError, match=r"short has 1 lines but .*long has 3\."):
        read_corpus(short, long)


@pytest.mark.parametrize(
    "document",
    [
        PAIRS,
        {"version": 1, "data": [{"id": 7, "q": s, "a": t} for s, t in PAIRS]},
        [{"en": "Alone"}, {"it": "Ciao", "en": "Hello"}, {"en": "Thanks", "it": "Grazie"}],
        [{"it": None, "en": "Alone"}, *({"it": s, "en": t} for s, t in PAIRS)],
    ],
)
def test_json_shapes(document, save):
    assert list(read_corpus(save("a.json", json.dumps(document)))) == PAIRS


def test_tmx_drops_formatting_codes_and_reports_missing_languages(save):
    path = save(
        "a.tmx",
        """<tmx xmlns="http://www.lisa.org/tmx14"><header srclang="en"/><body>
        <tu><tuv xml:lang="de"><seg>Hallo</seg></tuv><tuv xml:lang="en"><seg>Hi</seg></tuv></tu>
        <tu><tuv lang="it-IT"><note>no</note><seg><bpt>{\\b</bpt>Ciao<ept>}</ept> Tom</seg></tuv>
            <tuv lang="en"><seg>Hi <hi>Tom</hi></seg></tuv></tu></body></tmx>""",
    )
    corpus = read_corpus(path, columns="it,en")
    assert (list(corpus), corpus.languages) == ([("Ciao Tom", "Hi Tom")], ("it", "en"))
    assert "missing side: 1 (unit 1)" in corpus.summary()


def test_po_keeps_only_finished_translations(save):
    entries = [
        'msgid ""\nmsgstr "Language: it_IT\\n"',
        '#, fuzzy\nmsgid "Open"\nmsgstr "Aperto"',
        'msgid "Close"\nmsgstr ""',
        'msgid "A cat"\nmsgid_plural "Cats"\nmsgstr[0] "Un gatto"\nmsgstr[1] "Gatti"',
        '#~ msgid "Old"\n#~ msgstr "Vecchio"',
    ]
    corpus = read_corpus(save("a.po", "\n\n".join(entries)), columns="it,en")
    assert list(corpus) == [("Un gatto", "A cat"), ("Gatti", "Cats")]
    for reason in ("fuzzy: 1", "untranslated: 1", "obsolete: 1"):
        assert reason in corpus.summary()


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.jsonl", '["a", "b"]\n\n["a" "b"]', "line 3, column 6: not valid JSON"),
        ("a.json", '[\n["a", "b"],\n]', "line [23], column .*not valid JSON"),
        ("a.json", "[" * 100_000, "nested too deeply"),
        ("a.json", '["Ciao", "Hello"]', "record 1: expected a pair"),
        ("a.json", '[{"it": "Ciao", "en": ["Hi"]}]', "record 1: expected text"),
        ("a.json", '[["\\ud83d", "Hi"]]', "pair 1: half of a surrogate"),
        ("a.tmx", "<tmx>\n<body>&</body>", "not valid XML.*line 2"),
        ("a.po", 'msgid "a"\nnonsense', "not a valid gettext catalogue.*line 2"),
        ("a.xlsx", "PK", "Export it as CSV"),
        ("a.tar.gz", "", "Unpack it first"),
    ],
    ids=lambda value: value[:20],
)
def test_broken_files_are_refused(name, text, message, save):
    with pytest.raises(KseqError, match=f"{name}.*{message}"):
        read_corpus(save(name, text))


def test_python_pairs():
    assert list(read_corpus(iter([(" Ciao\0", "Hello\n"), ["Grazie", "Thanks"]]))) == PAIRS
    swapped = read_corpus(read_corpus([{"en": "Hello", "it": "Ciao"}]), columns="it,en")
    assert (list(swapped), swapped.languages) == (PAIRS[:1], ("it", "en"))
    with pytest.raises(KseqError, match=r"pass zip\(sources, targets\)"):
        read_corpus(["Ciao"], ["Hello"])
