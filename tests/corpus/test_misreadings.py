"""Files that have a plausible wrong reading: each gives the right one, a warning or a refusal."""

import json

import pytest

from kseq.core.errors import KseqError
from kseq.corpus import read_corpus

PAIRS = [("Thank you", "Grazie"), ("Good morning", "Buongiorno"), ("See you", "A presto")]


def table(header, row, pairs=PAIRS):
    rows = (row.format(*pair, n=number) for number, pair in enumerate(pairs, 1))
    return "\n".join([header, *rows]) + "\n"


@pytest.mark.parametrize(
    ("header", "row", "languages"),
    [
        ("No,English,Yoruba", "{n},{},{}", ("en", "yo")),
        ("No,English,Dialetto", "{n},{},{}", None),
        ("Nr,English,Dialetto", "{n}.,{},{}", None),
        ("N°,Domanda,Risposta", "{n},{},{}", None),
        ("Domanda,Risposta,Voto", "{},{},0.{n}", None),
        ("English,Italian,No", "{},{},{n}", ("en", "it")),
        ("en,id", "{},{}", ("en", "id")),
        ("source,en,translation", "web,{},{}", None),
        ("source,text,translation", "https://example.org/{n},{},{}", None),
        ("source,reference,en,it", "web,doc_{n},{},{}", ("en", "it")),
        ("source,en,it,reference", "news.txt,{},{},{n}", ("en", "it")),
        ("source,target,de", "{},{},Danke sehr {n}", None),
        ("source,target,source_term,target_term", "{},{},you {n},te {n}", None),
        ("en,it,English (notes)", "{},{},Note {n}", ("en", "it")),
        ("Traduzione,English", "{1},{0}", None),
        ("Text,Translation", "{},{}", None),
    ],
)
def test_a_guess_is_checked_against_the_cells(header, row, languages, save):
    corpus = read_corpus(save("a.csv", table(header, row)))
    assert (list(corpus), corpus.languages) == (PAIRS, languages)


def test_one_numbered_row_is_enough(save):
    corpus = read_corpus(save("a.csv", "No,English,Yoruba\n1,Good morning,E kaaro\n"))
    assert (list(corpus), corpus.languages) == ([("Good morning", "E kaaro")], ("en", "yo"))


def test_a_replaced_column_is_announced(caplog):
    records = [{"source": "web", "en": en, "translation": it} for en, it in PAIRS]
    assert list(read_corpus(records)) == PAIRS
    assert "Column 1 'source' holds labels or numbers, so column 2 'en' was read" in caplog.text


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("source,en,translation\nweb,Thank you,Grazie\n", "such as 'web'.*column 2 'en'"),
        (table("source,inglesismo,translation", "web,{},{}"), "such as 'web'.*'inglesismo'"),
        (table("cat,English,Dialetto", "food,{},{}"), "such as 'food'.*'Dialetto'"),
        (
            "source,en,translation\n"
            "Le Monde,The talks went on into the night,I colloqui sono proseguiti nella notte\n",
            "such as 'Le Monde'",
        ),
        (table("No,English", "{n},{}"), "only one side"),
    ],
)
def test_a_doubtful_guess_is_refused(text, message, save):
    with pytest.raises(KseqError, match=message):
        read_corpus(save("a.csv", text))


@pytest.mark.parametrize("row", ["web,{}", "{n},{}", "menu.item{n},{}"])
def test_labels_with_no_other_column_are_read_with_a_warning(row, save, caplog):
    path = save("a.csv", table("source,target", row))
    assert [target for _, target in read_corpus(path, columns="source,target")] == [
        source for source, _ in PAIRS
    ]
    assert "holds labels" not in caplog.text
    assert len(read_corpus(path)) == 3
    assert "Column 1 'source' was read as text, but holds labels" in caplog.text


def test_digits_may_be_a_side(save):
    corpus = read_corpus(save("a.csv", "input,output,comment\n12,twelve,even\n7,seven,odd\n"))
    assert list(corpus) == [("12", "twelve"), ("7", "seven")]


TERMS = {"rete": "net", "schede": "tabs"}


@pytest.mark.parametrize(
    "terms",
    [
        TERMS,
        {"rete": "net"},
        TERMS | {"no": "no", "tre": "3"},
        {"source": "fonte", "target": "meta"} | {f"voce {n}": f"entry {n}" for n in range(12)},
    ],
)
def test_a_json_object_maps_sources_to_targets(terms, save):
    path = save("a.json", json.dumps(terms))
    assert list(read_corpus(path)) == list(terms.items())
    assert list(read_corpus(path, columns="2,1")) == [(b, a) for a, b in terms.items()]


@pytest.mark.parametrize(
    ("record", "columns"),
    [
        ({"it": "rete", "en": "net"}, None),
        ({"id": 1, "target": "net", "source": "rete", "note": "IT"}, None),
        ({"id": 1, "q": "rete", "a": "net"}, None),
        ({"q": "rete", "a": "net"}, "q,a"),
    ],
)
def test_a_json_object_may_be_one_record(record, columns, save):
    assert list(read_corpus(save("a.json", json.dumps(record)), columns=columns)) == [
        ("rete", "net")
    ]


def test_a_json_object_that_may_be_either(save):
    with pytest.raises(KseqError, match="may name fields or be text, as 'rete'"):
        read_corpus(save("a.json", '{"source": "fonte", "target": "meta", "rete": "net"}'))
    codes = ["ar", "cs", "da", "de", "el", "en", "es", "fi", "fr", "hu", "it", "nl", "pl"]
    with pytest.raises(KseqError, match="13 columns"):
        read_corpus(save("a.json", json.dumps(dict.fromkeys(codes, "Taxi"))))
    summary = read_corpus(save("a.jsonl", json.dumps(TERMS))).summary()
    assert "'rete' and 'schede' were taken for the names of columns" in summary


@pytest.mark.parametrize(
    "rows",
    [
        'Aspetta.,"Wait.\nSì.,Yes.\nNo.,No.\nSchermo da 12,Screen of 12"\n',
        '"Aspetta.,Wait.\nSì.,Yes.\n\nSchermo da 12",Screen of 12\n',
    ],
)
@pytest.mark.parametrize("delimiter", ",;")
def test_rows_swallowed_by_quotation_marks_are_pointed_out(rows, delimiter, save, caplog):
    read_corpus(save("a.csv", f"Ciao,Hello\n{rows}".replace(",", delimiter)))
    assert "Check lines 2 to 5: a quoted cell runs over lines that look like rows" in caplog.text


def test_a_cell_of_several_lines_is_no_cause_for_warning(save, caplog):
    corpus = read_corpus(save("a.csv", '"Caro Tom,\ngrazie.\nAnna","Dear Tom,\nthanks.\nAnna"\n'))
    assert list(corpus) == [("Caro Tom, grazie. Anna", "Dear Tom, thanks. Anna")]
    assert not caplog.text


def test_a_folder_passes_on_its_files_warnings(save, tmp_path):
    for name in ("a.csv", "b.csv"):
        save(name, 'Ciao,Hello\nAspetta.,"Wait.\nDa 12,Of 12"\n')
    assert "Check a.csv, lines 2 to 3 and 1 more: a quoted" in read_corpus(tmp_path).summary()


@pytest.mark.parametrize(
    "row",
    [
        "Vieni\tqui.\tCome here.",
        "Vieni qui.\tCome\there.",
        "vieni\tqui\tcome here",
        "Sì.\tVieni.\tYes. Come.",
        "\tVieni qui.\tCome here.",
    ],
)
@pytest.mark.parametrize("end", ["", "\tCC-BY 2.0 (France)"])
@pytest.mark.parametrize("columns", [None, "1,2"])
def test_a_row_cut_by_a_stray_tab_is_left_out(row, end, columns, save):
    rows = ["Ciao\tHello", row, "Grazie\tThanks"]
    corpus = read_corpus(save("a.tsv", "".join(f"{r}{end}\n" for r in rows)), columns=columns)
    assert list(corpus) == [("Ciao", "Hello"), ("Grazie", "Thanks")]
    assert "too many columns: 1 (line 2)" in corpus.summary()


def test_a_stray_tab_among_wider_rows(save):
    text = "1\tCiao\tHello\n2\tVieni\tqui.\tCome here.\n3\tGrazie\tThanks\n"
    corpus = read_corpus(save("a.tsv", text), columns="2,3")
    assert list(corpus) == [("Ciao", "Hello"), ("Grazie", "Thanks")]


@pytest.mark.parametrize(
    ("noted", "place"),
    [
        ([("Vieni.", "Come.")], "line 6:"),
        ([("ape", "bee"), ("rete", "net"), ("oro", "gold")], "line 6 and 2 more:"),
    ],
)
def test_notes_on_some_rows_are_ignored_with_a_warning(noted, place, save):
    text = "Ciao\tHello\n" * 5 + "".join(f"{it}\t{en}\tchecked\n" for it, en in noted)
    corpus = read_corpus(save("a.tsv", text), columns="1,2", clean=False)
    assert list(corpus[5:]) == noted
    assert f"Check {place} the row has more cells than most" in corpus.summary()


ARABIC = "n==0 ? 0 : n==1 ? 1 : n==2 ? 2 : n%100>=3 && n%100<=10 ? 3 : n%100>=11 ? 4 : 5"
ARABIC_FORMS = ["لا ملفات", "ملف واحد", "ملفان", "%d ملفات", "%d ملفًا", "%d ملف"]
RUSSIAN = "n%10==1 && n%100!=11 ? 0 : n%10>=2 && n%10<=4 && (n%100<10 || n%100>=20) ? 1 : 2"
RUSSIAN_FORMS = ["%d файл", "%d файла", "%d файлов"]


@pytest.mark.parametrize(
    ("rule", "singular", "forms", "expected"),
    [
        ("0", "One file", ["%d 個のファイル"], [("%d files", "%d 個のファイル")]),
        ("0", "%d file", ["%d 個のファイル"], [("%d file", "%d 個のファイル")]),
        (ARABIC, "One file", ARABIC_FORMS, [("One file", "ملف واحد")]),
        ("EXPRESSION", "One file", ARABIC_FORMS, [("One file", "ملف واحد")]),
        (RUSSIAN, "%d file", RUSSIAN_FORMS, [("%d file", "%d файл")]),
        (RUSSIAN, "One file", RUSSIAN_FORMS, []),
        ("n>1", "One file", ["%d fichier", "%d fichiers"], [("%d files", "%d fichiers")]),
        (
            "n==1",
            "One file",
            ["%d file", "Un file"],
            [("One file", "Un file"), ("%d files", "%d file")],
        ),
        (
            "n/0",
            "One file",
            ["Un file", "%d file"],
            [("One file", "Un file"), ("%d files", "%d file")],
        ),
    ],
)
def test_plural_forms_follow_the_catalogues_rule(rule, singular, forms, expected, save):
    text = f'msgid ""\nmsgstr "Plural-Forms: nplurals={len(forms)}; plural={rule};\\n"\n\n'
    text += f'msgid "OK"\nmsgstr "Ok"\n\nmsgid "{singular}"\nmsgid_plural "%d files"\n'
    text += "".join(f'msgstr[{index}] "{form}"\n' for index, form in enumerate(forms))
    corpus = read_corpus(save("a.po", text))
    assert list(corpus[1:]) == expected
    lost = singular == "One file" and "%d" in forms[0] and rule in (RUSSIAN, "n>1")
    assert ("singular without a form of its own: 1" in corpus.summary()) == lost


def memory(header, *units, italian="Ciao"):
    variants = (
        f'<tuv xml:lang="en"><seg>Hello</seg></tuv><tuv xml:lang="it"><seg>{italian}</seg></tuv>'
    )
    body = "".join(f"<tu {unit}>{variants}</tu>" for unit in units)
    return f'<tmx><header srclang="{header}"/><body>{body}</body></tmx>'


@pytest.mark.parametrize(
    ("segment", "text"),
    [
        ('a<ph type="lb"/>presto', "a presto"),
        ('a<ph type="x-tab">{1}</ph>presto', "a presto"),
        ("a<ph>&lt;BR/&gt;</ph>presto", "a presto"),
        ("a<ut>\\line</ut>presto", "a presto"),
        ("a<ept>&lt;/li&gt;</ept><bpt>&lt;li&gt;</bpt>presto", "a presto"),
        ('Ciao.<ph x="1"/>A presto', "Ciao. A presto"),
        ('pre<ph type="index">{x}</ph>sto', "presto"),
        ("<bpt>&lt;b&gt;</bpt>P<ept>&lt;/b&gt;</ept>resto", "Presto"),
    ],
)
def test_tmx_breaks_part_words_and_other_codes_do_not(segment, text, save):
    assert list(read_corpus(save("a.tmx", memory("en", "", italian=segment)))) == [("Hello", text)]


@pytest.mark.parametrize(
    ("header", "unit"),
    [("en", 'srclang="it"'), ("*all*", 'srclang="IT-it"'), ("it", 'srclang="*all*"')],
)
def test_a_tmx_unit_overrides_the_headers_source(header, unit, save, caplog):
    corpus = read_corpus(save("a.tmx", memory(header, unit)))
    assert (list(corpus), corpus.languages) == ([("Ciao", "Hello")], ("it", "en"))
    assert not caplog.text


def test_tmx_units_in_both_directions_are_read_in_one(save):
    path = save("a.tmx", memory("en", "", 'srclang="it"', 'srclang="it"'))
    corpus = read_corpus(path, clean=False)
    assert list(corpus) == [("Ciao", "Hello")] * 3
    assert "different source languages (en, it)" in corpus.summary()
    assert "different" not in read_corpus(path, columns="en,it").summary()
