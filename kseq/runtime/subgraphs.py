"""A .tflite with only some of its subgraphs. LiteRT packs weights for each one that it sees."""

import copy
import io
from collections.abc import Iterable

from kseq.runtime.tflite_file import TfliteFile


class Subgraphs:
    """The file's list of subgraphs is rewritten in place. The subgraphs stay where they are."""

    def __init__(self, content: bytes) -> None:
        file = TfliteFile(content)
        self._slots, self._places = file.subgraph_list()
        # Where the file names a subgraph, and its first number. Copies share and extend these.
        self._mentions = file.signature_subgraphs()
        self._searched: set[int] = set()
        # A stream copies its bytes only while they are shared. Copies would fragment the heap.
        self._stream = io.BytesIO(content)

    def only(self, indices: Iterable[int]) -> bytes:
        """The file with these subgraphs, renumbered. They must include all that they call."""
        numbers = {old: new for new, old in enumerate(sorted({*indices}))}
        for index in numbers.keys() - self._searched:
            for at, called in (
                TfliteFile(self._stream.getvalue()).calls(self._places[index]).items()
            ):
                self._mentions.setdefault(at, called)
            self._searched.add(index)
        words = {at: numbers.get(old, 0) for at, old in self._mentions.copy().items()}
        words[self._slots.start - 4] = len(numbers)
        for old, slot in zip(numbers, self._slots, strict=False):
            words[slot] = self._places[old] - slot
        for at, word in words.items():
            self._stream.seek(at)
            self._stream.write(word.to_bytes(4, "little"))
        return self._stream.getvalue()

    def whole(self) -> bytes:
        return self.copy().only(range(len(self._places)))

    def copy(self) -> "Subgraphs":
        other = copy.copy(self)
        other._stream = io.BytesIO(self._stream.getvalue())
        return other
