"""Train an RNN encoder-decoder translator, and ship it as a SavedModel or one .tflite.

Names are imported on first use, so that translating with a .tflite never loads TensorFlow.
"""

import importlib
import os
import platform
import sys
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from kseq.core.errors import KseqError
    from kseq.core.results import Hypothesis, Translation
    from kseq.corpus import Corpus, read_corpus
    from kseq.corpus.mix import Mix
    from kseq.corpus.phrasebook import phrasebook
    from kseq.evaluation.plots import plot_attention, plot_bleu_by_length, plot_history
    from kseq.evaluation.scores import evaluate
    from kseq.seq2seq import Seq2Seq
    from kseq.text.glossary import Glossary
    from kseq.text.tokenizer import Tokenizer
    from kseq.text.translator import Translator
    from kseq.training.budget import Budget
    from kseq.training.checkpoint import Checkpoint
    from kseq.training.validation import KeepBest, ValidationBleu
    from kseq.workflows.distill import distill
    from kseq.workflows.export import export_saved_model, export_tflite
    from kseq.workflows.load import load
    from kseq.workflows.train import train

__version__ = "0.2.0"
__all__ = [
    "Budget",
    "Checkpoint",
    "Corpus",
    "Glossary",
    "Hypothesis",
    "KeepBest",
    "KseqError",
    "Mix",
    "Seq2Seq",
    "Tokenizer",
    "Translation",
    "Translator",
    "ValidationBleu",
    "distill",
    "evaluate",
    "export_saved_model",
    "export_tflite",
    "load",
    "phrasebook",
    "plot_attention",
    "plot_bleu_by_length",
    "plot_history",
    "read_corpus",
    "train",
]

_HOMES = {
    "core.errors": ("KseqError",),
    "core.results": ("Hypothesis", "Translation"),
    "corpus": ("Corpus", "read_corpus"),
    "corpus.mix": ("Mix",),
    "corpus.phrasebook": ("phrasebook",),
    "evaluation.plots": ("plot_attention", "plot_bleu_by_length", "plot_history"),
    "evaluation.scores": ("evaluate",),
    "seq2seq": ("Seq2Seq",),
    "text.glossary": ("Glossary",),
    "text.tokenizer": ("Tokenizer",),
    "text.translator": ("Translator",),
    "training.budget": ("Budget",),
    "training.checkpoint": ("Checkpoint",),
    "training.validation": ("KeepBest", "ValidationBleu"),
    "workflows.distill": ("distill",),
    "workflows.export": ("export_saved_model", "export_tflite"),
    "workflows.load": ("load",),
    "workflows.train": ("train",),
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
    # It caches a kernel for each shape, and batches of varied lengths fill 1.7 GB with them.
    os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "32")

if sys.modules.get("keras"):
    # Keras is paid for already, so register Seq2Seq for `keras.models.load_model`.
    importlib.import_module("kseq.seq2seq")
