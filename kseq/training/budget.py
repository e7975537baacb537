"""Training for a given time, or on a given number of tokens."""

import math

from kseq.core.errors import KseqError
from kseq.training.config import TrainingConfig
from kseq.training.progress import Progress, RunCallback


class Budget(RunCallback):
    """Ends training after a time or a number of tokens, and fits the rate's schedule to that.

    Without `epochs`, `fit` runs until the budget is spent. With it, the first limit ends the run.

    Args:
        minutes: Counted from the end of the first step, which compiles the model.
        tokens: Counting each pair's longer side. It needs the batches of `model.dataset`.

    >>> _ = model.fit(batches, callbacks=[kseq.Budget(minutes=0.01)], verbose=0)
    """

    def __init__(self, minutes: float | None = None, tokens: int | None = None) -> None:
        super().__init__()
        if minutes is None and tokens is None:
            raise KseqError("A Budget needs minutes or tokens, as in Budget(minutes=15).")
        TrainingConfig(minutes=minutes, tokens=tokens)  # checks them
        self.minutes, self.tokens = minutes, tokens

    def attach(self, progress: Progress) -> None:
        if self.minutes is not None:
            progress.last_second = 60 * self.minutes
        if self.tokens is not None:
            if progress.batch_tokens is None:
                raise KseqError("A budget of tokens needs the batches of model.dataset(pairs).")
            steps = math.ceil(self.tokens / progress.batch_tokens)
            progress.last_step = min(progress.last_step, steps)
