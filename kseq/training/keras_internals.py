"""Every use of a private name of Keras, keras-nlp or TensorFlow. A test watches each one."""

from typing import Any

import keras

from kseq.model.backend import TENSORFLOW, Tensor


def momentum_of(optimizer: keras.optimizers.Adam, variable: Any) -> Any:
    return optimizer._momentums[optimizer._get_variable_index(variable)]


def variable_key(optimizer: keras.optimizers.Optimizer, variable: Any) -> Any:
    """The same for a Keras variable and for the back end's, which `update_step` may be given."""
    return optimizer._var_key(variable)


def has_several_workers(model: keras.Model) -> bool:
    return TENSORFLOW and model.distribute_strategy.extended._in_multi_worker_mode()


def loss_tracker(model: keras.Model) -> Any:
    """The metric behind `loss` in the logs."""
    return model._loss_tracker


def replace_loss_tracker(model: keras.Model, metric: keras.metrics.Metric) -> None:
    """Call after `compile`. A plain assignment would list the metric twice."""
    vars(model)["_loss_tracker"] = metric


def sentencepiece_resource(tokenizer: Any) -> Any:
    """The part of a keras-nlp tokenizer that a SavedModel must hold."""
    return tokenizer._sentence_piece


class BuiltWithoutData(keras.Model):
    def _maybe_symbolic_build(self, iterator: Any = None, data_batch: Any = None) -> None:
        """Under TensorFlow, Keras would average a batch across the workers to learn its shapes."""
        ids: Tensor = keras.ops.ones((1, 1), "int32")
        batch = ({"source": ids, "prefix": ids}, ids, keras.ops.ones((1, 1)))
        super()._maybe_symbolic_build(data_batch=batch)
