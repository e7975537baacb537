import subprocess
import sys

import pytest

from kseq.corpus import read_corpus
from kseq.corpus.languages import language_code

CREDIT = "CC-BY 2.0 (France) Attribution: tatoeba.org #1"
# Models record these codes, so a new release of Babel must not change them.
SPELLINGS = """
    af afr afrikaans, ar ara arabic, bn ben bengali, ca cat català, cs ces čeština, da dan dansk,
    de deu ger german deutsch tedesco allemand alemán, el ell greek, eo epo esperanto,
    en eng english inglese anglais englisch inglés EN-gb, es spa español spagnolo espagnol spanisch,
    fa fas pes persian, fi fin suomi, fr fra fre français francese französisch francés, he heb,
    hu hun magyar, id ind indonesian, is isl ice_IS icelandic islandese, ja jpn 日本語,
    it ita italiano italien italienisch ita_Latn, ko kor 한국어, lv lav lvs, mr mar, nb nob,
    nl nld dut nederlands, no nor norwegian norsk, pa pan_Guru punjabi, pl pol polski,
    pt por português, ro ron, ru rus русский, sv swe svenska, sw swa swh, tl tgl tagalog,
    tr tur türkçe, yo yor yoruba, yue cantonese, zh zho cmn chinese 中文
"""


@pytest.mark.parametrize("spellings", SPELLINGS.split(","), ids=lambda text: text.split()[0])
def test_codes_and_names(spellings):
    names = spellings.split()
    assert {name: language_code(name) for name in names} == dict.fromkeys(names, names[0])


@pytest.mark.parametrize("word", ["src", "bak", "per", "lui", "run_name", "rete", "", "Go on."])
def test_ordinary_words_are_not_languages(word):
    assert language_code(word) is None


@pytest.mark.parametrize(
    ("header", "columns", "languages"),
    [
        ("English,Afrikaans", "afr,eng", ("af", "en")),
        ("eng,afr", "af,en", ("af", "en")),
        ("en,Punjabi", "pan,eng", ("pa", "en")),
        ("English (United States),Scottish Gaelic", "gla,en", ("gd", "en")),
    ],
)
def test_columns_are_chosen_by_any_spelling(header, columns, languages, save):
    corpus = read_corpus(save("a.csv", f"{header}\nThanks,Dankie\n"), columns=columns)
    assert (list(corpus), corpus.languages) == ([("Dankie", "Thanks")], languages)


def test_aligned_files_with_three_letter_codes(save, tmp_path):
    save("a.afr", "Dankie\n"), save("a.eng", "Thanks\n"), save("a.bak", "Old\n")
    corpus = read_corpus(tmp_path, columns="afr,eng")
    assert (list(corpus), corpus.languages) == ([("Dankie", "Thanks")], ("af", "en"))


@pytest.mark.parametrize(("stem", "code"), [("isl", "is"), ("lat", "la"), ("tlh", "tlh")])
def test_tatoeba_files_name_their_language(stem, code, save):
    assert read_corpus(save(f"{stem}.txt", f"Hi\tHæ\t{CREDIT}\n")).languages == ("en", code)


def test_sentences_are_read_without_loading_babel(save):
    path = save("a.tsv", "Vieni qui.\tCome here.\n")
    script = "import sys, kseq; kseq.read_corpus(sys.argv[1]); print('babel' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script, path], text=True) == "False\n"
