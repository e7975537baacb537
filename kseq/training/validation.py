"""Callbacks that measure BLEU while a model trains, and keep the best one."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np

from kseq.core.errors import KseqError
from kseq.core.files import PathLike
from kseq.core.tasks import DECIDING_METRIC
from kseq.corpus.pairs import checked_pairs
from kseq.evaluation.scores import evaluate, sides
from kseq.model.precision import plain_copy
from kseq.text.pairs import Pair
from kseq.training.progress import Progress, RunCallback
from kseq.training.state import is_finite

ValidationSets = Iterable[Pair] | Mapping[str, Iterable[Pair]]


class ValidationBleu(RunCallback):
    """Adds `val_bleu` to the logs after each epoch, for `EarlyStopping` and the like to watch.

    Args:
        pairs: Validation pairs, or a dict of named sets. With several, each gets its own
            `val_bleu_NAME`, and `val_bleu` is their mean. A model whose task is "transduce" also
            gets `val_exact_match`, in the same way.
        **options: Those of `kseq.evaluate`.

    >>> bleu = kseq.ValidationBleu({"short": valid[:5], "other": valid[5:]})
    >>> history = model.fit(batches, callbacks=[bleu], verbose=0).history
    >>> sorted(name for name in history if "bleu" in name)
    ['val_bleu', 'val_bleu_other', 'val_bleu_short']
    """

    stage = 2

    def __init__(self, pairs: ValidationSets, **options: Any) -> None:
        super().__init__()
        named = pairs if isinstance(pairs, Mapping) else {"": pairs}
        self._sets = {name: checked_pairs(each) for name, each in named.items()}
        self._options = options
        for each in self._sets.values() or [[]]:
            sides(each)  # refuses an empty set now, and not after the first epoch

    def on_train_begin(self, logs: Any = None) -> None:
        evaluate(self.model, [("", "")], **self._options)  # a wrong option fails now, not later

    def on_epoch_end(self, epoch: int, logs: Any = None) -> None:
        logs.update(self.scores())

    def scores(self) -> dict[str, float]:
        """What the logs would gain now."""
        found = {
            name: evaluate(self.model, pairs, **self._options) for name, pairs in self._sets.items()
        }
        logs: dict[str, float] = {}
        for metric in dict.fromkeys(["bleu", DECIDING_METRIC[self.model.task]]):
            each = {f"val_{metric}_{name}": getattr(found[name], metric) for name in found}
            logs |= {f"val_{metric}": fmean(each.values())} | (each if len(each) > 1 else {})
        return logs


class KeepBest(ValidationBleu):
    """A `ValidationBleu` that also saves the best model, and tries checkpoint averaging.

    When training ends, the mean of the last few epochs' weights is saved if it scores as well.
    The model in memory keeps its last weights; open the best with `kseq.load(path)`.

    Args:
        pairs: Validation pairs, or a dict of named sets, whose mean BLEU decides; or their exact
            match, if the model's task is "transduce".
        path: The .keras file to write, in float32 and without an optimizer. None writes nothing.
        average: How many epochs' weights to average.
        patience: Stop after this many epochs without a better score.
        **options: Those of `kseq.evaluate`.

    >>> _ = model.fit(batches, epochs=2, callbacks=[kseq.KeepBest(valid, "best.keras")], verbose=0)
    >>> best = kseq.load("best.keras")
    """

    def __init__(
        self,
        pairs: ValidationSets,
        path: PathLike | None,
        *,
        average: int = 3,
        patience: int | None = None,
        **options: Any,
    ) -> None:
        super().__init__(pairs, **options)
        if path is not None and Path(path).suffix != ".keras":
            raise KseqError(f"A model is saved as a .keras file, so rename {path}.")
        if average < 1 or (patience is not None and patience < 1):
            raise KseqError("average and patience count epochs: use at least 1.")
        self._path = path and Path(path).expanduser()
        self._average, self._patience = average, patience

    def attach(self, progress: Progress) -> None:
        super().attach(progress)
        progress.stop_checks.append(self._out_of_patience)

    def on_epoch_end(self, epoch: int, logs: Any = None) -> None:
        if self.progress.failed:
            return
        super().on_epoch_end(epoch, logs)
        position = self.progress.position
        position.history.append({name: float(value) for name, value in logs.items()})
        position.recent = [*position.recent, self.model.get_weights()][-self._average :]
        self._keep_if_best(logs[self._monitor])
        self.model.stop_training |= self._out_of_patience()

    def on_train_end(self, logs: Any = None) -> None:
        recent = self.progress.position.recent
        if len(recent) > 1 and not self.progress.failed:
            last = self.model.get_weights()
            self.model.set_weights([np.mean(each, axis=0) for each in zip(*recent, strict=True)])
            try:
                self._keep_if_best(self.scores()[self._monitor])
            finally:
                self.model.set_weights(last)

    def close(self) -> None:
        """A run that ends before its first validation still leaves a model."""
        position = self.progress.position
        if position.step and not position.history and is_finite(self.model):
            self._keep_if_best(-1.0)

    @property
    def _monitor(self) -> str:
        return f"val_{DECIDING_METRIC[self.model.task]}"

    def _keep_if_best(self, score: float) -> None:
        if score >= self.progress.position.best_bleu:
            self.progress.position.best_bleu = score
            if self._path:
                plain_copy(self.model).save(self._path)

    def _out_of_patience(self) -> bool:
        scores = [row[self._monitor] for row in self.progress.position.history]
        since_best = len(scores) - 1 - scores.index(max(scores)) if scores else 0
        return self._patience is not None and since_best >= self._patience
