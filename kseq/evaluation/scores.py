"""BLEU and chrF, as sacreBLEU computes them."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from sacrebleu.metrics import BLEU, CHRF

from kseq.core.errors import KseqError
from kseq.core.settings import refuse_unknown
from kseq.text.translator import Translator

_CHUNK = 1000
_TOKENIZERS = ("13a", "intl", "char", "zh", "none")  # the others download or need more packages


@dataclass(frozen=True)
class Scores:
    """Both run from 0 to 100. Quote a score with its signature."""

    bleu: float
    chrf: float
    bleu_signature: str
    chrf_signature: str
    sentences: int
    cut: int  # translations that a length limit cut


def evaluate(
    model: Translator, pairs: Iterable[tuple[str, str]], *, tokenize: str = "13a", **options: Any
) -> Scores:
    """Translate the sources with `options`, and score the results against the targets.

    `tokenize` is sacreBLEU's: "none" for text that is already tokenised, "zh" for Chinese.
    """
    return measure(model, pairs, tokenize, options, lambda share, note: None)


def measure(
    model: Translator,
    pairs: Iterable[tuple[str, str]],
    tokenize: str,
    options: dict[str, Any],
    on_progress: Callable[[float, str], None],
) -> Scores:
    refuse_unknown([tokenize], _TOKENIZERS, "tokenizer")
    sources, references = sides(pairs)
    results = []
    for start in range(0, len(sources), _CHUNK):
        results += model.translate_scored(sources[start : start + _CHUNK], **options)
        on_progress(len(results) / len(sources), "")
    texts = [result.text for result in results]
    bleu, chrf = BLEU(tokenize=tokenize, force=True), CHRF()
    return Scores(
        bleu=min(bleu.corpus_score(texts, [references]).score, 100.0),  # rounding can pass 100
        chrf=chrf.corpus_score(texts, [references]).score,
        bleu_signature=str(bleu.get_signature()),
        chrf_signature=str(chrf.get_signature()),
        sentences=len(texts),
        cut=sum(not result.finished for result in results),
    )


def bleu(translations: Sequence[str], references: Sequence[str]) -> float:
    return min(BLEU(force=True).corpus_score(translations, [references]).score, 100.0)


def sides(pairs: Iterable[tuple[str, str]]) -> tuple[list[str], list[str]]:
    pairs = list(pairs)
    if not pairs:
        raise KseqError("There are no pairs to score.")
    return [pair[0] for pair in pairs], [pair[1] for pair in pairs]
