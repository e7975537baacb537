"""Running a Keras model on sentences: sorting, batching and compiling the graphs once."""

import math
import random
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
import tensorflow as tf

from kseq.decoding import Decoding
from kseq.search.greedy import greedy, sample
from kseq.search.space import IMPOSSIBLE, Hypotheses
from kseq.text.normalize import normalize
from kseq.text.search_options import SearchOptions
from kseq.text.tokenizer import Tokenizer
from kseq.text.translation import Hypothesis, Translation
from kseq.text.translator import refuse_cut
from kseq.text.vocabulary import END, MAX_SOURCE_BYTES, MAX_TOKENS, PAD

_BATCH_TOKENS = 1500


class Inference:
    def __init__(self, decoding: Decoding, tokenizer: Tokenizer) -> None:
        self._decoding, self._tokenizer = decoding, tokenizer
        self._graphs: dict[Any, Callable[..., Any]] = {}

    def translate(self, sentences: list[str], options: SearchOptions) -> list[Translation]:
        encoded = [self._source(sentence) for sentence in sentences]
        found = self._search([ids for ids, _ in encoded], options, 1)
        return [
            Translation(self._tokenizer.decode(ids[0]), float(score[0]), bool(ended[0]) and fits)
            for (ids, score, ended), (_, fits) in zip(found, encoded, strict=True)
        ]

    def hypotheses(self, sentence: str, options: SearchOptions, n_best: int) -> list[Hypothesis]:
        source, whole = self._source(sentence)
        results = []
        (found,) = self._search([source], options, n_best)
        for row, score, ended in list(zip(*found, strict=True))[:n_best]:
            ids = row[row != PAD].tolist()
            if score < IMPOSSIBLE / 2 or not ids:
                continue
            forced = self._run("force", self._decoding.force, padded([source]), padded([ids]))
            results.append(
                Hypothesis(
                    self._tokenizer.decode(ids),
                    float(score),
                    bool(ended) and whole,
                    tokens=self._tokenizer.pieces(ids),
                    probabilities=np.exp(forced["scores"][0]).tolist(),
                    source_tokens=self._tokenizer.pieces(source),
                    attention=forced["attention"][0] if "attention" in forced else None,
                )
            )
        return results

    def score(self, sources: list[str], targets: list[str]) -> np.ndarray:
        source_ids, target_ids = self._whole(sources), self._whole(targets)
        scores = np.zeros(len(sources), np.float32)
        for rows in _by_length([a + b for a, b in zip(source_ids, target_ids, strict=True)]):
            batch = (padded([side[row] for row in rows]) for side in (source_ids, target_ids))
            scores[rows] = self._run("force", self._decoding.force, *batch)["scores"].sum(axis=1)
        return scores

    def contexts(self, texts: list[str], width: int) -> np.ndarray:
        sources = self._whole(texts)
        contexts = np.zeros((len(texts), width), np.float32)
        for rows in _by_length(sources):
            batch = padded([sources[row] for row in rows])
            contexts[rows] = self._run("encode", self._decoding.graphs.encoder, batch)["context"]
        return contexts

    def _search(
        self, sources: Sequence[list[int]], options: SearchOptions, n_best: int
    ) -> list[Hypotheses]:
        """For each source, its hypotheses as arrays that lead with K."""
        decoding, vocabulary_size = self._decoding, self._tokenizer.vocabulary_size

        def search(source: tf.Tensor, prefix: tf.Tensor, knobs: dict[str, tf.Tensor]) -> Hypotheses:
            prefix = prefix if options.prefix else None
            if options.beam > 1:
                return decoding.beam(source, options.beam, **knobs, prefix=prefix)
            space = decoding.space(source, prefix)
            return sample(space, **knobs) if options.samples else greedy(space)

        # Values that reach the graph as tensors, so that changing one does not trace it again.
        knobs: dict[str, Any] = {}
        if options.beam > 1:
            knobs["length_penalty"] = np.float32(options.length_penalty)
            knobs["coverage_penalty"] = np.float32(options.coverage_penalty)
            knobs["n_best"] = np.int32(n_best)
        elif options.samples:
            knobs["temperature"] = np.float32(options.temperature or 1)
            knobs["top_k"] = np.int32(min(options.top_k or vocabulary_size, vocabulary_size))
            knobs["top_p"] = np.float32(options.top_p or math.inf)
        seeds = random.Random(options.seed)
        forced = self._whole([options.prefix or ""])[0][:-1]
        prefix = np.pad(np.array(forced, np.int32), (0, MAX_TOKENS - len(forced)))
        results: dict[int, Hypotheses] = {}
        for rows in _by_length(sources):
            if options.samples:
                knobs["seed"] = np.int32(seeds.getrandbits(31))
            found = self._run(
                (options.beam, options.samples, bool(options.prefix)),
                search,
                padded([sources[row] for row in rows]),
                np.tile(prefix, (len(rows), 1)),
                knobs,
            )
            results.update(zip(rows, map(Hypotheses, *found), strict=True))
        return [results[row] for row in range(len(sources))]

    def _run(self, key: Any, function: Callable[..., Any], *arguments: Any) -> Any:
        """Call `function` as a graph that is traced once for each `key`, for any batch shape."""
        if key not in self._graphs:
            signature = tf.nest.map_structure(
                lambda array: tf.TensorSpec([None] * array.ndim, array.dtype), arguments
            )
            self._graphs[key] = tf.function(
                lambda *tensors: function(*tensors), input_signature=signature, autograph=False
            )
        return tf.nest.map_structure(np.asarray, self._graphs[key](*arguments))

    def _source(self, sentence: str) -> tuple[list[int], bool]:
        """A sentence's ids within the limits that the exports have, and whether all of it fits."""
        text = normalize(sentence).encode(errors="replace")
        ids = self._tokenizer.encode(text[:MAX_SOURCE_BYTES].decode(errors="ignore"))
        fits = len(text) <= MAX_SOURCE_BYTES and len(ids) < MAX_TOKENS
        return [*ids[: MAX_TOKENS - 1], END], fits

    def _whole(self, texts: list[str]) -> list[list[int]]:
        encoded = [self._source(text) for text in texts]
        refuse_cut(texts, (fits for _, fits in encoded))
        return [ids for ids, _ in encoded]


def _by_length(sequences: Sequence[list[int]]) -> Iterator[list[int]]:
    """Row numbers in batches of similar lengths."""
    batch: list[int] = []
    for row in sorted(range(len(sequences)), key=lambda row: len(sequences[row])):
        if batch and (len(batch) + 1) * len(sequences[row]) > _BATCH_TOKENS:
            yield batch
            batch = []
        batch.append(row)
    if batch:
        yield batch


def padded(sequences: list[list[int]]) -> np.ndarray:
    width = max(map(len, sequences))
    return np.array([ids + [PAD] * (width - len(ids)) for ids in sequences], np.int32)
