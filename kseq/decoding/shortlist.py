"""A lexical shortlist: the few tokens that a sentence's translation can need."""

import base64
import io
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True, eq=False)
class Shortlist:
    """A sentence's list is the `common` tokens, its own tokens, and their rows of `linked`."""

    common: np.ndarray  # [C]
    linked: np.ndarray  # [V, K], likeliest first, then padding

    def to_text(self) -> str:
        stored = io.BytesIO()
        np.savez_compressed(stored, common=self.common, linked=self.linked)
        return base64.b64encode(stored.getvalue()).decode()

    @classmethod
    def from_text(cls, text: str) -> "Shortlist":
        return cls(**np.load(io.BytesIO(base64.b64decode(text))))

    def allowed(self, source: np.ndarray) -> np.ndarray:
        """For sources [B, S], whether each token is on their lists: bool[B, V]."""
        allowed = np.zeros((len(source), len(self.linked)), bool)
        allowed[:, self.common] = True
        np.put_along_axis(allowed, source, True, axis=1)
        np.put_along_axis(allowed, self.linked[source].reshape(len(source), -1), True, axis=1)
        return allowed

    def admits(self, source: np.ndarray, target: np.ndarray) -> np.ndarray:
        """Whether each token of `target` [B, T] is on the list of its source."""
        return np.take_along_axis(self.allowed(source), target, axis=1)
