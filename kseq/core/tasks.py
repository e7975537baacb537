"""What a model is for: translating text, or mapping any short sequence to another."""

from typing import Literal

Task = Literal["translate", "transduce"]
