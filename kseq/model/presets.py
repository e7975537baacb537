"""Named architectures, each sized to train on a laptop."""

from typing import Any

PRESETS: dict[str, dict[str, Any]] = {
    # The most quality per millisecond on one phone core.
    "edge": {
        "encoder_cell": "gru",
        "decoder_cell": "ssru",
        "width": 192,
        "layers": 2,
        "bidirectional": "all",
        "residual": True,
        "attention": "multiplicative",
        "attention_heads": 4,
        "tie_embeddings": True,
        "feed_forward": 2,
        "copy_gate": True,
    },
    # Sutskever, Vinyals and Le 2014
    "sutskever": {"cell": "lstm", "width": 256, "layers": 2, "reverse_source": True},
    # Cho et al. 2014
    "cho": {"cell": "gru", "width": 256, "layers": 1, "context": "every_step"},
    # Bahdanau, Cho and Bengio 2015
    "bahdanau": {
        "cell": "gru",
        "width": 256,
        "layers": 1,
        "bidirectional": "all",
        "attention": "additive",
        "input_feeding": True,
    },
    # Wu et al. 2016
    "gnmt": {
        "cell": "lstm",
        "width": 256,
        "layers": 3,
        "bidirectional": "first",
        "residual": True,
        "attention": "additive",
    },
}
