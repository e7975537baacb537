"""An error in place of a hang, where a forked child would use the framework of its parent.

A fork copies TensorFlow's thread pools without their threads, so their work is never done.
"""

import os
from collections.abc import Callable
from typing import Any, NoReturn

from kseq.core.errors import KseqError

_owner: int | None = None  # the process that started the framework


def claim_framework() -> None:
    """Call this before a Keras model or a SavedModel is built or run."""
    global _owner
    if _is_inherited():
        _refuse()
    _owner = os.getpid()


def unpickle(rebuild: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    """The error must wait for the first call: a pool never answers a task that fails to load."""
    return _Unusable() if _is_inherited() else rebuild(*arguments)


def _is_inherited() -> bool:
    return _owner not in (None, os.getpid())


def _refuse(*_: Any, **__: Any) -> NoReturn:
    raise KseqError(
        "A Keras model or a SavedModel cannot run in a process forked from one that had loaded "
        "either. Use a .tflite, or start the workers with multiprocessing.get_context('spawn')."
    )


class _Unusable:
    def __getattr__(self, name: str) -> Callable[..., NoReturn]:
        return _refuse

    __call__ = _refuse
