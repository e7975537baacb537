"""Translating with a .tflite through LiteRT."""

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
from kseq.runtime.routing import Length, Routes, Signature
from kseq.text.alignment import Attention
from kseq.text.confidence import with_confidence
from kseq.text.normalize import normalize
from kseq.text.rules import size
from kseq.text.translator import Translator, as_sentence
from kseq.text.vocabulary import MAX_TOKENS

_NO_RESULT = -1e8  # a beam's unfilled places score less
_WORDS_A_CALL = 64  # enough to fill `tokenize`; those that overflow it go again
_WORDS_A_TASK = 512  # for one thread


class TfliteTranslator(Translator):
    """Each sentence goes to the fastest signature that it fits, and all give the same answer."""

    def __init__(self, path: Path, threads: int = 1, frugal: bool = False) -> None:
        self._interpreters = Interpreters(path, path.read_bytes(), threads, frugal)
        self.metadata = self._interpreters.metadata
        self._signatures = self.metadata["signatures"]
        try:
            self._routes = Routes(self._signatures)
        except (KeyError, TypeError, ValueError) as error:
            raise damaged(path) from error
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
        if options.beam > 1 or len(sentences) < self._routes.fewest_rows:
            return self._interpreters.map(lambda each: self._search(each, options)[0], sentences)
        lengths = [*map(Length, self._count_tokens(sentences), map(size, sentences))]
        done: dict[int, Translation] = {}

        def run_batch(batch: tuple[Signature, list[int]]) -> None:
            signature, indices = batch
            text = np.stack([text_buffer(sentences[index], signature.bytes) for index in indices])
            results = zip(indices, read_results(self.run(signature.name, text=text)), strict=True)
            done.update({index: each for index, each in results if signature.settles(each)})

        def run_alone(index: int) -> None:
            done[index] = self._search(sentences[index], options, tokens=lengths[index].tokens)[0]

        # The longest go first, so that threads end together.
        self._interpreters.map(run_batch, [*self._routes.batches(lengths)][::-1])
        rest = [index for index in range(len(sentences)) if index not in done]
        self._interpreters.map(run_alone, sorted(rest, key=lengths.__getitem__, reverse=True))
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

    def _count_tokens(self, sentences: list[str]) -> list[int]:
        """With the end token; or 0, for a sentence that is too long for any batch."""
        widest = self._routes.batched[-1].bytes
        split = [each.split() if size(each) < widest else [] for each in sentences]
        # No token spans a space, so each distinct word is tokenized once, and many at a time.
        words = sorted({word for each in split for word in each})
        tasks = [words[at : at + _WORDS_A_TASK] for at in range(0, len(words), _WORDS_A_TASK)]
        counts = chain.from_iterable(self._interpreters.map(self._count_in_words, tasks))
        count_of = dict(zip(words, counts, strict=True))
        return [sum(map(count_of.__getitem__, each)) + bool(each) for each in split]

    def _count_in_words(self, words: list[str]) -> list[int]:
        line_end, counts = self._tokenize("\n")[1], list[int]()  # a space starts every text
        while some := words[len(counts) : len(counts) + _WORDS_A_CALL]:
            ends = np.flatnonzero(self._tokenize("\n ".join(some) + "\n") == line_end)
            # Without an end, the first word has filled the call by itself.
            counts += (np.diff(ends, prepend=-1) - 1).tolist() or [MAX_TOKENS]
        return counts

    def _tokenize(self, text: str) -> np.ndarray:
        (width,) = self._signatures["tokenize"]["inputs"]["text"]["shape"]
        return self.run("tokenize", text=text_buffer(text, width))["ids"]

    def _search(
        self, sentence: str, options: SearchOptions, n_best: int = 1, tokens: int = 0
    ) -> list[Translation]:
        kind, settings = "translate", {}
        if options.beam > 1:
            kind = "beam"
            settings["length_penalty"] = np.array([options.length_penalty], np.float32)
            settings["coverage_penalty"] = np.array([options.coverage_penalty], np.float32)
            settings["n_best"] = np.array([n_best], np.int32)
        length = Length(tokens, size(sentence))
        for signature in self._routes.singles[kind]:
            if signature.name == kind or signature.fits(length):
                text = text_buffer(sentence, signature.bytes)
                found = read_results(self.run(signature.name, text=text, **settings))[:n_best]
                results = [each for each in found if each.score > _NO_RESULT]
                if all(map(signature.settles, results)):
                    break
        return results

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
