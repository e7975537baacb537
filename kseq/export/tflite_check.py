"""Running a fresh .tflite in LiteRT against the Keras model that it came from."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from kseq.errors import KseqError
from kseq.export.common import synthetic_sentences
from kseq.runtime.tflite import TfliteTranslator, text_buffer
from kseq.seq2seq import Seq2Seq
from kseq.text.search_options import SearchOptions
from kseq.text.vocabulary import END, MAX_SOURCE_BYTES, START

_SENTENCES = 8
_WORST_LOGIT_ERROR = 0.25  # int8 gives about a tenth of this, and a wrong graph about 1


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
    try:
        file = TfliteTranslator(path)
        for beam in {1, file.metadata["beam"]}:
            for some in (sentences, sentences[:1], [" ".join(sentences * 2)]):  # each signature
                results = file._translate_sentences(some, SearchOptions(beam=beam))
                if not all(result.text and np.isfinite(result.score) for result in results):
                    raise RuntimeError("a translation is empty or has no score")
        actual = np.concatenate(
            [_stepped_logits(file, *each) for each in zip(sentences, ids, strict=True)]
        )
    except (RuntimeError, ValueError) as error:
        raise KseqError(f"The exported file does not run, so it was not kept: {error}") from error

    expected = _forced_logits(model, ids)
    distance = float(np.sqrt(np.mean((actual - expected) ** 2)) / expected.std())
    if not distance <= _WORST_LOGIT_ERROR:
        raise KseqError(
            f"The exported file's logits are {distance:.0%} away from the Keras model's, so it "
            "was not kept. Try --quantize float16 or none."
        )
    agreement = float(np.mean(actual.argmax(axis=1) == expected.argmax(axis=1)))
    return TfliteReport(path.stat().st_size, agreement, distance)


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
    source, prefix = np.zeros((2, len(ids), max(map(len, ids)) + 1), np.int32)
    for row, each in enumerate(ids):
        source[row, : len(each) + 1], prefix[row, : len(each) + 1] = [*each, END], [START, *each]
    return np.asarray(model({"source": source, "prefix": prefix}))[prefix > 0]
