"""What every kind of model answers, whatever runs it."""

from collections.abc import Iterable, Mapping
from typing import Any, overload

from kseq.errors import KseqError
from kseq.files import PathLike
from kseq.text.glossary import Glossary
from kseq.text.layer import translate_texts
from kseq.text.search_options import SearchOptions
from kseq.text.translation import Translation
from kseq.text.vocabulary import MAX_SOURCE_BYTES, MAX_TOKENS

Terms = Mapping[str, str] | PathLike | Glossary | None


class Translator:
    """The text layer in front of a bare model, which a subclass supplies."""

    @overload
    def translate(self, text: str, *, glossary: Terms = None, **options: Any) -> str: ...
    @overload
    def translate(
        self, text: Iterable[str], *, glossary: Terms = None, **options: Any
    ) -> list[str]: ...
    def translate(
        self, text: str | Iterable[str], *, glossary: Terms = None, **options: Any
    ) -> str | list[str]:
        """Translate a string to a string, or a list to a list.

        Options: `beam`, with `length_penalty` and `coverage_penalty`; and for a Keras model
        `temperature`, `top_k`, `top_p` and `seed` to sample, and a forced target `prefix`.
        """
        result = self.translate_scored(text, glossary=glossary, **options)
        return result.text if isinstance(result, Translation) else [one.text for one in result]

    @overload
    def translate_scored(
        self, text: str, *, glossary: Terms = None, **options: Any
    ) -> Translation: ...
    @overload
    def translate_scored(
        self, text: Iterable[str], *, glossary: Terms = None, **options: Any
    ) -> list[Translation]: ...
    def translate_scored(
        self, text: str | Iterable[str], *, glossary: Terms = None, **options: Any
    ) -> Translation | list[Translation]:
        """As `translate`, but each result also has its `score` and whether it `finished`."""
        search = SearchOptions.of(**options)
        self._check_options(search)
        results = translate_texts(
            as_texts(text),
            lambda sentences: self._translate_sentences(sentences, search),
            None if glossary is None else Glossary.of(glossary),
        )
        return results[0] if isinstance(text, str) else results

    def _check_options(self, options: SearchOptions) -> None:
        """Raise for an option that this kind of model cannot honour."""
        raise NotImplementedError

    def _translate_sentences(
        self, sentences: list[str], options: SearchOptions
    ) -> list[Translation]:
        """Run the bare model on normalised sentences."""
        raise NotImplementedError

    def _describe(self) -> dict[str, Any]:
        """What `kseq info` prints."""
        raise NotImplementedError


def as_texts(text: str | Iterable[str]) -> list[str]:
    """One string or many, as a list."""
    texts = list(text) if isinstance(text, Iterable) and not isinstance(text, str) else [text]
    for one in texts:
        if not isinstance(one, str):
            raise KseqError(f"Expected a string or a list of strings, but found {one!r:.40}.")
    return texts


def as_pairs(
    sources: str | Iterable[str], targets: str | Iterable[str]
) -> tuple[list[str], list[str]]:
    sources, targets = as_texts(sources), as_texts(targets)
    if len(sources) != len(targets):
        raise KseqError(f"There are {len(sources)} sources but {len(targets)} targets.")
    return sources, targets


def refuse_cut(texts: list[str], whole: Iterable[bool]) -> None:
    """For calls whose result has no way to say that a text was cut."""
    for text, fits in zip(texts, whole, strict=True):
        if not fits:
            raise KseqError(
                f"The input at {text[:30]!r} is over the limit of {MAX_TOKENS - 1} tokens or "
                f"{MAX_SOURCE_BYTES} bytes. Pass one sentence at a time."
            )
