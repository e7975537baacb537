"""What the text layer needs to know about a model."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from kseq.core.tasks import Task
from kseq.text.rules import RULES


@dataclass(frozen=True)
class Profile:
    task: Task = "translate"
    language: str | None = None  # of the source
    recase: bool = False  # whether capitals reach the model in sentence case
    scripts: tuple[str, ...] = ()  # those that it reads; none stands for all
    calibration: Mapping[str, float] | None = None

    @classmethod
    def of(cls, metadata: Mapping[str, Any]) -> "Profile":
        """Every key is optional, since older files lack them."""
        languages, scripts = metadata.get("languages") or [], metadata.get("scripts")
        if scripts is None and languages and set(languages) <= set(RULES["latin_languages"]):
            scripts = ["Latin"]
        if not (scripts and set(scripts) <= RULES["scripts"].keys()):
            scripts = []
        return cls(
            metadata.get("task", "translate"),
            languages[0] if languages else None,
            metadata.get("recase", False),
            tuple(scripts),
            metadata.get("calibration"),
        )
