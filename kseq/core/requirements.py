"""Saying what a job needs, where an install or a platform lacks it."""

import os
from importlib.util import find_spec

from kseq.core.errors import KseqError


def require_tensorflow(job: str, backend: str = "tensorflow") -> None:
    """`backend` is the one that Keras runs on, if the job uses Keras."""
    if not find_spec("tensorflow"):
        raise KseqError(
            f"{job} needs TensorFlow, which is not installed. Copy the model to a full install of "
            "kseq, and do this there."
        )
    if backend != "tensorflow":
        raise KseqError(f"{job} needs Keras on TensorFlow: set KERAS_BACKEND=tensorflow.")


def require_tensorflow_text(job: str, backend: str = "tensorflow") -> None:
    require_tensorflow(job, backend)
    if not find_spec("tensorflow_text"):
        where = "It has no Windows build, so use WSL" if os.name == "nt" else "Install it"
        raise KseqError(f"{job} needs tensorflow-text. {where}. A .tflite needs none of it.")
