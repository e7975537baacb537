"""The machine that a run trains on: its devices, its fastest precision and its memory."""

import ctypes
import os
import platform
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

import keras

from kseq.core.errors import KseqError
from kseq.model.backend import TENSORFLOW

if TENSORFLOW:
    import tensorflow as tf

_CPU_INFO = Path("/proc/cpuinfo")
_NARROWEST = 128  # bfloat16 speeds up only the matrix products, a small part of a narrow model
_M_TRIM_THRESHOLD, _M_TOP_PAD, _M_MMAP_MAX = -1, -2, -4  # from glibc's malloc.h


class Devices:
    """Under TensorFlow, every worker that TF_CONFIG names, or every GPU. Otherwise one device."""

    def __init__(self, timed: bool) -> None:
        self.chief, self.has_gpu = True, False  # only the chief writes files
        self.scope: Any = nullcontext
        if TENSORFLOW and "TF_CONFIG" in os.environ:
            if timed:
                raise KseqError("Workers must stop at the same step: with TF_CONFIG, give epochs.")
            strategy = tf.distribute.MultiWorkerMirroredStrategy()
            self.scope, self.chief = strategy.scope, strategy.extended.should_checkpoint
            self.has_gpu = True  # a worker may have one, and all must agree on their precision
        elif TENSORFLOW and (gpus := tf.config.list_logical_devices("GPU")):
            self.has_gpu = True
            self.scope = tf.distribute.MirroredStrategy().scope if len(gpus) > 1 else nullcontext


@contextmanager
def out_of_memory_named() -> Iterator[None]:
    kind = tf.errors.ResourceExhaustedError if TENSORFLOW else MemoryError
    try:
        yield
    except kind as error:
        raise KseqError("Out of memory. Train with a smaller batch_tokens or width.") from error


def fastest_precision(width: int, has_gpu: bool) -> str:
    """bfloat16 where TensorFlow has the processor's own instructions for it, and else float32."""
    native = _CPU_INFO.exists() and "avx512_bf16" in _CPU_INFO.read_text(encoding="utf-8")
    pays = native and TENSORFLOW and not has_gpu and width >= _NARROWEST
    return "mixed_bfloat16" if pays else "float32"


class KeepFreedMemory(keras.callbacks.Callback):
    """glibc gives large tensors back to the kernel, and each step would fault them in again."""

    def on_train_batch_end(self, batch: int, logs: Any = None) -> None:
        # After a batch, because TensorFlow sets the first of these when it starts on a dataset.
        if batch == 0 and platform.libc_ver()[0] == "glibc":
            for name, value in ((_M_TRIM_THRESHOLD, 2**30), (_M_TOP_PAD, 2**26), (_M_MMAP_MAX, 0)):
                ctypes.CDLL(None).mallopt(name, value)
