"""The sequence of sentence pairs that `read_corpus` returns."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import compress
from typing import overload

from kseq.core.tasks import Task
from kseq.corpus.report import Pair, Report
from kseq.corpus.split import held_out, overlaps
from kseq.text.normalize import normalize
from kseq.text.pairs import as_pairs_of_text


def pack(source: str, target: str) -> bytes:
    """One object for a normalised pair, which takes half the memory of a tuple of strings."""
    return f"{source}\t{target}".encode()


def _unpack(row: bytes) -> Pair:
    source, _, target = row.decode().partition("\t")
    return source, target


class Corpus(Sequence[Pair]):
    """A read-only sequence of (source, target) pairs. Make one with `read_corpus`.

    Args:
        rows: Each pair in UTF-8, its sides joined by a tab.
        report: What the reader learned beside the pairs.

    >>> corpus = kseq.read_corpus([("Ciao", "Hello"), ("Grazie", "Thanks")])
    >>> len(corpus), corpus[0]
    (2, ('Ciao', 'Hello'))
    """

    def __init__(self, rows: list[bytes], report: Report) -> None:
        self._rows = rows
        self._report = report

    @property
    def languages(self) -> Pair | None:
        """The codes of the source and target languages, where the file says.

        >>> kseq.read_corpus([{"Italian": "Ciao", "English": "Hello"}]).languages
        ('it', 'en')
        """
        return self._report.languages

    @property
    def task(self) -> Task:
        """What the pairs were read for: "translate" or "transduce".

        >>> kseq.read_corpus([("12", "twelve")], task="transduce").task
        'transduce'
        """
        return self._report.task

    def summary(self) -> str:
        """How many pairs there are, how many were left out for each reason, and what to check.

        >>> kseq.read_corpus([("Ciao", "Hello")]).summary()
        'Read 1 pair from a list.'
        """
        report = self._report
        languages = " ({} to {})".format(*report.languages) if report.languages else ""
        text = f"Read {len(self):,} pair{'s' * (len(self) != 1)}{languages} from {report.name}."
        if report.left_out:
            text += f"\nLeft out {report.left_out.total():,} more. {report.reasons()}."
        return "\n".join([text, *report.warnings()])

    def split(
        self, valid_size: int | None = None, seed: int = 0, *, task: Task | None = None
    ) -> tuple["Corpus", "Corpus"]:
        """Give a training and a validation part, by default a tenth and at most 2,000 pairs.

        Pairs that share a source or a target, ignoring case, spaces and punctuation, land in the
        same part, so the validation part may miss `valid_size` where groups are large.

        Args:
            valid_size: How many pairs to hold out.
            seed: Decides which pairs are held out.
            task: In place of the corpus's own. With "transduce", only pairs with an identical
                source stay together.

        >>> corpus = kseq.read_corpus([("Sì", "Yes"), ("Ciao", "Hi"), ("Tè", "Tea")])
        >>> rest, held_out = corpus.split(1)
        >>> len(rest), len(held_out)
        (2, 1)
        """
        valid = held_out(self, valid_size, seed, task or self.task)
        return self._part(compress(self._rows, ~valid)), self._part(compress(self._rows, valid))

    def overlap(self, other: Iterable[Pair]) -> int:
        """How many pairs of `other` have their source or target here, compared as in `split`.

        Args:
            other: (source, target) pairs, such as a test set.

        >>> kseq.read_corpus([("Ciao", "Hello")]).overlap([("ciao!", "Hi"), ("Sì", "Yes")])
        1
        """
        theirs = [(normalize(source), normalize(target)) for source, target in other]
        return next(overlaps(self, [theirs], self.task))

    def _part(self, rows: Iterable[bytes]) -> "Corpus":
        return Corpus(list(rows), Report(f"part of {self._report.name}", self.languages, self.task))

    @overload
    def __getitem__(self, index: int) -> Pair: ...
    @overload
    def __getitem__(self, index: slice) -> "Corpus": ...
    def __getitem__(self, index: int | slice) -> "Pair | Corpus":
        if isinstance(index, slice):
            return self._part(self._rows[index])
        return _unpack(self._rows[index])

    def __iter__(self) -> Iterator[Pair]:
        return map(_unpack, self._rows)

    def __len__(self) -> int:
        return len(self._rows)

    def __repr__(self) -> str:
        return f"<Corpus of {len(self):,} pairs from {self._report.name}>"


def checked_pairs(pairs: Iterable[Pair]) -> Sequence[Pair]:
    """A `Corpus` as it is, since a list of its pairs would take twice the memory."""
    return pairs if isinstance(pairs, Corpus) else as_pairs_of_text(pairs)
