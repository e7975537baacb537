"""Carrying a planned run out: one call to stock `fit`, with callbacks."""

import base64
import dataclasses
import json
import math
import shutil
from collections.abc import Sequence
from contextlib import nullcontext
from typing import Any

import keras

from kseq.core.console import say
from kseq.core.errors import KseqError, option
from kseq.core.files import SCRATCH_PREFIX, atomic_path, locked_folder
from kseq.core.formats import CHECKPOINT_FILE, FORMAT_VERSIONS, MODEL_FILE, RUN_FILE
from kseq.model.backend import BACKEND
from kseq.model.config import ModelConfig
from kseq.model.precision import dtype_policy, plain_copy
from kseq.seq2seq import Seq2Seq
from kseq.text.pairs import Pair
from kseq.text.tokenizer import Tokenizer
from kseq.training import datasets
from kseq.training.batches import Batches
from kseq.training.budget import Budget
from kseq.training.checkpoint import Checkpoint, save_checkpoint
from kseq.training.config import TRANSDUCTION_DROPOUT, TrainingConfig
from kseq.training.machine import Devices, KeepFreedMemory, fastest_precision, out_of_memory_named
from kseq.training.optimizer import LEARNING_RATE
from kseq.training.progress import ENDLESS, Position, Progress, RunCallback
from kseq.training.shortlist import SMALLEST_VOCABULARY, ShortlistFromData
from kseq.training.symbols import symbol_tokenizer
from kseq.training.validation import KeepBest
from kseq.training.vocabulary_transfer import transfer_weights
from kseq.workflows.load import load, warn_if_reversed
from kseq.workflows.plan import RunPlan, file_fingerprint, fingerprint
from kseq.workflows.run_log import ConsoleReport, HistoryFiles

_FINE_TUNING_RATE = LEARNING_RATE / 5
_LARGE_CORPUS = 200_000  # pairs: too many for a preset to learn by heart, so dropout only slows it
_VALIDATION_STEPS = 1000  # a long epoch is also validated this often
_FEWEST_STEPS, _FEWEST_EPOCHS = 1000, 8  # of a run whose length the user leaves open
_TRANSDUCTION_EPOCHS, _TRANSDUCTION_TOKENS = 40, 6_000_000  # the same; the first reached ends it


def run(
    plan: RunPlan,
    train: Sequence[Pair],
    valid: dict[str, Sequence[Pair]],
    callbacks: list[Any],
    verbose: bool,
) -> Seq2Seq:
    """Train to the end, and return the best model. Of several workers, only the chief writes."""
    data = fingerprint(train, *valid.values())
    if plan.stored is not None and plan.stored["data"] != data:
        raise KseqError(
            f"The run in {plan.folder} was started on other pairs or weights. Name the same ones, "
            f"or fine-tune it on these with {option('from', str(plan.folder))}."
        )
    devices = Devices(timed=plan.training.minutes is not None)
    rate = LEARNING_RATE if plan.base is None else _FINE_TUNING_RATE
    config = dataclasses.replace(plan.training, learning_rate=plan.training.learning_rate or rate)
    with locked_folder(plan.folder) if devices.chief else nullcontext():
        if plan.stored is None and (plan.folder / RUN_FILE).exists():
            raise KseqError(f"Another run has just used {plan.folder}. Choose another folder.")
        keras.utils.set_random_seed(config.seed)
        with devices.scope():
            model = _compiled_model(plan, config, train, devices)
        batches = Batches(
            model.tokenizer,
            train,
            config,
            fixed_shapes=BACKEND == "jax",
            legacy=plan.legacy,
            # With so few pieces, a small batch's step is nearly all overhead.
            size_factor=2 if config.task == "transduce" else 1,
        )
        if devices.chief:
            _start_folder(plan, config, model, data)
        inherited = model.shortlist
        with out_of_memory_named():
            _fit(model, plan, batches, valid, callbacks, devices.chief, verbose)
        if not devices.chief:
            return plain_copy(model)
        best = load(plan.folder, trainable=True)
        if best.tokenizer.vocabulary_size >= SMALLEST_VOCABULARY:
            best.shortlist = inherited
            _fit_shortlist(best, train, valid, verbose)
        best.calibrate(valid)
        best.save(plan.folder / MODEL_FILE)
        return best


def _fit(
    model: Seq2Seq,
    plan: RunPlan,
    batches: Batches,
    valid: dict[str, Sequence[Pair]],
    callbacks: list[Any],
    chief: bool,
    verbose: bool,
) -> None:
    config, folder = plan.training, plan.folder
    length = _Length(config, batches)
    keep_best = KeepBest(
        valid,
        folder / MODEL_FILE if chief else None,
        average=config.average,
        patience=config.patience,
        tokenize=config.tokenize,
    )
    own = [length, keep_best, Checkpoint(folder / CHECKPOINT_FILE, write=chief), KeepFreedMemory()]
    own.append(ShortlistFromData(None))  # a better one is learnt at the end
    if config.minutes or config.tokens:
        own.append(Budget(config.minutes, config.tokens))
    if chief:
        own.append(HistoryFiles(folder, config.tensorboard))
    if verbose:
        own.append(ConsoleReport(keep_best if plan.base else None))
    # Unless the user counts epochs, very short ones share a validation and its checkpoint.
    fewest_steps = 1 if config.epochs else 200 if config.task == "transduce" else 50
    model.fit(
        datasets.epochs(batches),
        epochs=ENDLESS,
        steps_per_epoch=batches.steps * math.ceil(fewest_steps / batches.steps),
        validation_data=model.dataset(
            [p for each in valid.values() for p in each], batch_tokens=2048
        ),
        callbacks=own + callbacks,
        verbose=0,
    )
    if length.progress.failed:
        raise KseqError(
            f"The loss stopped being finite at step {length.progress.position.step}. {folder} "
            "keeps the last good model. Start a new run with a lower learning_rate."
        )


class _Length(RunCallback):
    """Counts a run in passes over its data, which need not be the epochs that Keras sees."""

    stage = 2

    def __init__(self, config: TrainingConfig, batches: Batches) -> None:
        super().__init__()
        usual = max(_FEWEST_EPOCHS, math.ceil(_FEWEST_STEPS / batches.steps))
        if config.task == "transduce":
            affordable = round(_TRANSDUCTION_TOKENS / (batches.steps * batches.batch_tokens))
            usual = max(usual, min(_TRANSDUCTION_EPOCHS, affordable))
        self._epochs = config.epochs or (math.inf if config.minutes or config.tokens else usual)
        self._epoch_steps = batches.steps

    def attach(self, progress: Progress) -> None:
        super().attach(progress)
        progress.last_step = self._epochs * self._epoch_steps
        progress.validation_steps = _VALIDATION_STEPS

    def on_epoch_end(self, epoch: int, logs: Any = None) -> None:
        step, seconds = self.progress.position.step, self.progress.position.seconds
        place = {"epoch": round(step / self._epoch_steps, 3), "step": step}
        logs.update(place, seconds=round(seconds, 1))


def _compiled_model(
    plan: RunPlan, config: TrainingConfig, train: Sequence[Pair], devices: Devices
) -> Seq2Seq:
    base = None if plan.base is None else load(plan.base, trainable=True)
    stored = plan.stored["model"] if plan.stored else _new_model_config(plan, train, base)
    precision: str = config.precision
    if precision == "auto":
        precision = fastest_precision(stored["model"]["decoder_width"], devices.has_gpu)
    with dtype_policy(precision):
        model = Seq2Seq.from_config(stored)
    if base is not None:
        transfer_weights(base, model)
    assert config.learning_rate is not None
    model.compile(
        learning_rate=config.learning_rate,
        weight_decay=config.weight_decay,
        label_smoothing=config.label_smoothing,
        sampled_softmax=config.sampled_softmax,
    )
    model.optimizer.build(model.trainable_variables)
    return model


def _new_model_config(plan: RunPlan, train: Sequence[Pair], base: Seq2Seq | None) -> dict[str, Any]:
    task, size = plan.training.task, plan.training.vocabulary_size
    dropout = TRANSDUCTION_DROPOUT if task == "transduce" else ModelConfig.dropout
    dropout = 0.0 if len(train) >= _LARGE_CORPUS else dropout
    options: dict[str, Any] = {"dropout": dropout} | plan.architecture
    named = getattr(train, "languages", None)
    if base is None:
        model = dataclasses.asdict(ModelConfig.resolve(**options))
        stored: dict[str, Any] = {
            "format_version": FORMAT_VERSIONS["keras"],
            "languages": None,
            "model": model,
        }
    else:
        stored = base.get_config()
        stored["model"] |= options
        warn_if_reversed(plan.languages or base.languages, named)
    if base is None or size:
        by_symbol = task == "transduce" and not size
        tokenizer = symbol_tokenizer(train) if by_symbol else Tokenizer.train(train, size)
        stored |= {"tokenizer": base64.b64encode(tokenizer.proto).decode(), "shortlist": None}
    return stored | {"task": task, "languages": plan.languages or named or stored["languages"]}


def _start_folder(plan: RunPlan, config: TrainingConfig, model: Seq2Seq, data: str) -> None:
    for leftover in plan.folder.glob(f"{SCRATCH_PREFIX}*"):  # of a save that was killed
        shutil.rmtree(leftover)
    run = plan.stored or {"base": plan.base and file_fingerprint(plan.base)}
    run = run | {
        "format_version": FORMAT_VERSIONS["run"],
        "settings": plan.settings,
        "training": dataclasses.asdict(config),
        "legacy_batches": plan.legacy,
        "data": data,
        "model": model.get_config(),
    }
    if plan.stored is None:  # first, so that a folder with a run file always has weights to resume
        save_checkpoint(plan.folder / CHECKPOINT_FILE, model, Position())
    with atomic_path(plan.folder / RUN_FILE) as scratch:
        scratch.write_text(json.dumps(run, indent=2), encoding="utf-8")


def _fit_shortlist(
    best: Seq2Seq, train: Sequence[Pair], valid: dict[str, Sequence[Pair]], verbose: bool
) -> None:
    bleu_lost = best.learn_shortlist(train, valid)
    if verbose and bleu_lost is not None:
        say(f"Learnt a shortlist, which changes greedy BLEU by {-bleu_lost:+.2f}.")
