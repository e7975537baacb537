"""Mend a model's answer, until it holds each placeholder once and nothing that it made up."""

from collections import Counter

import regex

from kseq.text.rules import RULES, expand, pattern, span_pattern
from kseq.text.source import Run, Source
from kseq.text.spans import Kind

_DIGIT_OR_SIGN = regex.compile(expand(r"\p{N}|<<SIGN>>"))


def tidy(text: str, verbatim: set[str], source: Source) -> str:
    """Drop control characters, stray placeholders, and copies of spans that the model never saw."""
    unseen = set(source.hidden)

    def keep_first(match: regex.Match[str]) -> str:
        space, mark, next_letter = match.groups()
        if mark not in unseen:
            return space if next_letter else ""
        unseen.remove(mark)
        return space + mark

    if verbatim:
        text = span_pattern().sub(lambda span: "" if span[0] in verbatim else span[0], text)
    return _squeeze(pattern("spaced_mark").sub(keep_first, pattern("control").sub(" ", text)))


def numbers_to_hide(text: str, source: Source, language: str | None) -> set[str]:
    """Those that the model changed; or all, if it made one up."""
    sent, received = Counter(source.numbers), Counter(_numbers(text))
    changed = {number for number in sent if received[number] != sent[number]}
    return changed or (set(sent) if without_new_numbers(text, source, language) != text else set())


def without_new_numbers(text: str, source: Source, language: str | None) -> str:
    """A sentence that spells a number out may come back with digits. No other may gain any."""
    if set(_numbers(text)) <= set(source.numbers):
        return text
    if words := RULES["number_words"].get(language):
        spells_one = bool(regex.search(words, source.text))
    else:
        spells_one = not source.numbers and not any(
            Kind.NUMBER in run.kinds for run in source.hidden.values()
        )
    if spells_one:
        return text

    def keep_known(number: regex.Match[str]) -> str:
        return number[0] if number[2] in source.numbers else number[1] * bool(number[3])

    return _squeeze(pattern("spaced_number").sub(keep_known, text))


def with_all_placeholders(text: str, hidden: dict[str, Run]) -> str:
    """Each stands apart from words where its span did, and those of `%s` keep their order."""
    for placeholder, run in hidden.items():
        if placeholder not in text:
            text = _insert(text, placeholder, run)
    in_order = (each for each, run in hidden.items() if Kind.POSITIONAL in run.kinds)

    def settle(match: regex.Match[str]) -> str:
        placeholder = next(in_order) if Kind.POSITIONAL in hidden[match[0]].kinds else match[0]
        run, ends, starts = hidden[placeholder], pattern("ends_joined"), pattern("starts_joined")
        # Against a letter or another span, a URL or a number would become a different one.
        left = ends.search(text[: match.start()]) and not ends.search(run.text_before)
        right = starts.search(text[match.end() :]) and not starts.search(run.text_after)
        return " " * bool(left) + placeholder + " " * bool(right)

    return pattern("placeholder").sub(settle, text)


def _insert(text: str, placeholder: str, run: Run) -> str:
    """Put `placeholder` between words, as far into `text` as it was into the source."""
    stop = pattern("final_stop").search(text)
    end = stop.start() if stop else len(text)
    words = [word for word in text[:end].split(" ") if word]
    is_placeholder = pattern("placeholder").fullmatch
    gaps = [0] + [index for index, word in enumerate(words, 1) if not is_placeholder(word)]
    passed, left = (
        len(pattern("word").findall(side)) for side in (run.text_before, run.text_after)
    )
    total = max(1, passed + left)
    index = gaps[(2 * (len(gaps) - 1) * passed + total) // (2 * total)]  # rounded half up
    # Spans that land in one gap keep their order.
    while index < len(words) and is_placeholder(words[index]) and words[index] < placeholder:
        index += 1
    words.insert(index, placeholder)
    return " ".join(words) + text[end:]


def _numbers(text: str) -> list[str]:
    """Most texts have none, which is far quicker to see by their characters."""
    return pattern("number").findall(text) if _DIGIT_OR_SIGN.search(text) else []


def _squeeze(text: str) -> str:
    return " ".join(filter(None, text.split(" ")))
