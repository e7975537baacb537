"""A .tflite with only some of its subgraphs. LiteRT packs weights for each one that it sees."""

import io
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from kseq.runtime.tflite_file import TfliteFile


@dataclass(frozen=True)
class Subgraphs:
    """The file's list of subgraphs is rewritten in place. The subgraphs stay where they are."""

    # A stream copies its bytes only while they are shared. Copies would fragment the heap.
    stream: io.BytesIO
    slots: range  # where the list's offsets lie
    places: list[int]  # where they point in the whole file
    # Where the file names a subgraph, and its number in the whole file. Copies share these two.
    mentions: dict[int, int]
    searched: set[int] = field(default_factory=set)  # the subgraphs whose calls are among them

    @classmethod
    def of(cls, content: bytes) -> "Subgraphs":
        file = TfliteFile(content)
        return cls(io.BytesIO(content), *file.subgraph_list(), file.signature_subgraphs())

    def only(self, indices: Iterable[int]) -> bytes:
        """The file with these subgraphs, renumbered. They must include all that they call."""
        numbers = {old: new for new, old in enumerate(sorted({*indices}))}
        for index in numbers.keys() - self.searched:
            for at, called in TfliteFile(self.stream.getvalue()).calls(self.places[index]).items():
                self.mentions.setdefault(at, called)
            self.searched.add(index)
        words = {at: numbers.get(old, 0) for at, old in self.mentions.copy().items()}
        words[self.slots.start - 4] = len(numbers)
        for old, slot in zip(numbers, self.slots, strict=False):
            words[slot] = self.places[old] - slot
        for at, word in words.items():
            self.stream.seek(at)
            self.stream.write(word.to_bytes(4, "little"))
        return self.stream.getvalue()

    def whole(self) -> bytes:
        return self.copy().only(range(len(self.places)))

    def copy(self) -> "Subgraphs":
        return replace(self, stream=io.BytesIO(self.stream.getvalue()))
