"""How much of a model's BLEU survives careless typing: robustness.py MODEL PAIRS [COLUMNS]

Each row rewrites the sources in one way. Its share is the BLEU of those that changed over the BLEU
of the same sentences when clean, with beam 4, ignoring case and punctuation. The rewrites are
written apart from the training noise, so that the two do not share a mistake.
"""

import random
import string
import sys
import unicodedata

import regex
from sacrebleu import corpus_bleu

import kseq

RNG = random.Random(0)


def no_accents(text: str) -> str:
    return regex.sub(r"\p{Mn}", "", unicodedata.normalize("NFD", text))


def apostrophes_for_accents(text: str) -> str:
    return regex.sub(r"[\u0300\u0301](?!\p{L})", "'", unicodedata.normalize("NFD", text))


def one_typo(text: str) -> str:
    words = list(regex.finditer(r"\p{Ll}{4,}", text))
    if not words:
        return text
    word = RNG.choice(words)
    at = RNG.randrange(word.start() + 1, word.end() - 1)
    first, second = text[at : at + 2]
    wrong = (second + first, second, first * 2 + second, RNG.choice(word[0]) + second)
    return text[:at] + RNG.choice(wrong) + text[at + 2 :]


REWRITES = {
    "lower case": str.lower,
    "capitals": str.upper,
    "title case": string.capwords,
    "no final stop": lambda text: text.removesuffix("."),
    "no accents": no_accents,
    "`e'` for `è`": apostrophes_for_accents,
    "curly apostrophes": lambda text: text.replace("'", "’"),
    "in guillemets": lambda text: f"«{text}»",
    "chat": lambda text: regex.sub(r"[^\w\s']", "", no_accents(text.lower())),
    "one typo": one_typo,
}


def bleu(translations: list[str], references: list[str]) -> float:
    ours, theirs = (
        [regex.sub(r"\p{P}", " ", text.lower()) for text in side]
        for side in (translations, references)
    )
    return corpus_bleu(ours, [theirs], force=True).score


model = kseq.load(sys.argv[1])
pairs = kseq.read_corpus(sys.argv[2], columns=(sys.argv[3:] or [None])[0], clean=False)
clean = model.translate([source for source, _ in pairs], beam=4)
print("| source | sentences changed | BLEU, clean | BLEU | share |\n|---|---|---|---|---|")
for name, rewrite in REWRITES.items():
    sources = [unicodedata.normalize("NFC", rewrite(source)) for source, _ in pairs]
    rows = [row for row, source in enumerate(sources) if source != pairs[row][0]]
    if len(rows) >= 20:
        references = [pairs[row][1] for row in rows]
        before = bleu([clean[row] for row in rows], references)
        after = bleu(model.translate([sources[row] for row in rows], beam=4), references)
        share = f"{after / before:.0%}" if before else ""
        print(f"| {name} | {len(rows):,} | {before:.1f} | {after:.1f} | {share} |", flush=True)
