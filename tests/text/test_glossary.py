import pytest

from kseq.core.errors import KseqError
from kseq.text.glossary import Glossary


def applied(source, text):
    for start, end, translation in reversed(list(Glossary.of(source).find(text))):
        text = f"{text[:start]}[{translation}]{text[end:]}"
    return text


@pytest.mark.parametrize(
    ("entries", "text", "expected"),
    [
        ({"rete": "net"}, "la rete, il prete, le retee", "la [net], il prete, le retee"),
        ({"rete": "net", "rete fissa": "landline"}, "rete  fissa, rete f", "[landline], [net] f"),
        ({"rete": "net"}, "Rete RETE", "[Net] [NET]"),
        ({"telefono": "iPhone"}, "Telefono", "[iPhone]"),
        ({"Rosa": "Rosa"}, "rosa Rosa", "rosa [Rosa]"),
        ({"Rosa": "Rosie", "rosa": "pink"}, "rosa Rosa", "[pink] [Rosie]"),
        ({"caffè": "espresso"}, "un caffe\u0300, un caffe", "un [espresso], un caffe"),
        ({"d'oro": "golden", "ape": "bee"}, "l'ape d’oro", "l'[bee] [golden]"),
        ({"C++": "C++"}, "C e C++.", "C e [C++]."),
        ({"東京": "Tokyo", "API": "API"}, "私は東京のAPIです", "私は[Tokyo]の[API]です"),
    ],
)
def test_terms_match_as_whole_words(entries, text, expected):
    assert applied(entries, text) == expected


def test_a_file_is_read_without_its_header(tmp_path):
    path = tmp_path / "terms.csv"
    path.write_text("source,target\nrete,net\nrete,net\nsource,origin\n", encoding="utf-8")
    assert applied(path, "rete source") == applied(str(path), "rete source") == "[net] [origin]"


@pytest.mark.parametrize(
    "header",
    [
        "Termine,Traduzione",
        "TERM,TRANSLATION",
        "Parola,Significato",
        "Italiano,Traduzione",
        "Termine,Inglese",
        "Termine italiano,Termine inglese",
        "Source term,Target term",
        "Begriff,Übersetzung",
        "Termine,Traduzione,Note",
    ],
)
def test_a_header_is_not_a_term(tmp_path, header):
    path = tmp_path / "terms.csv"
    path.write_text(f"{header}\nrete,net{',informatica' * (header.count(',') - 1)}\n", "utf-8")
    assert applied(path, f"{header} rete") == f"{header} [net]"


@pytest.mark.parametrize(
    "row", ["termine,term", "termine,deadline", "traduzione,translation", "lui,he", "per,to"]
)
def test_a_first_term_may_resemble_a_header(tmp_path, row):
    path = tmp_path / "terms.csv"
    path.write_text(f"{row}\nrete,net\n", encoding="utf-8")
    term, translation = row.split(",")
    assert applied(path, term) == f"[{translation}]"


def test_a_json_object_is_a_glossary(tmp_path):
    path = tmp_path / "terms.json"
    path.write_text('{"rete": "net", "schede": "tabs"}', encoding="utf-8")
    assert applied(path, "rete schede net") == "[net] [tabs] net"
    path.write_text('{"rete": "net", "rete": "web"}', encoding="utf-8")
    with pytest.raises(KseqError, match="as both 'net' and 'web'"):
        Glossary.of(path)


def test_a_glossary_is_passed_through():
    glossary = Glossary.of({"rete": "net"})
    assert Glossary.of(glossary) is glossary


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("rete\tnet\nrete\tweb\n", r"terms\.tsv translates 'rete' as both 'net' and 'web'"),
        ("rete\tnet\nape\t\n", r"terms\.tsv has the entry 'ape': '', with an empty side"),
        ("rete\tnet\tnome\n", r"terms\.tsv has 3 columns.* the target\. In a glossary, keep only"),
    ],
)
def test_a_bad_file_is_refused_by_name(tmp_path, rows, message):
    path = tmp_path / "terms.tsv"
    path.write_text(rows, encoding="utf-8")
    with pytest.raises(KseqError, match=message):
        Glossary.of(path)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ({" ": "net"}, "empty side"),
        ({"rete": None}, "as strings"),
        ({"rete": "\ud800"}, "not valid Unicode"),
        ({"a" * 201: "b"}, "at most 200 characters"),
        (["rete", "net"], "a dict or the path of a file, not list"),
    ],
)
def test_bad_entries_are_refused(source, message):
    with pytest.raises(KseqError, match=message):
        Glossary.of(source)
