"""Train an RNN encoder-decoder translator, and ship it as a SavedModel or one .tflite.

Names are imported on first use, so that translating with a .tflite never loads TensorFlow.
"""

import importlib
import os
import platform
import sys
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from kseq.corpus import Corpus, read_corpus
    from kseq.corpus.phrasebook import phrasebook
    from kseq.errors import KseqError
    from kseq.evaluation.plots import plot_attention, plot_bleu_by_length, plot_history
    from kseq.evaluation.scores import evaluate
    from kseq.export.saved_model import export_saved_model
    from kseq.export.tflite import export_tflite
    from kseq.loading import load
    from kseq.seq2seq import Seq2Seq
    from kseq.text.tokenizer import Tokenizer
    from kseq.text.translation import Hypothesis, Translation
    from kseq.training.callbacks import ValidationBleu

__version__ = "0.1.0"
__all__ = [
    "Corpus",
    "Hypothesis",
    "KseqError",
    "Seq2Seq",
    "Tokenizer",
    "Translation",
    "ValidationBleu",
    "evaluate",
    "export_saved_model",
    "export_tflite",
    "load",
    "phrasebook",
    "plot_attention",
    "plot_bleu_by_length",
    "plot_history",
    "read_corpus",
]

_HOMES = {
    "corpus": ("Corpus", "read_corpus"),
    "corpus.phrasebook": ("phrasebook",),
    "errors": ("KseqError",),
    "evaluation.plots": ("plot_attention", "plot_bleu_by_length", "plot_history"),
    "evaluation.scores": ("evaluate",),
    "export.saved_model": ("export_saved_model",),
    "export.tflite": ("export_tflite",),
    "loading": ("load",),
    "seq2seq": ("Seq2Seq",),
    "text.tokenizer": ("Tokenizer",),
    "text.translation": ("Hypothesis", "Translation"),
    "training.callbacks": ("ValidationBleu",),
}


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names:
            return getattr(importlib.import_module(f"kseq.{module}"), name)
    raise AttributeError(f"module 'kseq' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__


if platform.machine() == "x86_64":
    # TensorFlow leaves oneDNN off on older x86 processors, where it trains far faster too.
    os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "1")

if sys.modules.get("keras"):
    # Keras is paid for already, so register Seq2Seq for `keras.models.load_model`.
    importlib.import_module("kseq.seq2seq")
