"""Plots. Each returns a Matplotlib figure: show it in a notebook, or call its `savefig`."""

import csv
import io
from collections.abc import Iterable, Mapping
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib import figure, ticker

from kseq.core.errors import KseqError
from kseq.core.files import PathLike
from kseq.core.formats import HISTORY_FILE
from kseq.evaluation.references import Example, sources_and_references
from kseq.evaluation.scores import bleu
from kseq.evaluation.tokenizers import choose_tokenizer, is_unspaced
from kseq.text.translator import Translator

_LENGTH_GROUPS = 6
_CURVES = {"loss": "loss", "accuracy": "accuracy", "bleu": "BLEU", "exact_match": "exact match"}


class Figure(figure.Figure):
    """Shows in a notebook without pyplot, which would keep every figure alive."""

    def _repr_png_(self) -> bytes:
        image = io.BytesIO()
        self.savefig(image, format="png")
        return image.getvalue()


def plot_attention(model: Any, sentence: str, **options: Any) -> Figure:
    """A heat map of where a Keras model looks as it writes each token of a translation.

    Args:
        model: A `Seq2Seq` with attention.
        sentence: One sentence, which reaches the model without the text layer.
        **options: The search options of `Translator.translate`, such as `beam`.

    >>> kseq.plot_attention(model, "Sei libero domani?").savefig("attention.png")
    """
    found = model.hypotheses(sentence, **options)
    if not found:
        raise KseqError("There is no attention to show for a blank sentence.")
    best = found[0]
    if getattr(best, "attention", None) is None:
        raise KseqError("This plot needs the .keras file or run folder of a model with attention.")
    rows, columns = best.attention.shape
    plot = Figure((2.8 + 0.35 * columns, 1.8 + 0.3 * rows), layout="constrained")
    axes = plot.subplots()
    image = axes.imshow(best.attention, cmap="Blues", vmin=0, vmax=1)
    # Users' text is never read as TeX.
    axes.set_xticks(range(columns), best.source_tokens, rotation=60, ha="left", parse_math=False)
    axes.set_yticks(range(rows), best.tokens, parse_math=False)
    axes.xaxis.tick_top()
    axes.set(xlabel="source", ylabel="translation")
    plot.colorbar(image, label="attention", shrink=0.8)
    return plot


def plot_history(history: Any) -> Figure:
    """Training curves: loss, accuracy, BLEU and exact match by epoch, where they were recorded.

    Args:
        history: What `fit` returned, or the path of a run folder or of its history.csv.

    >>> kseq.plot_history(model.fit(batches, verbose=0)).axes[0].get_title()
    'loss'
    """
    curves = history.history if hasattr(history, "history") else _read_history(history)
    names = [n for n in _CURVES if n in curves or f"val_{n}" in curves]
    if not names:
        raise KseqError("The history has no finished epoch to plot.")
    plot = Figure((3.6 * len(names), 3), layout="constrained")
    for axes, name in zip(plot.subplots(1, len(names), squeeze=False)[0], names, strict=True):
        for key, label, colour in ((name, "training", "C0"), (f"val_{name}", "validation", "C1")):
            if key in curves:
                epochs = curves.get("epoch", range(1, len(curves[key]) + 1))
                axes.plot(epochs, curves[key], ".-", label=label, color=colour)
        axes.xaxis.set_major_locator(ticker.MaxNLocator(6, integer=True))
        axes.set(xlabel="epoch", title=_CURVES[name])
        axes.legend()
    return plot


def plot_bleu_by_length(
    models: Translator | Mapping[str, Translator],
    pairs: Iterable[Example],
    *,
    tokenize: str | None = None,
    **options: Any,
) -> Figure:
    """BLEU against the source's length, in up to six groups of about equal size.

    Length is in words, or in characters for single words and for scripts without spaces.

    Args:
        models: One model, or a dict of named ones, which get a line each.
        pairs: As in `evaluate`.
        tokenize: As in `evaluate`.
        **options: Those of `Translator.translate`, such as `beam`.

    >>> kseq.plot_bleu_by_length({"tiny": model}, valid).savefig("by-length.png")
    """
    sources, references = sources_and_references(pairs)
    tokenize = choose_tokenizer(tokenize, chain(*references))  # once, so that the groups compare
    unit, lengths = "words", np.array([len(source.split()) for source in sources])
    if lengths.max() <= 1 or is_unspaced(sources):
        unit, lengths = "characters", np.array([len(source) for source in sources])
    shares = np.linspace(0, 1, _LENGTH_GROUPS + 1)[1:]
    group_of = np.searchsorted(np.quantile(lengths, shares, method="lower"), lengths)
    groups = [np.flatnonzero(group_of == group) for group in np.unique(group_of)]
    labels = ["–".join(map(str, sorted({min(lengths[g]), max(lengths[g])}))) for g in groups]

    plot = Figure((6.4, 3.6), layout="constrained")
    axes = plot.subplots()
    for name, model in models.items() if isinstance(models, Mapping) else [("", models)]:
        texts = model.translate(sources, **options)
        scores = [
            bleu([texts[i] for i in rows], [references[i] for i in rows], tokenize)
            for rows in groups
        ]
        axes.plot(labels, scores, "o-", label=name.replace("$", r"\$"))
    axes.set(xlabel=f"source length in {unit}", ylabel="BLEU", ylim=(0, None))
    if isinstance(models, Mapping):
        plot.legend(loc="outside right upper")
    return plot


def _read_history(run: PathLike) -> dict[str, list[float]]:
    path = Path(run, HISTORY_FILE) if Path(run).is_dir() else Path(run)
    with path.open(encoding="utf-8-sig", newline="") as file:
        try:
            rows = list(csv.DictReader(file))
            return {name: [float(row[name]) for row in rows] for name in (rows[0] if rows else ())}
        except (ValueError, TypeError, csv.Error) as error:
            raise KseqError(f"{path} is not a run's history.csv. Name a run folder.") from error
