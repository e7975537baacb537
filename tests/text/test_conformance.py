"""The cases and the rules that the Python, Java and JavaScript layers share."""

import json
import re
from pathlib import Path

import pytest

from kseq.core.results import Translation
from kseq.text.alignment import Attention
from kseq.text.glossary import Glossary
from kseq.text.layer import translate_texts
from kseq.text.profile import Profile
from kseq.text.rules import RULES, expand
from tests.text import scripted

STORED = Path(__file__).with_name("conformance.json").read_text()
CASES = json.loads(STORED)
PATTERNS = {
    **{name: "|".join(parts) for name, parts in RULES["patterns"].items()},
    **{f"span {n}": "|".join(entry["patterns"]) for n, entry in enumerate(RULES["spans"])},
    **RULES["number_words"],
}


@pytest.mark.parametrize("case", CASES, ids=lambda case: ascii(case["text"][:40]))
def test_a_case_asks_what_it_lists_and_gives_its_result(case):
    answers = {each["source"]: each["reply"] for each in case["answers"]}
    attention = {(each["source"], each["target"]): each["reply"] for each in case["attention"]}
    asked = []

    def translate(sentences):
        asked.extend(sentences)
        return [Translation(**answers[sentence]) for sentence in sentences]

    [result] = translate_texts(
        [case["text"]],
        translate,
        Glossary(case["glossary"]) if case["glossary"] else None,
        profile=Profile.of(case["metadata"]),
        attend=lambda *pair: attention[pair] and Attention(**attention[pair]),
    )
    assert asked == [each["source"] for each in case["answers"]]
    assert vars(result) == pytest.approx(case["expected"], abs=1e-9)


def test_the_stored_cases_are_those_of_their_source():
    written = list(scripted.conformance_cases())
    assert len(written) == len(CASES) >= 200
    for new, old in zip(json.loads(scripted.as_json(written)), CASES, strict=True):
        assert new == old | {"expected": pytest.approx(old["expected"], abs=1e-9)}


@pytest.mark.parametrize("name", PATTERNS)
def test_a_pattern_means_the_same_in_every_engine(name):
    source = expand(PATTERNS[name].replace("<<KNOWN>>", "".join(RULES["scripts"].values())))
    source = re.sub(
        r"\\p\{[CLMNP][ulefcs]?\}|\\[tnr\\^$.*+?()[\]{}]", "x", source.replace(r"[\s\S]", "x")
    )
    assert "\\" not in source, "an escape that one engine lacks or reads differently"
    for members in re.findall(r"\[([^\]]*)\]", source):
        assert not re.search(r"^:|\[|&&|--|[{}$]", members), "ICU or Java reads it as an operator"
    outside = re.sub(r"\[[^\]]*\]", "x", source)
    assert not re.search(r"[.$]|\(\?(?![:=!]|<[=!])|[*+?}]\+", outside)
    assert not re.search(r"\)(?:[*+]|\{[0-9]+,\})", outside), "Java recurses at each repeat"
    assert not re.search(r"[{}]", re.sub(r"\{[0-9]+(?:,[0-9]*)?\}", "", outside))
    assert not re.search(r"\(\?<[=!][^()]*(?:[*+]|,\})", outside), "a look-behind has no bound"
