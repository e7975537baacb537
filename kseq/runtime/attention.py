"""An export's attention over a given translation, read from `decode_step`."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from kseq.text.vocabulary import START


def forced_attention(
    step: Callable[..., Mapping[str, np.ndarray]],
    encoded: Mapping[str, np.ndarray],
    state: Sequence[str],
    target: Sequence[int],
    source_length: int,
) -> list[list[float]]:
    """Feed `target` to the decoder token by token: [target tokens, source tokens]."""
    tensors, rows = dict(encoded), []
    for token in [START, *target][:-1]:
        outputs = step(token=np.array([token], np.int32), **tensors)
        tensors |= {name: outputs[name] for name in state}
        rows.append(outputs["attention"].ravel()[:source_length].tolist())
    return rows
