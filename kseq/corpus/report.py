"""What a reader learns beside the pairs: their languages, and what it left out."""

from collections import Counter
from dataclasses import dataclass, field

from kseq.text.pairs import Pair


@dataclass
class Report:
    name: str
    languages: Pair | None = None
    left_out: Counter[str] = field(default_factory=Counter)
    first_places: dict[str, str] = field(default_factory=dict)

    def skip(self, reason: str, place: str) -> None:
        self.left_out[reason] += 1
        self.first_places.setdefault(reason, place)

    def reasons(self) -> str:
        """For example `header or title: 1 (line 1); duplicate: 20 (first at pair 7)`."""
        return "; ".join(
            f"{reason}: {count:,} ({'first at ' * (count > 1)}{self.first_places[reason]})"
            for reason, count in self.left_out.items()
        )
