"""Running a network on sentences: tokenizing, batching and compiling each search once."""

import math
import random
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from kseq.core.results import Hypothesis, Translation
from kseq.core.search_options import SearchOptions
from kseq.core.tasks import Task
from kseq.decoding.arrays import as_graph
from kseq.decoding.batching import by_length, padded
from kseq.decoding.greedy import greedy, sample
from kseq.decoding.network_search import NetworkSearch
from kseq.decoding.shortlist import Shortlist
from kseq.decoding.space import IMPOSSIBLE, Hypotheses
from kseq.model.backend import Tensor, Tensors
from kseq.model.network import Network
from kseq.text.alignment import Attention
from kseq.text.normalize import normalize
from kseq.text.tokenizer import Tokenizer, token_sizes
from kseq.text.translator import refuse_cut
from kseq.text.vocabulary import END, MAX_SOURCE_BYTES, MAX_TOKENS, PAD


class Inference:
    def __init__(self, network: Network, tokenizer: Tokenizer, task: Task) -> None:
        self._search, self._tokenizer = NetworkSearch(network, tokenizer, task), tokenizer
        self._graphs: dict[Any, Callable[..., Any]] = {}

    def translate(self, sentences: list[str], options: SearchOptions) -> list[Translation]:
        return self._translations(sentences, partial(self._find, options=options, n_best=1))

    def translate_in(self, shortlist: Shortlist, sentences: list[str]) -> list[Translation]:
        """Greedy search, which scores as a file with this shortlist does."""
        return self._translations(sentences, partial(self._greedy, shortlist=shortlist))

    def hypotheses(self, sentence: str, options: SearchOptions, n_best: int) -> list[Hypothesis]:
        source, whole = self._source(sentence)
        results = []
        (found,) = self._find([source], options, n_best)
        for row, score, ended in list(zip(*found, strict=True))[:n_best]:
            ids = row[row != PAD].tolist()
            if score < IMPOSSIBLE / 2 or not ids:
                continue
            forced = self._run("force", self._search.force, padded([source]), padded([ids]))
            attention = forced.get("attention")
            results.append(
                Hypothesis(
                    self._tokenizer.decode(ids),
                    float(score),
                    bool(ended) and whole,
                    tokens=self._tokenizer.pieces(ids),
                    probabilities=np.exp(forced["scores"][0, : len(ids)]).tolist(),
                    source_tokens=self._tokenizer.pieces(source),
                    attention=None
                    if attention is None
                    else attention[0, : len(ids), : len(source)],
                )
            )
        return results

    def greedy_ids(
        self, sources: Sequence[list[int]], shortlist: Shortlist | None = None
    ) -> list[list[int]]:
        """Greedy search, as a file with this shortlist would do it."""
        return [found.ids[found.ids != PAD].tolist() for found in self._greedy(sources, shortlist)]

    def score(self, sources: list[str], targets: list[str]) -> np.ndarray:
        sides = self._whole(sources), self._whole(targets)
        lengths = [max(map(len, pair)) for pair in zip(*sides, strict=True)]
        scores = np.zeros(len(sources), np.float32)
        for rows in by_length(lengths):
            batch = (padded([side[row] for row in rows], lengths[rows[-1]]) for side in sides)
            forced = self._run("force", self._search.force, *batch)
            scores[rows] = forced["scores"][: len(rows)].sum(axis=1)
        return scores

    def attend(self, source: str, target: str) -> Attention:
        """The attention over a translation that is already written."""
        sides = [self._tokenizer.encode(text)[: MAX_TOKENS - 1] for text in (source, target)]
        forced = self._run("force", self._search.force, *(padded([[*ids, END]]) for ids in sides))
        weights = forced["attention"][0, : len(sides[1]), : len(sides[0])]
        source_sizes, target_sizes = (token_sizes(self._tokenizer, ids) for ids in sides)
        return Attention(source_sizes, target_sizes, weights.tolist())

    def contexts(self, texts: list[str], width: int) -> np.ndarray:
        sources = self._whole(texts)
        contexts = np.zeros((len(texts), width), np.float32)
        for rows in by_length([*map(len, sources)]):
            batch = padded([sources[row] for row in rows])
            contexts[rows] = self._run("context", self._search.context, batch)[: len(rows)]
        return contexts

    def _translations(
        self, sentences: list[str], search: Callable[[list[list[int]]], list[Hypotheses]]
    ) -> list[Translation]:
        encoded = [self._source(sentence) for sentence in sentences]
        found = search([ids for ids, _ in encoded])
        return [
            Translation(self._tokenizer.decode(ids[0]), float(score[0]), bool(ended[0]) and fits)
            for (ids, score, ended), (_, fits) in zip(found, encoded, strict=True)
        ]

    def _greedy(
        self, sources: Sequence[list[int]], shortlist: Shortlist | None
    ) -> list[Hypotheses]:
        def search(source: Tensor, bias: Tensor) -> Hypotheses:
            return greedy(self._search.space(source, bias=bias))

        def search_batch(source: np.ndarray) -> Hypotheses:
            bias = np.zeros((len(source), self._tokenizer.vocabulary_size), np.float32)
            if shortlist is not None:
                bias[~shortlist.allowed(source)] = IMPOSSIBLE
            return self._run("shortlist", search, source, bias)

        return _in_batches(search_batch, sources)

    def _find(
        self, sources: Sequence[list[int]], options: SearchOptions, n_best: int
    ) -> list[Hypotheses]:
        """For each source, its hypotheses as arrays that lead with K."""
        vocabulary_size = self._tokenizer.vocabulary_size

        def search(source: Tensor, prefix: Tensor, settings: Tensors) -> Hypotheses:
            prefix = prefix if options.prefix else None
            if options.beam > 1:
                return self._search.beam(source, options.beam, **settings, prefix=prefix)
            space = self._search.space(source, prefix)
            return sample(space, **settings) if options.samples else greedy(space)

        # Values that reach the graph as tensors, so that changing one does not trace it again.
        settings: dict[str, Any] = {}
        if options.beam > 1:
            settings["length_penalty"] = np.float32(options.length_penalty)
            settings["coverage_penalty"] = np.float32(options.coverage_penalty)
            settings["n_best"] = np.int32(n_best)
        elif options.samples:
            settings["temperature"] = np.float32(options.temperature or 1)
            settings["top_k"] = np.int32(min(options.top_k or vocabulary_size, vocabulary_size))
            settings["top_p"] = np.float32(options.top_p or math.inf)
        seeds = random.Random(options.seed)
        forced = self._whole([options.prefix or ""])[0][:-1]
        prefix = np.pad(np.array(forced, np.int32), (0, MAX_TOKENS - len(forced)))

        def search_batch(source: np.ndarray) -> Hypotheses:
            if options.samples:
                settings["seed"] = np.int32(seeds.getrandbits(31))
            key = (options.beam, options.samples, bool(options.prefix))
            return self._run(key, search, source, np.tile(prefix, (len(source), 1)), settings)

        return _in_batches(search_batch, sources)

    def _run(self, key: Any, function: Callable[..., Any], *arguments: Any) -> Any:
        """Call `function`, which is traced once for each `key`."""
        if key not in self._graphs:
            self._graphs[key] = as_graph(function, arguments)
        return self._graphs[key](*arguments)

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


def _in_batches(
    search: Callable[[np.ndarray], Hypotheses], sources: Sequence[list[int]]
) -> list[Hypotheses]:
    """Search sources of similar lengths together, and give each its own hypotheses."""
    results: dict[int, Hypotheses] = {}
    for rows in by_length([*map(len, sources)]):
        found = search(padded([sources[row] for row in rows]))
        results.update(zip(rows, map(Hypotheses, *found), strict=False))
    return [results[row] for row in range(len(sources))]
