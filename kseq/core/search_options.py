"""How to search, in the terms that every kind of model shares."""

from dataclasses import dataclass, fields
from functools import lru_cache
from typing import Any

from kseq.core.errors import KseqError
from kseq.core.settings import check_range, check_types, refuse_unknown

MAX_BEAM = 64


@dataclass(frozen=True)
class SearchOptions:
    beam: int = 1
    length_penalty: float = 1.0
    coverage_penalty: float = 0.0
    temperature: float | None = None  # any of these three turns sampling on
    top_k: int | None = None
    top_p: float | None = None
    seed: int | None = None
    prefix: str | None = None

    @classmethod
    @lru_cache(maxsize=64, typed=True)  # checking takes a tenth as long as a translation
    def of(cls, **options: Any) -> "SearchOptions":
        refuse_unknown(options, [field.name for field in fields(cls)], "option")
        return cls(**options)

    def __post_init__(self) -> None:
        check_types(self)
        check_range(self, "beam", 1, MAX_BEAM)
        check_range(self, "length_penalty coverage_penalty", 0, 10)
        check_range(self, "temperature", 0.001, 1000)
        check_range(self, "top_k", 1)
        check_range(self, "top_p", 0.001, 1)
        check_range(self, "seed", 0, 2**31 - 1)
        if self.samples and self.beam > 1:
            raise KseqError("temperature, top_k and top_p sample one translation: leave out beam.")
        if self.coverage_penalty and self.beam == 1:
            raise KseqError("coverage_penalty ranks the results of a beam: set beam above 1.")

    @property
    def samples(self) -> bool:
        return (self.temperature, self.top_k, self.top_p) != (None, None, None)

    def check_n_best(self, n_best: int) -> None:
        if not isinstance(n_best, int) or not 1 <= n_best <= self.beam:
            raise KseqError(f"n_best={n_best!r} must be from 1 to the beam's width, {self.beam}.")

    def check_attention(self, has_attention: bool) -> None:
        if self.coverage_penalty and not has_attention:
            raise KseqError("coverage_penalty needs a model with attention, and this has none.")
