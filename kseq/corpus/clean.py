"""Which pairs would do a model more harm than good."""

from kseq.core.tasks import Task

# A word is at least one token, and a model takes 127 tokens a side.
MAX_WORDS = 127
MAX_CHARACTERS = 1000


def flaw(source: str, target: str, task: Task) -> str | None:
    """Name the reason to drop a normalised pair, if there is one."""
    if not source or not target:
        return "empty side"
    if _too_long(source) or _too_long(target):
        return "too long"
    if task == "transduce":  # a number is far shorter than its name
        return None
    # Characters undercount Chinese, Japanese and Korean, and bytes overcount Hindi and Thai,
    # so a pair has to be lopsided by both measures.
    if _lopsided(len(source), len(target)) and _lopsided(*map(_bytes, (source, target))):
        return "wild length ratio"
    return None


def _too_long(text: str) -> bool:
    return len(text) > MAX_CHARACTERS or text.count(" ") >= MAX_WORDS


def _lopsided(first: int, second: int) -> bool:
    # The allowance spares short sentences, whose ratios mean little.
    return first > 3 * second + 30 or second > 3 * first + 30


def _bytes(text: str) -> int:
    return len(text.encode())
