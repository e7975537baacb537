"""What every kind of model answers, whatever runs it."""

from collections.abc import Iterable, Mapping
from typing import Any, overload

from kseq.core.errors import KseqError
from kseq.core.files import PathLike
from kseq.core.results import Translation
from kseq.core.search_options import SearchOptions
from kseq.text.alignment import Attention
from kseq.text.confidence import with_confidence
from kseq.text.glossary import Glossary
from kseq.text.layer import translate_texts
from kseq.text.normalize import normalize
from kseq.text.profile import Profile
from kseq.text.vocabulary import MAX_SOURCE_BYTES, MAX_TOKENS

Terms = Mapping[str, str] | PathLike | Glossary | None


class Translator:
    """What `kseq.load` returns: a bare model of any format, behind the text layer.

    The text layer splits sentences, and keeps URLs, numbers, placeholders, tags and case.

    >>> isinstance(kseq.load("it-en"), kseq.Translator)
    True
    """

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

        Args:
            text: Any length: lines and sentences are split, and joined again.
            glossary: Fixed translations of terms: a dict, a two-column file or a `Glossary`.
            **options: `beam`, with `length_penalty` and `coverage_penalty`; and for a Keras model
                `temperature`, `top_k`, `top_p` and `seed` to sample, and a forced target `prefix`.

        >>> kseq.load("it-en").translate(["Sei libero domani?"], beam=4)
        ['Are you free tomorrow?']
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
        """As `translate`, but each result also has its `score`, `finished` and `confidence`.

        Args:
            text: As in `translate`.
            glossary: As in `translate`.
            **options: As in `translate`.

        >>> kseq.load("it-en").translate_scored("Sei libero domani?").finished
        True
        """
        search = SearchOptions.of(**options)
        self._check_options(search)
        profile = Profile.of(self.describe())
        if glossary is not None and profile.task == "transduce":
            raise KseqError("A transduce model gets each line as it is, so it takes no glossary.")
        results = translate_texts(
            as_texts(text),
            lambda sentences: self._translate_sentences(sentences, search),
            None if glossary is None else Glossary.of(glossary),
            profile=profile,
            attend=self._attend,
        )
        return results[0] if isinstance(text, str) else results

    def translate_sentences(self, sentences: Iterable[str], **options: Any) -> list[Translation]:
        """Run the bare model without the text layer, as an app that calls an export does.

        Args:
            sentences: Each is read as one sentence, and cut at the model's limits.
            **options: As in `translate`.

        >>> kseq.load("it-en").translate_sentences(["Sei libero domani?"])[0].text
        'Are you free tomorrow?'
        """
        search = SearchOptions.of(**options)
        self._check_options(search)
        sources = [*map(normalize, as_texts(sentences))]
        answers = self._translate_sentences(sources, search)
        calibration = self.describe().get("calibration")
        return [
            with_confidence(source, answer, calibration)
            for source, answer in zip(sources, answers, strict=True)
        ]

    def describe(self) -> dict[str, Any]:
        """What `kseq info` prints: the format, the languages, the size and the architecture.

        >>> kseq.load("it-en").describe()["languages"]
        ['it', 'en']
        """
        raise NotImplementedError

    def _check_options(self, options: SearchOptions) -> None:
        """Raise for an option that this kind of model cannot honour."""
        raise NotImplementedError

    def _translate_sentences(
        self, sentences: list[str], options: SearchOptions
    ) -> list[Translation]:
        """Run the bare model on normalised sentences."""
        raise NotImplementedError

    def _attend(self, source: str, target: str) -> Attention | None:
        """The model's attention as it writes `target`; None if it has none."""
        return None


def as_texts(text: str | Iterable[str]) -> list[str]:
    """One string or many, as a list."""
    texts = list(text) if isinstance(text, Iterable) and not isinstance(text, str) else [text]
    for one in texts:
        if not isinstance(one, str):
            raise KseqError(f"Expected a string or a list of strings, but found {one!r:.40}.")
    return texts


def as_sentence(sentence: str) -> str:
    if not isinstance(sentence, str):
        raise KseqError(
            f"Expected one sentence, but found {sentence!r:.40}. Call it once for each."
        )
    return sentence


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
