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
_WORTHWHILE = 0.6  # of a batch's rows must fit, or the next size up is the faster way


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
        self._single = {kind: self._by_size(kind, rank=1) for kind in ("translate", "beam")}
        self._batched = self._by_size("translate", rank=2)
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
        done = self._in_batches(sentences) if options.beam == 1 and len(sentences) > 1 else {}
        return [done.get(i) or self._search(one, options, 1)[0] for i, one in enumerate(sentences)]

    def _in_batches(self, sentences: list[str]) -> dict[int, Translation]:
        """The results, by index, of the sentences that the batched signatures can finish."""
        done: dict[int, Translation] = {}
        # Only the file can count tokens, so the likeliest to fit go first, until too many do not.
        waiting = sorted(range(len(sentences)), key=lambda index: _bulk(sentences[index]))
        for name, (rows, size) in self._batched:
            fitting = [index for index in waiting if len(sentences[index].encode()) < size]
            for start in range(0, len(fitting) - rows + 1, rows):
                batch = fitting[start : start + rows]
                text = np.stack([text_buffer(sentences[index], size) for index in batch])
                results = zip(batch, _results(self.run(name, text=text)), strict=True)
                finished = {index: result for index, result in results if result.finished}
                done |= finished
                if len(finished) < rows * _WORTHWHILE and name != self._batched[-1][0]:
                    break
            waiting = [index for index in waiting if index not in done]
        return done

    def _search(self, sentence: str, options: SearchOptions, n_best: int) -> list[Translation]:
        kind, knobs = "translate", {}
        if options.beam > 1:
            kind = "beam"
            knobs["length_penalty"] = np.array([options.length_penalty], np.float32)
            knobs["coverage_penalty"] = np.array([options.coverage_penalty], np.float32)
            knobs["n_best"] = np.array([n_best], np.int32)
        length = len(sentence.encode())
        for name, (size,) in self._single[kind]:
            if length < size or name == kind:
                outputs = self.run(name, text=text_buffer(sentence, size), **knobs)
                results = [each for each in _results(outputs)[:n_best] if each.score > _NO_RESULT]
                if all(result.finished for result in results):
                    break
        return results

    def _by_size(self, kind: str, rank: int) -> list[tuple[str, list[int]]]:
        """Signatures and the shapes of their text, smallest first."""
        shapes = {
            name: self._text_shape(name) for name in self._signatures if name.startswith(kind)
        }
        found = [(name, shape) for name, shape in shapes.items() if len(shape) == rank]
        return sorted(found, key=lambda each: each[1][-1])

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


def _bulk(sentence: str) -> int:
    """Grows with the number of tokens more closely than the length alone does."""
    return len(sentence) + 4 * sentence.count(" ")


def _results(outputs: dict[str, np.ndarray]) -> list[Translation]:
    scores = outputs["score"].tolist()
    content = outputs["translation"].astype(np.uint8).tobytes()
    size = len(content) // len(scores)
    return [
        Translation(
            content[row * size : (row + 1) * size].rstrip(b"\0").decode(), score, bool(done)
        )
        for row, (score, done) in enumerate(zip(scores, outputs["finished"].tolist(), strict=True))
    ]
