"""LiteRT interpreters for one .tflite, shared between threads and safe to fork or pickle."""

import os
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from ai_edge_litert.interpreter import Interpreter

from kseq.runtime.live_signatures import LiveSignatures
from kseq.runtime.metadata import damaged, read_tflite_metadata
from kseq.runtime.subgraphs import Subgraphs

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


@dataclass
class _Slot:
    """One interpreter."""

    file: Subgraphs
    runners: dict[str, Callable[..., dict[str, np.ndarray]]] = field(default_factory=dict)


class Interpreters:
    """Up to `threads` interpreters, each made when it is first needed.

    They hold the file's bytes, so whatever happens to the file later does not reach them.
    """

    def __init__(self, path: Path, content: bytes, threads: int, frugal: bool = False) -> None:
        self.metadata = read_tflite_metadata(path, content)
        self._path = path
        self._threads = min(threads, os.cpu_count() or 1)  # more would only cost memory
        self._turns: dict[int, threading.Semaphore] = {}  # by process
        try:
            self._live, self._file = LiveSignatures(self.metadata, frugal), Subgraphs.of(content)
            self._idle = [_Slot(self._file)]
            self._open(self._idle[0], "tokenize")
        except (LookupError, TypeError, AttributeError, ValueError) as error:
            raise damaged(path) from error

    def run(self, signature: str, **inputs: np.ndarray) -> dict[str, np.ndarray]:
        """Call a signature on an idle interpreter. Each runs one call at a time."""
        with self._turn():
            try:
                slot = self._idle.pop()
            except IndexError:
                slot = _Slot(self._file.copy())
            try:
                if signature not in slot.runners:
                    self._open(slot, signature)
                return slot.runners[signature](**inputs)
            except RuntimeError as error:
                raise damaged(self._path) from error
            finally:
                self._idle.append(slot)

    def map(self, function: Callable[[_Item], _Result], items: Sequence[_Item]) -> list[_Result]:
        """`function` of each item, in order, on as many threads as there are interpreters."""
        if self._threads == 1 or len(items) < 2:
            return [function(item) for item in items]
        from concurrent.futures import ThreadPoolExecutor

        with ThreadPoolExecutor(self._threads) as pool:  # no thread outlives the call
            return list(pool.map(function, items))

    def _turn(self) -> threading.Semaphore:
        """A forked child counts afresh, as the threads that held its parent's turns are gone."""
        process = os.getpid()
        return self._turns.get(process) or self._turns.setdefault(
            process, threading.Semaphore(self._threads)
        )

    def _open(self, slot: _Slot, signature: str) -> None:
        names = self._live.after(slot.runners, signature)
        slot.runners = {}  # frees the old interpreter first
        try:
            if used := self.metadata.get("subgraphs"):
                content = slot.file.only(index for name in names for index in used[name])
            else:  # a file of kseq 0.1, which is never narrowed
                names, content = set(self.metadata["signatures"]), slot.file.stream.getvalue()
            interpreter = Interpreter(model_content=content, num_threads=1)
            if interpreter.get_signature_list().keys() != self.metadata["signatures"].keys():
                raise damaged(self._path)
            slot.runners = {name: interpreter.get_signature_runner(name) for name in names}
        except (ValueError, RuntimeError) as error:
            raise damaged(self._path) from error

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, (self._path, self._file.whole(), self._threads)


@lru_cache(maxsize=2)
def _unpickle(path: Path, content: bytes, threads: int) -> Interpreters:
    """A pool's worker is sent the model with every task, and prepares it only once."""
    return Interpreters(path, content, threads)
