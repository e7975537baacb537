"""What a sample of a column's cells shows it to hold."""

import math
import re
from collections.abc import Sequence
from itertools import pairwise
from statistics import fmean

_NUMBER = re.compile(r"[#+-]?\d[\d.,:/-]*%?")
# A link, a file's name, or a key such as `menu.open` or `doc_12`.
_IDENTIFIER = re.compile(r"\w+://\S+|[A-Za-z0-9-]+(?:[._/:][A-Za-z0-9-]+)+")


class Contents:
    def __init__(self, rows: Sequence[Sequence[str]], index: int) -> None:
        self.cells = [row[index].strip() if index < len(row) else "" for row in rows]
        self.filled = [cell for cell in self.cells if cell]

    @property
    def has_letters(self) -> bool:
        return any(character.isalpha() for cell in self.filled for character in cell)

    @property
    def has_phrases(self) -> bool:
        return any(" " in cell for cell in self.filled)

    @property
    def is_numbers(self) -> bool:
        return bool(self.filled) and all(map(_NUMBER.fullmatch, self.filled))

    @property
    def is_row_numbers(self) -> bool:
        if len(self.filled) < 3 or not all(c.isdecimal() and len(c) < 20 for c in self.filled):
            return False
        return all(int(b) == int(a) + 1 for a, b in pairwise(self.filled))

    @property
    def is_labels(self) -> bool:
        """Identifiers, or a few short values that repeat, such as the name of a domain."""
        if self.filled and all(map(_IDENTIFIER.fullmatch, self.filled)):
            return self.has_letters
        values, count = set(self.filled), len(self.filled)
        few = len(values) == 1 < count or 0 < len(values) <= min(count // 4, 50)
        return few and not any(value.count(" ") > 2 or value[-1] in ".!?" for value in values)

    @property
    def is_text(self) -> bool:
        return 2 * len(self.filled) >= len(self.cells) and self.has_letters and not self.is_labels

    def misfit(self, other: "Contents") -> float:
        """How far the lengths differ, row by row. A translation's is near 0.2."""
        rows = zip(self.cells, other.cells, strict=True)
        return fmean(abs(math.log(_length(a) / _length(b))) for a, b in rows)


def _length(cell: str) -> int:
    # In bytes, Chinese is about as long as English. The 2 evens out short words.
    return len(cell.encode(errors="replace")) + 2
