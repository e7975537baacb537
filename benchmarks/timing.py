"""What the speed benchmarks share."""

import statistics
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any


def read_sources(path: str) -> list[str]:
    """A file has a sentence on each line, or a tab-separated pair."""
    return [line.split("\t")[0] for line in Path(path).read_text(encoding="utf-8").splitlines()]


def spread(sources: list[str], count: int) -> list[str]:
    return sources[:: max(len(sources) // count, 1)]


def seconds(function: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    function(*arguments)
    return time.perf_counter() - start


def in_turns(functions: Sequence[Callable[[Any], object]], inputs: Iterable[Any]) -> list[float]:
    """Each function's median seconds. The second of two calls is timed, with the caches warm."""
    times = [[[seconds(each, one) for _ in range(2)][1] for each in functions] for one in inputs]
    return [statistics.median(column) for column in zip(*times, strict=True)]
