"""What paired tags cost an Italian-English model, and where they land: markup.py MODEL PAIRS

spans.tsv holds model-written sentences with one span each, and the span's model-labelled
translations. A span counts as placed if the tags hold exactly one of those, articles aside.
"""

import random
import sys
from pathlib import Path

import regex
from sacrebleu import corpus_bleu

import kseq

WRAPPERS = ("<b>{}</b>", "<b><i>{}</i></b>", "**{}**", "[{}](https://example.org/a)")
MARKUP = regex.compile(r"</?[bi]>|\*\*|\[|\]\(https://example.org/a\)")


def with_one_word_in(wrapper: str, text: str, rng: random.Random) -> str:
    word = rng.choice(list(regex.finditer(r"\p{L}+", text)))
    return text[: word.start()] + wrapper.format(word[0]) + text[word.end() :]


def bleu(sources: list[str]) -> float:
    return corpus_bleu([MARKUP.sub("", text) for text in model.translate(sources)], [targets]).score


def words(text: str) -> str:
    kept = [
        word for word in regex.findall(r"[\w']+", text.lower()) if word not in ("a", "an", "the")
    ]
    return f" {' '.join(kept)} "


model = kseq.load(sys.argv[1])
sources, targets = zip(*kseq.read_corpus(sys.argv[2], clean=False), strict=True)
plain = bleu(list(sources))
for wrapper in WRAPPERS:
    rng = random.Random(0)
    wrapped = bleu([with_one_word_in(wrapper, source, rng) for source in sources])
    print(f"{wrapper.format('word')}: {wrapped / plain:.1%} of BLEU {plain:.1f}")

spans = kseq.read_corpus(Path(__file__).with_name("spans.tsv"), columns="1,2", clean=False)
placed = present = 0
for source, labels in spans:
    text, right = model.translate(source), [*map(words, labels.split("|"))]
    present += any(each in words(MARKUP.sub("", text)) for each in right)
    if words(regex.search("<b>(.*)</b>", text)[1]) in right:
        placed += 1
    else:
        print(f"  {source} -> {text}", file=sys.stderr)
print(f"{placed} of {len(spans)} spans are placed; {present} translations hold the right words")
