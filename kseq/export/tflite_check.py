"""Running a fresh .tflite in LiteRT against the Keras model that it came from."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import numpy as np
import tensorflow as tf

from kseq.errors import KseqError
from kseq.export.common import synthetic_sentences
from kseq.export.shortlist_graph import ShortlistGraph
from kseq.export.tflite_signatures import greedy_search
from kseq.inference import padded
from kseq.runtime.tflite import TfliteTranslator, most_tokens, text_buffer
from kseq.search.space import SearchSpace
from kseq.seq2seq import Seq2Seq
from kseq.text.vocabulary import END, MAX_SOURCE_BYTES, SHORT_TOKENS, START

_SENTENCES = 8
# A wrong graph gives about 1. int8 gives about 0.02, and int4 about 0.2.
_WORST_LOGIT_ERROR, _WORST_INT4_ERROR = 0.25, 0.5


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
        steps = [_stepped_logits(file, *each) for each in zip(sentences, ids, strict=True)]
    actual, expected = np.concatenate(steps), _forced_logits(model, ids)
    distance = float(np.sqrt(np.mean((actual - expected) ** 2)) / expected.std())
    worst = _WORST_INT4_ERROR if file.metadata["quantize"] == "int4" else _WORST_LOGIT_ERROR
    if not distance <= worst:
        raise KseqError(
            f"The exported file's logits are {distance:.0%} away from the Keras model's, so it was "
            "not kept. Try --quantize with more bits: int8, float16 or none."
        )
    with _as_broken_file():
        _check_searches(file, model, [sentence.split()[0] for sentence in sentences], distance)
    agreement = float(np.mean(actual.argmax(axis=1) == expected.argmax(axis=1)))
    return TfliteReport(path.stat().st_size, agreement, distance)


@contextmanager
def _as_broken_file() -> Iterator[None]:
    try:
        yield
    except (RuntimeError, ValueError) as error:
        raise KseqError(f"The exported file does not work, so it was not kept: {error}") from error


def _check_searches(
    file: TfliteTranslator, model: Seq2Seq, words: list[str], logit_error: float
) -> None:
    """Run every signature that searches, on sources short enough for the smallest."""
    space = _search_space(model, words, file.metadata["shortlist"])
    expected_for = cache(partial(greedy_search, space))
    for name, ports in file.metadata["signatures"].items():
        if "score" not in ports["outputs"]:
            continue
        scores, finished = _first_results(file, name, words)
        if not np.isfinite(scores).all():
            raise RuntimeError(f"its {name} signature gives scores that are not finite")
        if name.startswith("beam"):
            continue
        expected = expected_for(min(most_tokens(name), SHORT_TOKENS))
        alike = np.isclose(scores, expected.score[:, 0], rtol=max(0.05, logit_error), atol=0.1)
        # Rounding can send a search down another path, but not nearly all of them.
        if (alike & (finished == expected.finished.numpy()[:, 0])).sum() < 2:
            raise RuntimeError(f"its {name} signature searches unlike Keras")


def _first_results(file: TfliteTranslator, name: str, words: list[str]) -> list[np.ndarray]:
    """Each word's score, and whether it finished."""
    ports = file.metadata["signatures"][name]["inputs"]
    *batch, size = ports["text"]["shape"]
    texts = [text_buffer(word, size) for word in words]
    if batch:
        outputs = file.run(name, text=np.resize(texts, (*batch, size)))
        return [outputs[key][: len(words)] for key in ("score", "finished")]
    knobs = {key: np.ones(1, port["type"]) for key, port in ports.items()}
    calls = [file.run(name, **knobs | {"text": text}) for text in texts]
    return [np.array([outputs[key][0] for outputs in calls]) for key in ("score", "finished")]


def _search_space(model: Seq2Seq, sentences: list[str], listed: bool) -> SearchSpace:
    source = tf.constant(padded([[*model.tokenizer.encode(each), END] for each in sentences]))
    choices = None
    if listed and model._shortlist is not None:
        choices = ShortlistGraph(model._decoding, model._shortlist)(source)
    return model._decoding.space(source, choices=choices)


def _stepped_logits(file: TfliteTranslator, sentence: str, ids: list[int]) -> np.ndarray:
    """The logits at each step of being fed the sentence as its own translation."""
    found = file.run("tokenize", text=text_buffer(sentence, MAX_SOURCE_BYTES + 1))["ids"]
    spelled = file.run("detokenize", ids=found)["translation"]
    if found[found > 0].tolist() != ids or (spelled != text_buffer(sentence, len(spelled))).any():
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
