import pytest

from kseq.core.errors import KseqError
from kseq.corpus import read_corpus

PAIRS = [("Ciao", "Hello"), ("Grazie", "Thanks")]
ROWS = "Ciao\tHello\nGrazie\tThanks\n"
CREDIT = "CC-BY 2.0 (France) Attribution: tatoeba.org #1"


@pytest.mark.parametrize(
    ("top", "languages"),
    [
        ("it\ten\n", ("it", "en")),
        ("Italiano\tInglese\n", ("it", "en")),
        ("Source (it)\tTarget (English)\n", ("it", "en")),
        ("text_it\ttext_en\n", ("it", "en")),
        ("My phrases\t\n\t\nItalian\tEnglish\n", ("it", "en")),
        ("My phrases\n", None),
        ("0\t1\n", None),
    ],
)
def test_headers_and_titles_are_not_pairs(top, languages, save):
    corpus = read_corpus(save("a.tsv", top + ROWS))
    assert list(corpus) == PAIRS
    assert "header or title" in corpus.summary()
    assert corpus.languages == languages


@pytest.mark.parametrize(
    "rows",
    [
        [("Italiano", "Italian"), *PAIRS],
        [("no", "no"), *PAIRS],
        [*PAIRS, ("es", "it")],
        [('"Ciao', "Hello"), ("Grazie", "Thanks"), ('Addio"', "Bye")],
        [("Ciao", '"Hello'), ("Grazie", 'Thanks"')],
        [('"Ciao"', '"Hello"'), ('"Sì", disse.', '"Yes," he said.')],
        [("12", "twelve"), ("3", "three")],
    ],
)
def test_text_that_looks_like_syntax_stays_text(rows, save):
    assert list(read_corpus(save("a.tsv", "".join(f"{s}\t{t}\n" for s, t in rows)))) == rows


@pytest.mark.parametrize("inside", ["\r", "\u2028", "\x85", "\x0c"])
@pytest.mark.parametrize(("name", "delimiter"), [("a.tsv", "\t"), ("a.csv", ",")])
def test_stray_breaks_shift_nothing(name, delimiter, inside, save):
    path = save(name, f"A{inside}presto{delimiter}Bye\n" + ROWS.replace("\t", delimiter))
    assert list(read_corpus(path)) == [("A presto", "Bye"), *PAIRS]


@pytest.mark.parametrize("inside", ["\n", "\t"])
def test_spreadsheet_cells_may_hold_breaks(inside, save):
    path = save("a.tsv", f'{ROWS}"A{inside}presto"\tBye\n')
    assert list(read_corpus(path)) == [*PAIRS, ("A presto", "Bye")]


@pytest.mark.parametrize(
    ("name", "text", "columns"),
    [
        ("a.tsv", f"Ciao\tHello\t{CREDIT}\nGrazie\tThanks\n", None),
        ("a.tsv", "1\tCiao\t7\tHello\n2\tGrazie\t8\tThanks\n", None),
        ("a.tsv", "Hello\tCiao\tinformal\nThanks\tGrazie\n", (2, 1)),
        ("ita.txt", f"Hello\tCiao\t{CREDIT}\nThanks\tGrazie\t{CREDIT}\n", "it,en"),
        ("a.csv", ",domanda,risposta\n0,Ciao,Hello\n1,Grazie,Thanks\n", None),
        ("a.csv", "b,a\nHello,Ciao\nThanks,Grazie\n", "A, B"),
        ("a.csv", "sep=;\nen;de;it\nHello;Hallo;Ciao\nThanks;Danke;Grazie\n", ("ita", "English")),
        ("a.csv", "it,en\nCiao,Hello\nit,en\nGrazie,Thanks\n", None),
        (
            "a.csv",
            "sourceLang,targetLang,sourceText,targetText\nen,it,Hello,Ciao\nen,it,Thanks,Grazie\n",
            "it,en",
        ),
    ],
)
def test_choosing_columns(name, text, columns, save):
    assert list(read_corpus(save(name, text), columns=columns)) == PAIRS


def test_ragged_rows_are_reported(save):
    corpus = read_corpus(save("a.csv", "it,en\nCiao,Hello\nSì, grazie,Yes\nBoh\nGrazie,Thanks,,\n"))
    assert list(corpus) == PAIRS
    assert "too many columns: 1 (line 3); too few columns: 1 (line 4)" in corpus.summary()


@pytest.mark.parametrize(
    ("name", "text", "columns", "message"),
    [
        ("a.tsv", "uno\tone\teins\n", None, "3 columns.*columns= two of these: 1, 2, 3"),
        ("a.tsv", ROWS, "it,en", "no column 'it'"),
        ("a.tsv", ROWS, "0,1", "no column '0'"),
        ("a.tsv", ROWS, "1,1", "twice"),
        ("a.tsv", ROWS, "it", "takes two names"),
        ("a.tsv", "it\ten-US\ten-GB\n", "it,en", "more than one column 'en'.*2 'en-US'"),
        ("a.tsv", "Ciao,Hello\n", None, r"only one column.*\.csv"),
        ("a.txt", "Uno\nDue\nTre\nQuattro\nE\tcinque\n", None, "only one column.*aligned"),
        ("a.csv", "id,target\n1,Hello\n", None, "only one side"),
        ("a.csv", 'it,en\n"Ciao,Hello\nSì,Yes\n', None, "line 2: a quotation mark is unbalanced"),
        ("a.csv", "it,en\n", None, "no pairs.*header or title"),
    ],
)
def test_unclear_tables_are_refused(name, text, columns, message, save):
    with pytest.raises(KseqError, match=message):
        read_corpus(save(name, text), columns=columns)
