"""The form in which every model sees text."""

import unicodedata

# Private-use characters that are one token each in every vocabulary. The text layer swaps a span
# that must survive (a URL, a tag) for one of them, and copy examples teach the model to carry it.
PLACEHOLDERS = tuple(chr(0xE000 + index) for index in range(8))


def normalize(text: str) -> str:
    """Drop NUL, collapse white space and apply NFC."""
    return unicodedata.normalize("NFC", " ".join(text.replace("\0", "").split()))
