"""Read, clean, split and fetch sentence pairs."""

from kseq.corpus.pairs import Corpus
from kseq.corpus.read import read_corpus

__all__ = ["Corpus", "read_corpus"]
