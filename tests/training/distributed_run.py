"""Trains a small model under the strategy named, and saves its weights. Run as a program."""

import sys

import keras
import numpy as np
import tensorflow as tf

import kseq

kind, out = sys.argv[1:]
if kind == "mirrored":
    (cpu,) = tf.config.list_physical_devices("CPU")
    tf.config.set_logical_device_configuration(cpu, [tf.config.LogicalDeviceConfiguration()] * 2)
    strategy = tf.distribute.MirroredStrategy(["CPU:0", "CPU:1"])
elif kind == "workers":
    strategy = tf.distribute.MultiWorkerMirroredStrategy()
else:
    strategy = tf.distribute.get_strategy()

pairs = kseq.phrasebook(60)
with strategy.scope():
    model = kseq.Seq2Seq(kseq.Tokenizer.train(pairs), "cho", width=16, dropout=0.0)
    rng = np.random.default_rng(0)
    model.set_weights([rng.normal(0, 0.3, weight.shape) for weight in model.weights])
    model.compile(keras.optimizers.SGD(0.5))
history = model.fit(model.dataset(pairs), validation_data=model.dataset(pairs), epochs=2, verbose=0)
np.savez(
    out,
    weights=np.concatenate([weights.ravel() for weights in model.get_weights()]),
    perplexity=history.history["val_perplexity"],
    replicas=strategy.num_replicas_in_sync,
)
