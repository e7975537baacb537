"""How each family of Hugging Face models is told which languages to translate between."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

from kseq.core.errors import KseqError, option
from kseq.workflows.distill.teacher import TeacherOptions, short_code

FAMILIES = ("marian", "m2m_100", "t5")  # config.json's `model_type`; NLLB's is "m2m_100" too

_MARIAN_TAG = re.compile(r">>(\w+)<<")
_M2M100_TAG = re.compile(r"__([a-z]{2,3})__")
_NLLB_TAG = re.compile(r"([a-z]{3}_[A-Z][a-z]{3})")
_T5_TASK = re.compile(r"translation_(\w+)_to_(\w+)")


@dataclass(frozen=True)
class Prompt:
    languages: tuple[str, str] | None
    prefix: str = ""  # text that goes before each source
    source_language: str | None = None  # as the tokenizer's `src_lang` takes it
    target_tag: str | None = None  # the token that the decoder is made to start with


def choose_prompt(
    config: Mapping[str, Any],
    vocabulary: Collection[str],
    own_languages: tuple[str | None, str | None],
    options: TeacherOptions,
) -> Prompt:
    """`own_languages` are those that a Marian tokenizer records."""
    asked = options.languages
    codes = (short_code(asked[0]), short_code(asked[1])) if asked else None
    prefix = f"{options.prefix.strip()} ".lstrip() if options.prefix else ""
    if config["model_type"] == "m2m_100":
        tags = _tags(_M2M100_TAG, vocabulary) or _tags(_NLLB_TAG, vocabulary)
        if not asked:
            raise _needs_languages()
        return Prompt(codes, prefix, _find(asked[0], tags), tags[_find(asked[1], tags)])
    if options.prefix is not None:
        return Prompt(codes, prefix)
    if config["model_type"] == "t5":
        return Prompt(codes, _t5_prefix(config, codes))
    if tags := _tags(_MARIAN_TAG, vocabulary):
        if not asked:
            raise _needs_languages()
        return Prompt(codes, f"{tags[_find(asked[1], tags)]} ")
    return Prompt(_marian_languages(own_languages, codes))


def _t5_prefix(config: Mapping[str, Any], codes: tuple[str, str] | None) -> str:
    prefixes = {
        task.groups(): settings.get("prefix", "")
        for name, settings in (config.get("task_specific_params") or {}).items()
        if (task := _T5_TASK.fullmatch(name))
    }
    if codes and codes in prefixes:
        return prefixes[codes]
    # Without the right instruction, T5 answers with something other than a translation.
    pairs = " or ".join(",".join(pair) for pair in prefixes)
    languages = f"Give {option('languages')} one of the pairs that it lists: {pairs}. Or give"
    raise KseqError(
        f"A T5 teacher needs an instruction. {languages if pairs else 'Give'} {option('prefix')} "
        "the one that it was trained with, or an empty one if it takes none."
    )


def _marian_languages(
    own: tuple[str | None, str | None], codes: tuple[str, str] | None
) -> tuple[str, str] | None:
    # A longer code may stand for a group, as "mul" and "ROMANCE" do.
    source, target = (code if len(code := short_code(name or "")) == 2 else None for name in own)
    if codes and (source not in (None, codes[0]) or target not in (None, codes[1])):
        raise KseqError(
            f"The teacher translates {own[0]} to {own[1]}, and not {codes[0]} to {codes[1]}."
        )
    return codes or ((source, target) if source and target else None)


def _tags(pattern: re.Pattern[str], vocabulary: Collection[str]) -> dict[str, str]:
    """The language tokens in a vocabulary, by the teacher's own code."""
    return {found[1]: token for token in vocabulary if (found := pattern.fullmatch(token))}


def _find(language: str, codes: Collection[str]) -> str:
    """The teacher's own code for a language."""
    if language in codes:
        return language
    found = sorted(code for code in codes if short_code(code) == short_code(language))
    # A script that is asked for is never swapped for another.
    if script := re.search(r"[-_]([A-Z][a-z]{3})\b", language):
        found = [code for code in found if "_" not in code or code.endswith(script[1])]
    if len(found) == 1:
        return found[0]
    if found:
        raise KseqError(f"The teacher has several kinds of {language!r}. Use {' or '.join(found)}.")
    raise KseqError(f"The teacher has no language {language!r}. Use: {', '.join(sorted(codes))}.")


def _needs_languages() -> KseqError:
    return KseqError(
        f"The teacher knows several languages. Give {option('languages')} the codes of the text's "
        "language and of the one to translate into."
    )
