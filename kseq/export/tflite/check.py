"""Running a fresh .tflite in LiteRT against the Keras model that it came from."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import tensorflow as tf

from kseq.core.errors import KseqError, option
from kseq.core.results import Translation
from kseq.decoding.batching import padded
from kseq.decoding.network_search import NetworkSearch
from kseq.decoding.space import IMPOSSIBLE
from kseq.export.common import spelled, synthetic_sentences
from kseq.export.tflite.shortlist_graph import ShortlistGraph
from kseq.export.tflite.signatures import greedy_search
from kseq.runtime.tflite import TfliteTranslator, read_results, text_buffer
from kseq.seq2seq import Seq2Seq
from kseq.text.tokenizer import Tokenizer
from kseq.text.vocabulary import END, MAX_SOURCE_BYTES, SHORT_TOKENS, START

_SENTENCES = 8


class _Tolerance(NamedTuple):
    logit_error: float  # a wrong graph gives about 1
    score_error: float  # relative, in a search
    searches: int  # how many must agree, as rounding can send one down another path
    characters: int | None  # of their texts; None for all


_TOLERANCES = {
    "none": _Tolerance(0.001, 0.002, 6, None),
    "float16": _Tolerance(0.01, 0.01, 5, 3),
    "int8": _Tolerance(0.15, 0.05, 2, 1),  # usually 0.02
    "int4": _Tolerance(0.5, 0.05, 2, 0),  # usually 0.2
}


@dataclass(frozen=True)
class TfliteReport:
    """How the file compares with the Keras model, step by step, on synthetic sentences."""

    size: int  # in bytes
    agreement: float  # the share of steps at which both rank the same token first
    logit_error: float  # the root mean square difference, over the logits' standard deviation

    def __str__(self) -> str:
        return (
            f"{self.size / 1e6:.2f} MB; agrees with Keras on {self.agreement:.0%} of next tokens, "
            f"with logits {self.logit_error:.1%} apart"
        )


def check_tflite(path: Path, model: Seq2Seq) -> TfliteReport:
    """Raise if the file does not run, or if its logits are far from Keras's."""
    sentences = [*synthetic_sentences(model.tokenizer, _SENTENCES - 1), "Però 안녕 🙂 42!"]
    ids = [model.tokenizer.encode(sentence) for sentence in sentences]
    with _as_broken_file():
        file = TfliteTranslator(path)
        steps = [_stepped_logits(file, model.tokenizer, sentence) for sentence in sentences]
    actual, expected = np.concatenate(steps), _forced_logits(model, ids)
    distance = float(np.sqrt(np.mean((actual - expected) ** 2)) / expected.std())
    tolerance = _TOLERANCES[file.metadata["quantize"]]
    if not distance <= tolerance.logit_error:
        raise KseqError(
            f"The exported file's logits are {distance:.1%} away from the Keras model's, so it was "
            f"not kept. Try {option('quantize')} with more bits: int8, float16 or none."
        )
    with _as_broken_file():
        tolerance = tolerance._replace(score_error=max(tolerance.score_error, distance))
        _check_searches(file, model, [sentence.split()[0] for sentence in sentences], tolerance)
    agreement = float(np.mean(actual.argmax(axis=1) == expected.argmax(axis=1)))
    return TfliteReport(path.stat().st_size, agreement, distance)


@contextmanager
def _as_broken_file() -> Iterator[None]:
    try:
        yield
    except (RuntimeError, ValueError) as error:
        raise KseqError(f"The exported file does not work, so it was not kept: {error}") from error


def _check_searches(
    file: TfliteTranslator, model: Seq2Seq, words: list[str], tolerance: _Tolerance
) -> None:
    """Run every signature that searches, on sources short enough for the smallest."""
    source = tf.constant(padded([[*model.tokenizer.encode(word), END] for word in words]))
    search, candidates = NetworkSearch(model.network, model.tokenizer, model.task), None
    if file.metadata["shortlist"] and model.shortlist is not None:
        candidates = ShortlistGraph(model, model.shortlist)(source)
    width = file.metadata["beam"]

    @cache
    def expected(source_tokens: int | None) -> list[list[Translation]]:
        """Each word's results: by the greedy search for that many tokens, or by beam search."""
        if source_tokens is None:
            return spelled(model, search.beam(source, width, 1.0, 0.0, width, None, candidates))
        space = search.space(source, candidates=candidates)
        return spelled(model, greedy_search(space, source_tokens))

    for name, ports in file.metadata["signatures"].items():
        if "score" not in ports["outputs"]:
            continue
        actual = _results(file, name, words)
        if not np.isfinite([result.score for results in actual for result in results]).all():
            raise RuntimeError(f"its {name} signature gives scores that are not finite")
        is_beam = "n_best" in ports["inputs"]
        wanted = expected(None if is_beam else min(ports["source_tokens"], SHORT_TOKENS))
        alike = [_alike(*both, tolerance) for both in zip(actual, wanted, strict=True)]
        if sum(alike) < tolerance.searches:
            raise RuntimeError(f"its {name} signature searches unlike Keras")


def _alike(actual: list[Translation], wanted: list[Translation], tolerance: _Tolerance) -> bool:
    """Compare one source's hypotheses: all their scores, and the best one's text."""
    found, expected = (
        sorted(max(each.score, IMPOSSIBLE) for each in side) for side in (actual, wanted)
    )
    ours, theirs = actual[0].text, wanted[0].text
    same_end = actual[0].finished == wanted[0].finished
    # A short signature's buffer may cut a text, and within a character.
    is_cut = not actual[0].finished and theirs.startswith(ours[:-1])
    same_text = is_cut or ours[: tolerance.characters] == theirs[: tolerance.characters]
    error = tolerance.score_error
    return same_end and same_text and np.allclose(found, expected, rtol=error, atol=2 * error)


def _results(file: TfliteTranslator, name: str, words: list[str]) -> list[list[Translation]]:
    """Each word's hypotheses."""
    ports = file.metadata["signatures"][name]["inputs"]
    *batch, size = ports["text"]["shape"]
    texts = [text_buffer(word, size) for word in words]
    if batch:
        batches = np.resize(texts, (math.ceil(len(texts) / batch[0]), *batch, size))
        rows = [row for text in batches for row in read_results(file.run(name, text=text))]
        return [[result] for result in rows[: len(words)]]
    values = {"length_penalty": 1, "coverage_penalty": 0, "n_best": file.metadata["beam"]}
    settings = {key: np.array([values[key]], ports[key]["type"]) for key in values.keys() & ports}
    return [read_results(file.run(name, text=text, **settings)) for text in texts]


def _stepped_logits(file: TfliteTranslator, tokenizer: Tokenizer, sentence: str) -> np.ndarray:
    """The logits at each step of being fed the sentence as its own translation."""
    ids = tokenizer.encode(sentence)
    decoded = tokenizer.decode(ids)  # not the sentence, where the tokenizer splits Hangul
    found = file.run("tokenize", text=text_buffer(sentence, MAX_SOURCE_BYTES + 1))["ids"]
    text = file.run("detokenize", ids=found)["translation"]
    if found[found > 0].tolist() != ids or (text != text_buffer(decoded, len(text))).any():
        raise RuntimeError(f"its tokenizer differs from SentencePiece on {sentence!r}")
    tensors, logits = file.run("encode", ids=found), []
    for token in [START, *ids]:
        outputs = file.run("decode_step", token=np.array([token], np.int32), **tensors)
        tensors |= {name: outputs[name] for name in file.metadata["state"]}
        logits.append(outputs["logits"])
    return np.stack(logits)


def _forced_logits(model: Seq2Seq, ids: list[list[int]]) -> np.ndarray:
    source, prefix = (
        padded([[*each, END] for each in ids]),
        padded([[START, *each] for each in ids]),
    )
    return np.asarray(model({"source": source, "prefix": prefix}))[prefix > 0]
