"""What a reader learns beside the pairs: their languages, what it left out, and its doubts."""

from collections import Counter
from dataclasses import dataclass, field

from kseq.core.tasks import Task
from kseq.text.pairs import Pair


@dataclass
class Report:
    name: str
    languages: Pair | None = None
    task: Task = "translate"
    left_out: Counter[str] = field(default_factory=Counter)
    first_places: dict[str, str] = field(default_factory=dict)
    doubts: dict[str, tuple[int, str]] = field(default_factory=dict)  # how often, and first where

    def skip(self, reason: str, place: str) -> None:
        self.left_out[reason] += 1
        self.first_places.setdefault(reason, place)

    def doubt(self, message: str, place: str = "") -> None:
        """Note something that was read, but perhaps not as its author meant."""
        count, first = self.doubts.get(message, (0, place))
        self.doubts[message] = count + 1, first

    def include(self, part: "Report", file: str) -> None:
        self.languages = self.languages or part.languages
        self.left_out += part.left_out
        for reason, place in part.first_places.items():
            self.first_places.setdefault(reason, f"{file}, {place}")
        for message, (count, place) in part.doubts.items():
            earlier, first = self.doubts.get(message, (0, f"{file}, {place}".removesuffix(", ")))
            self.doubts[message] = earlier + count, first

    def warnings(self) -> list[str]:
        return [
            f"Check {place}{f' and {count - 1:,} more' * (count > 1)}: {message}"
            if place
            else message
            for message, (count, place) in self.doubts.items()
        ]

    def reasons(self) -> str:
        """For example `header or title: 1 (line 1); duplicate: 20 (first at pair 7)`."""
        return "; ".join(
            f"{reason}: {count:,} ({'first at ' * (count > 1)}{self.first_places[reason]})"
            for reason, count in self.left_out.items()
        )
