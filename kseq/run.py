"""Setting a planned run up: its devices, its model and its folder."""

import dataclasses
import json
import os
import shutil
from typing import Any

import keras
import tensorflow as tf

from kseq.corpus import Corpus
from kseq.errors import KseqError
from kseq.files import SCRATCH_PREFIX, atomic_path
from kseq.formats import FORMAT_VERSIONS, MODEL_FILE, RUN_FILE
from kseq.loading import load, warn_if_reversed
from kseq.model.config import ModelConfig
from kseq.run_plan import RunPlan, fingerprint
from kseq.seq2seq import Seq2Seq, plain_copy
from kseq.text.tokenizer import Tokenizer
from kseq.training.batches import Batches
from kseq.training.checkpoint import Weights
from kseq.training.loss import SmoothedCrossEntropy
from kseq.training.optimizer import LEARNING_RATE, default_optimizer
from kseq.training.sampled_softmax import VocabularySample
from kseq.training.trainer import Trainer

_FINE_TUNING_RATE = LEARNING_RATE / 5
_LARGE_CORPUS = 200_000  # pairs: too many for a preset to learn by heart, so dropout only slows it


def start_run(
    plan: RunPlan, train: Corpus, valid: Corpus, languages: tuple[str, str] | None
) -> Trainer:
    """Build the model, write the run's settings, and return its trainer, ready to run."""
    config, data = plan.training, fingerprint(train, valid)
    if plan.stored is not None and plan.stored["data"] != data:
        raise KseqError(
            f"The run in {plan.folder} was started on other pairs. Name the same files, or "
            "fine-tune it on these with --from."
        )
    strategy, chief = _strategy(timed=config.minutes is not None)
    keras.utils.set_random_seed(config.seed)
    keras.config.set_dtype_policy(config.precision)
    rate = config.learning_rate or (LEARNING_RATE if plan.base is None else _FINE_TUNING_RATE)
    config = dataclasses.replace(config, learning_rate=rate)
    with strategy.scope():
        model = _model(plan, train, languages)
        loss = SmoothedCrossEntropy(config.label_smoothing)
        model.compile(default_optimizer(rate, config.weight_decay), loss)
    batches = Batches(model.tokenizer, train, config)
    if plan.stored is None:
        model._learn_shortlist(batches.every_pair())
    if config.sampled_softmax:
        model._sample = VocabularySample(batches.target_counts())
    shipped = plain_copy(model)

    def keep(weights: Weights) -> None:
        shipped.set_weights(weights)
        shipped.save(plan.folder / MODEL_FILE)

    trainer = Trainer(model, config, batches, valid, plan.folder, keep, chief)
    if chief:
        run = {
            "format_version": FORMAT_VERSIONS["run"],
            "settings": plan.settings,
            "training": dataclasses.asdict(config),
            "data": data,
            "model": model.get_config(),
        }
        for leftover in plan.folder.glob(f"{SCRATCH_PREFIX}*"):  # of a save that was killed
            shutil.rmtree(leftover)
        trainer.save()  # first, so that a folder with a run file always has weights to resume
        with atomic_path(plan.folder / RUN_FILE) as scratch:
            scratch.write_text(json.dumps(run, indent=2), encoding="utf-8")
    return trainer


def _model(plan: RunPlan, train: Corpus, languages: tuple[str, str] | None) -> Seq2Seq:
    if plan.stored is not None:
        return Seq2Seq.from_config(plan.stored["model"])
    suited: dict[str, Any] = {
        "dropout": 0.0 if len(train) >= _LARGE_CORPUS else ModelConfig.dropout
    }
    if plan.base is not None:
        base = load(plan.base, trainable=True)
        stored = base.get_config()
        stored["model"] |= suited | plan.architecture
        model = Seq2Seq.from_config(stored | {"languages": languages or base.languages})
        model.set_weights(base.get_weights())
        warn_if_reversed(base.languages, languages)
        return model
    tokenizer = Tokenizer.train(train, plan.training.vocabulary_size)
    return Seq2Seq(tokenizer, languages=languages, **suited | plan.architecture)


def _strategy(timed: bool) -> tuple[Any, bool]:
    """Every worker that TF_CONFIG names, or every GPU; and whether this process writes files."""
    if "TF_CONFIG" not in os.environ:
        several = len(tf.config.list_logical_devices("GPU")) > 1
        return tf.distribute.MirroredStrategy() if several else tf.distribute.get_strategy(), True
    if timed:
        raise KseqError("Workers must stop at the same step, so with TF_CONFIG use --epochs.")
    strategy = tf.distribute.MultiWorkerMirroredStrategy()
    return strategy, strategy.extended.should_checkpoint
