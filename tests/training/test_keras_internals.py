"""Each test fails if the private name behind a function of `keras_internals` changes."""

import base64
import inspect

import keras
import numpy as np
import pytest
import tensorflow as tf

from kseq.training import keras_internals as internals
from kseq.training.preprocessor import Seq2SeqPreprocessor


def test_a_variables_momentum_is_found_from_either_of_its_forms():
    optimizer, first, second = keras.optimizers.AdamW(), *(keras.Variable([0.0]) for _ in range(2))
    optimizer.apply([tf.constant([1.0]), tf.constant([2.0])], [first, second])
    np.testing.assert_allclose(internals.momentum_of(optimizer, second.value), [0.2], 1e-5)
    keys = [internals.variable_key(optimizer, each) for each in (second, second.value, first)]
    assert keys[0] == keys[1] != keys[2]


def test_one_process_is_not_several_workers():
    assert internals.has_several_workers(keras.Sequential()) is False


def test_the_loss_tracker_can_be_replaced():
    model, metric = keras.Sequential(), keras.metrics.Sum(name="loss")
    model.compile(loss="mse")
    assert model.metrics == [internals.loss_tracker(model)]
    internals.replace_loss_tracker(model, metric)
    assert model.metrics == [metric]


def test_fit_still_builds_through_the_method_that_is_overridden():
    class CalledError(Exception):
        pass

    class Probe(keras.Sequential):
        def _maybe_symbolic_build(self, iterator=None, data_batch=None):
            raise CalledError

    assert "data_batch" in inspect.signature(keras.Model._maybe_symbolic_build).parameters
    model = Probe()
    model.compile(loss="mse")
    with pytest.raises(CalledError):
        model.fit(np.ones((1, 1)), np.ones((1, 1)))


def test_the_tokenizers_resource_is_tensorflow_texts(tokenizer):
    layer = Seq2SeqPreprocessor(base64.b64encode(tokenizer.proto).decode()).tokenizer
    assert int(internals.sentencepiece_resource(layer).vocab_size()) == tokenizer.vocabulary_size
