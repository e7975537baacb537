"""Putting sentences into padded batches for inference."""

from collections.abc import Iterator, Sequence

import numpy as np

from kseq.model.backend import BACKEND
from kseq.text.vocabulary import END, PAD

_BATCH_TOKENS = 1536
_FIXED_SHAPES = BACKEND == "jax"  # it compiles again for every new shape


def by_length(lengths: Sequence[int]) -> Iterator[list[int]]:
    """Row numbers in batches of similar lengths."""
    batch: list[int] = []
    for row in sorted(range(len(lengths)), key=lengths.__getitem__):
        if batch and (len(batch) + 1) * _padded_length(lengths[row]) > _BATCH_TOKENS:
            yield batch
            batch = []
        batch.append(row)
    if batch:
        yield batch


def padded(sequences: Sequence[list[int]], length: int = 0) -> np.ndarray:
    """Ids [B, S], at least `length` wide. Any rows beyond the given ones are blank sentences."""
    width = _padded_length(max(length, *map(len, sequences)))
    blanks = _BATCH_TOKENS // width - len(sequences) if _FIXED_SHAPES and len(sequences) > 1 else 0
    rows = [*sequences, *[[END]] * blanks]
    return np.array([ids + [PAD] * (width - len(ids)) for ids in rows], np.int32)


def _padded_length(length: int) -> int:
    return max(16, 1 << (length - 1).bit_length()) if _FIXED_SHAPES else length
