"""A Keras model's attention over a translation that is already written."""

from collections.abc import Callable
from typing import Any

from kseq.decoding.arrays import as_graph
from kseq.decoding.batching import padded
from kseq.decoding.network_search import NetworkSearch
from kseq.text.alignment import Attention
from kseq.text.tokenizer import Tokenizer, token_sizes
from kseq.text.vocabulary import END, MAX_TOKENS


class ForcedAttention:
    def __init__(self, search: NetworkSearch, tokenizer: Tokenizer) -> None:
        self._search, self._tokenizer = search, tokenizer
        self._graph: Callable[..., Any] | None = None

    def __call__(self, source: str, target: str) -> Attention:
        sides = [self._tokenizer.encode(text)[: MAX_TOKENS - 1] for text in (source, target)]
        batches = tuple(padded([[*ids, END]]) for ids in sides)
        self._graph = self._graph or as_graph(self._search.force, batches)
        weights = self._graph(*batches)["attention"][0, : len(sides[1]), : len(sides[0])]
        source_sizes, target_sizes = (token_sizes(self._tokenizer, ids) for ids in sides)
        return Attention(source_sizes, target_sizes, weights.tolist())
