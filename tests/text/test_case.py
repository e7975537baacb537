import pytest

import kseq
from kseq.text.layer import translate_texts
from kseq.text.profile import Profile
from kseq.text.tokenizer import is_mostly_lower_case

KNOWN = {
    "Lo sapevi?": "Did you know?",
    "È l'ora di partire": "It's time to leave",
    "Ciao": "Hello",
    "Apri \ue000 alle 9.": "Open \ue000 at 9.",
    "Lavoro alla NASA": "I work at NASA",
}


def translate(text, recase=True):
    def model(sentences):
        return [kseq.Translation(KNOWN.get(each, f"[{each}]"), 0.0, True) for each in sentences]

    return translate_texts([text], model, profile=Profile(recase=recase))[0].text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("LO SAPEVI?", "DID YOU KNOW?"),
        ("CIAO", "HELLO"),
        ("È L'ORA DI PARTIRE", "IT'S TIME TO LEAVE"),
        ("È L'Ora Di Partire", "It's Time To Leave"),
        ("È L'ora Di Partire", "It's Time To Leave"),
        ("Lavoro Alla NASA", "I Work At NASA"),
        ("APRI https://example.org/Ab ALLE 9.", "OPEN https://example.org/Ab AT 9."),
        ("Lo sapevi? LO SAPEVI?", "Did you know? DID YOU KNOW?"),
        ("USA", "[USA]"),
        ("Mario Rossi", "[Mario Rossi]"),
        ("안녕하세요", "[안녕하세요]"),
    ],
)
def test_case_is_set_aside_and_comes_back(text, expected):
    assert translate(text) == expected


def test_a_model_of_text_in_capitals_is_given_capitals(pairs, tokenizer):
    assert translate("LO SAPEVI?", recase=False) == "[LO SAPEVI?]"
    assert is_mostly_lower_case(tokenizer)
    assert not is_mostly_lower_case(kseq.Tokenizer.train([(a.upper(), b) for a, b in pairs]))
