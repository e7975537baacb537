"""Translating with a .tflite through LiteRT."""

import math
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from kseq.core.errors import KseqError
from kseq.core.results import Translation
from kseq.core.search_options import SearchOptions
from kseq.runtime.attention import forced_attention
from kseq.runtime.interpreters import Interpreters
from kseq.runtime.metadata import check_exported_options, damaged
from kseq.text.alignment import Attention
from kseq.text.confidence import with_confidence
from kseq.text.normalize import normalize
from kseq.text.translator import Translator, as_sentence

_NO_RESULT = -1e8  # a beam's unfilled places score less
_MOST_PADDING = 24  # tokens; with more, a sentence is faster alone than in a batch
_WORDS_A_CALL = 64  # enough to fill `tokenize`; those that overflow it go again


class TfliteTranslator(Translator):
    """Each sentence goes to the fastest signature that it fits, and all give the same answer."""

    def __init__(self, path: Path, threads: int = 1) -> None:
        self._interpreters = Interpreters(path, path.read_bytes(), threads)
        self.metadata = self._interpreters.metadata
        self._signatures = self.metadata["signatures"]
        try:
            self._single = {kind: self._by_size(kind, rank=1) for kind in ("translate", "beam")}
            self._batched = self._by_size("translate", rank=2)
        except (KeyError, TypeError) as error:
            raise damaged(path) from error
        self._fewest_rows = min((rows for _, (rows, _) in self._batched), default=math.inf)
        self._token_sizes: dict[int, int] = {}

    def run(self, signature: str, **inputs: np.ndarray) -> dict[str, np.ndarray]:
        """Call one of the file's signatures."""
        return self._interpreters.run(signature, **inputs)

    def hypotheses(self, sentence: str, *, n_best: int = 1, **options: Any) -> list[Translation]:
        """The bare model's best results for one sentence, best first."""
        search = SearchOptions.of(**options)
        self._check_options(search)
        search.check_n_best(n_best)
        source, calibration = normalize(as_sentence(sentence)), self.metadata.get("calibration")
        found = self._search(source, search, n_best)
        return [with_confidence(source, each, calibration) for each in found]

    def _check_options(self, options: SearchOptions) -> None:
        check_exported_options(options, self.metadata)

    def _translate_sentences(
        self, sentences: list[str], options: SearchOptions
    ) -> list[Translation]:
        if options.beam > 1 or len(sentences) < self._fewest_rows:
            return self._interpreters.map(lambda each: self._search(each, options)[0], sentences)
        tokens = self._count_tokens(sentences)
        done = self._in_batches(sentences, tokens)
        rest = [index for index in range(len(sentences)) if index not in done]
        singly = self._interpreters.map(
            lambda index: self._search(sentences[index], options, tokens=tokens[index])[0], rest
        )
        done |= zip(rest, singly, strict=True)
        return [done[index] for index in range(len(sentences))]

    def _attend(self, source: str, target: str) -> Attention | None:
        if self.metadata["model"]["attention"] == "none":
            return None
        ids = self._tokenize(source)
        read, written = (np.trim_zeros(side).tolist() for side in (ids, self._tokenize(target)))
        step, encoded = partial(self.run, "decode_step"), self.run("encode", ids=ids)
        weights = forced_attention(step, encoded, self.metadata["state"], written, len(read))
        return Attention([*map(self._token_size, read)], [*map(self._token_size, written)], weights)

    def _token_size(self, token: int) -> int:
        """Its bytes. It is spelt twice over, because a text's first space is dropped."""
        if token not in self._token_sizes:
            ids = np.zeros(self._signatures["detokenize"]["inputs"]["ids"]["shape"], np.int32)
            ids[:2] = token
            spelled = self.run("detokenize", ids=ids)["translation"]
            self._token_sizes[token] = (int(np.count_nonzero(spelled)) + 1) // 2
        return self._token_sizes[token]

    def _in_batches(self, sentences: list[str], tokens: list[int]) -> dict[int, Translation]:
        """The results, by index, of the sentences that the batched signatures can finish."""
        lengths = [len(sentence.encode()) for sentence in sentences]
        # A batch lasts as long as its longest translation, so like goes with like.
        waiting = sorted(range(len(sentences)), key=lambda i: (tokens[i], lengths[i]))
        done: dict[int, Translation] = {}
        for name, (rows, size) in self._batched:
            most = self._signatures[name]["source_tokens"]
            fitting = [
                i for i in waiting if 0 <= most - tokens[i] < _MOST_PADDING and lengths[i] < size
            ]
            fitting = fitting[: len(fitting) // rows * rows]
            batches = [
                [sentences[index] for index in fitting[start : start + rows]]
                for start in range(0, len(fitting), rows)
            ]
            found = self._interpreters.map(partial(self._run_batch, name, size), batches)
            results = zip(fitting, chain.from_iterable(found), strict=True)
            done |= {index: result for index, result in results if result.finished}
            waiting = [index for index in waiting if index not in done]
        return done

    def _run_batch(self, signature: str, size: int, sentences: list[str]) -> list[Translation]:
        text = np.stack([text_buffer(sentence, size) for sentence in sentences])
        return read_results(self.run(signature, text=text))

    def _count_tokens(self, sentences: list[str]) -> list[int]:
        """With the end token; or 0, for a sentence that is too long for any batch."""
        _, (_, size) = self._batched[-1]
        split = [each.split() if len(each.encode()) < size else [] for each in sentences]
        # No token spans a space, so each distinct word is tokenized once, and many at a time.
        words, counts = sorted({word for each in split for word in each}), list[int]()
        line_end = self._tokenize("\n")[1]  # after the space that starts every text
        while some := words[len(counts) : len(counts) + _WORDS_A_CALL]:
            ends = np.flatnonzero(self._tokenize("\n ".join(some) + "\n") == line_end)
            counts += (np.diff(ends, prepend=-1) - 1).tolist()
        count_of = dict(zip(words, counts, strict=True))
        return [sum(count_of[word] for word in each) + bool(each) for each in split]

    def _tokenize(self, text: str) -> np.ndarray:
        return self.run("tokenize", text=text_buffer(text, *self._text_shape("tokenize")))["ids"]

    def _search(
        self, sentence: str, options: SearchOptions, n_best: int = 1, tokens: int = 0
    ) -> list[Translation]:
        kind, settings = "translate", {}
        if options.beam > 1:
            kind = "beam"
            settings["length_penalty"] = np.array([options.length_penalty], np.float32)
            settings["coverage_penalty"] = np.array([options.coverage_penalty], np.float32)
            settings["n_best"] = np.array([n_best], np.int32)
        length = len(sentence.encode())
        for name, (size,) in self._single[kind]:
            if name == kind or (
                length < size and tokens <= self._signatures[name]["source_tokens"]
            ):
                outputs = self.run(name, text=text_buffer(sentence, size), **settings)
                results = [
                    each for each in read_results(outputs)[:n_best] if each.score > _NO_RESULT
                ]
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

    def describe(self) -> dict[str, Any]:
        return self.metadata

    def score(self, *_: Any) -> None:
        raise KseqError("A .tflite cannot score given pairs. Use the .keras model for that.")

    def encode(self, *_: Any) -> None:
        raise KseqError("A .tflite gives no context vectors. Use the .keras model for that.")


def text_buffer(text: str, size: int) -> np.ndarray:
    """UTF-8 bytes, one an element, cut or zero-padded to `size`. A full buffer counts as cut."""
    content = text.encode(errors="replace")[:size].ljust(size, b"\0")
    return np.frombuffer(content, np.uint8).astype(np.int32)


def read_results(outputs: dict[str, np.ndarray]) -> list[Translation]:
    scores, finished = outputs["score"].tolist(), outputs["finished"].tolist()
    rows = outputs["translation"].astype(np.uint8).reshape(len(scores), -1)
    return [
        Translation(row.tobytes().rstrip(b"\0").decode(), score, bool(done))
        for row, score, done in zip(rows, scores, finished, strict=True)
    ]
