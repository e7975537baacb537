"""`kseq.train`: from pairs to a run folder with the best model."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from kseq.core.console import say
from kseq.core.errors import KseqError, option
from kseq.core.files import PathLike
from kseq.core.tasks import Task
from kseq.corpus import Corpus, read_corpus
from kseq.corpus.mix import Mix, as_training_pairs
from kseq.corpus.pairs import checked_pairs
from kseq.corpus.split import overlaps
from kseq.text.pairs import Pair
from kseq.training.task_hint import sign_of_transduction
from kseq.workflows.plan import plan_run

if TYPE_CHECKING:
    from kseq.seq2seq import Seq2Seq


def train(
    pairs: Iterable[Pair],
    out: PathLike,
    *,
    valid: Iterable[Pair] | Mapping[str, Iterable[Pair]] | None = None,
    base: PathLike | None = None,
    resume: bool = False,
    languages: Sequence[str] | None = None,
    callbacks: Iterable[Any] = (),
    verbose: bool = True,
    **settings: Any,
) -> "Seq2Seq":
    """Do all that `kseq train` does, and return the best model.

    It learns a vocabulary, trains with noise and copy examples, validates, keeps checkpoints and
    the best model in `out`, and learns a shortlist.

    Args:
        pairs: (source, target) pairs, or a `Mix` of corpora with weights.
        out: The run folder. It must be new or empty, unless `resume` is set.
        valid: Validation pairs, or a dict of named sets, whose mean BLEU picks the best model. By
            default, some of `pairs` are held out.
        base: A model to fine-tune: a run folder, a .keras file, "it-en" or "en-it".
        resume: Go on with the run in `out`, or start one if there is none.
        languages: The codes of the source and target languages, to record in the model.
        callbacks: Keras callbacks of your own. To them, an epoch runs up to the next validation.
        verbose: Report progress on stderr.
        **settings: `task`, `preset`, architecture options and training settings, as in a TOML file;
            docs/training.md lists them.

    >>> best = kseq.train(train, "run", valid=valid, width=16, layers=1, epochs=1, verbose=False)
    >>> isinstance(best.translate("Sono libero."), str)
    True
    """
    if isinstance(pairs, Corpus) and pairs.task != "translate":
        settings.setdefault("task", pairs.task)
    plan = plan_run(out, settings, base, resume, languages)
    task = plan.training.task
    tell = say if verbose else lambda message: None
    if resume and plan.stored is None:
        tell(f"There is no run to resume in {out}, so this starts one.")
    training, sets = _with_validation(as_training_pairs(pairs), valid, task)
    held_out = sum(map(len, sets.values()))
    tell(f"Training on {len(training):,} pairs, and validating on {held_out:,}.")
    is_new_translator = task == "translate" and "task" not in settings and not (base or plan.stored)
    if is_new_translator and (sign := sign_of_transduction(training)):
        tell(
            f"Warning: these pairs do not look like translations: {sign}. For sounds, scripts, "
            f"dates or commands, stop and use {option('task', 'transduce')}."
        )
    if valid is not None and verbose:
        for name, shared in zip(sets, overlaps(training, sets.values(), task), strict=True):
            if shared:
                where = f" in {name}" if len(sets) > 1 else ""
                say(
                    f"Warning: {shared:,} of {len(sets[name]):,} validation pairs{where} overlap "
                    "the training pairs, so their scores will flatter the model. Leave out "
                    f"{option('valid')} for a clean split."
                )

    from kseq.workflows.run import run

    return run(plan, training, sets, list(callbacks), verbose)


def _with_validation(
    pairs: Sequence[Pair], valid: Any, task: Task
) -> tuple[Sequence[Pair], dict[str, Sequence[Pair]]]:
    if valid is None:
        whole = pairs if isinstance(pairs, Corpus | Mix) else read_corpus(pairs, clean=False)
        pairs, valid = whole.split(task=task)
    named = valid if isinstance(valid, Mapping) else {"valid": valid}
    sets = {name: checked_pairs(each) for name, each in named.items()}
    if not (pairs and sets and all(sets.values())):
        raise KseqError("There are no pairs to train on, or none to validate on.")
    return pairs, sets
