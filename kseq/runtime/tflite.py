"""Translating with a .tflite through LiteRT."""

import threading
from pathlib import Path
from typing import Any

import numpy as np
from ai_edge_litert.interpreter import Interpreter

from kseq.errors import KseqError
from kseq.runtime.metadata import check_exported_options, damaged, read_tflite_metadata
from kseq.text.normalize import normalize
from kseq.text.search_options import SearchOptions
from kseq.text.translation import Translation
from kseq.text.translator import Translator

_NO_RESULT = -1e8  # a beam's unfilled places score less


class TfliteTranslator(Translator):
    """Each sentence goes to the fastest signature that it fits, and all give the same answer."""

    def __init__(self, path: Path) -> None:
        self.metadata = read_tflite_metadata(path)
        self._signatures = self.metadata["signatures"]
        try:
            self._interpreter = Interpreter(str(path), num_threads=1)
        except ValueError as error:
            raise damaged(path) from error
        self._runners = {
            name: self._interpreter.get_signature_runner(name) for name in self._signatures
        }
        self._lock = threading.Lock()  # an interpreter runs one call at a time

    def run(self, signature: str, **inputs: np.ndarray) -> dict[str, np.ndarray]:
        """Call one of the file's signatures."""
        with self._lock:
            return self._runners[signature](**inputs)

    def hypotheses(self, sentence: str, *, n_best: int = 1, **options: Any) -> list[Translation]:
        """The bare model's best results for one sentence, best first."""
        search = SearchOptions.of(**options)
        self._check_options(search)
        search.check_n_best(n_best)
        return self._search(normalize(sentence), search, n_best)

    def _check_options(self, options: SearchOptions) -> None:
        check_exported_options(options, self.metadata)

    def _translate_sentences(
        self, sentences: list[str], options: SearchOptions
    ) -> list[Translation]:
        done = self._in_batches(sentences) if options.beam == 1 else {}
        return [done.get(i) or self._search(one, options, 1)[0] for i, one in enumerate(sentences)]

    def _in_batches(self, sentences: list[str]) -> dict[int, Translation]:
        """The results, by index, of the sentences that the batched signature can finish."""
        if "translate_batch" not in self._signatures:
            return {}
        rows, size = self._text_shape("translate_batch")
        if len(sentences) < rows:
            return {}
        lengths = [len(sentence.encode()) for sentence in sentences]
        order = sorted((i for i, n in enumerate(lengths) if n < size), key=lengths.__getitem__)
        done = {}
        for start in range(len(order) % rows, len(order), rows):
            batch = order[start : start + rows]
            text = np.stack([text_buffer(sentences[index], size) for index in batch])
            results = zip(batch, _results(self.run("translate_batch", text=text)), strict=True)
            done.update({index: result for index, result in results if result.finished})
        return done

    def _search(self, sentence: str, options: SearchOptions, n_best: int) -> list[Translation]:
        name, knobs = "translate", {}
        if options.beam > 1:
            name = "beam"
            knobs["length_penalty"] = np.array([options.length_penalty], np.float32)
            knobs["coverage_penalty"] = np.array([options.coverage_penalty], np.float32)
            knobs["n_best"] = np.array([n_best], np.int32)

        def attempt(signature: str) -> list[Translation]:
            text = text_buffer(sentence, self._text_shape(signature)[0])
            results = _results(self.run(signature, text=text, **knobs))[:n_best]
            return [result for result in results if result.score > _NO_RESULT]

        short = f"{name}_short"
        if short in self._signatures and len(sentence.encode()) < self._text_shape(short)[0]:
            results = attempt(short)
            if all(result.finished for result in results):
                return results
        return attempt(name)

    def _text_shape(self, signature: str) -> list[int]:
        return self._signatures[signature]["inputs"]["text"]["shape"]

    def _describe(self) -> dict[str, Any]:
        return self.metadata

    def score(self, *_: Any) -> None:
        raise KseqError("A .tflite cannot score given pairs. Use the .keras model for that.")

    def encode(self, *_: Any) -> None:
        raise KseqError("A .tflite gives no context vectors. Use the .keras model for that.")


def text_buffer(text: str, size: int) -> np.ndarray:
    """UTF-8 bytes, one an element, cut or zero-padded to `size`. A full buffer counts as cut."""
    content = text.encode(errors="replace")[:size].ljust(size, b"\0")
    return np.frombuffer(content, np.uint8).astype(np.int32)


def _results(outputs: dict[str, np.ndarray]) -> list[Translation]:
    scores = outputs["score"].tolist()
    texts = outputs["translation"].astype(np.uint8).reshape(len(scores), -1)
    return [
        Translation(text.tobytes().rstrip(b"\0").decode(), score, bool(finished))
        for text, score, finished in zip(texts, scores, outputs["finished"].tolist(), strict=True)
    ]
