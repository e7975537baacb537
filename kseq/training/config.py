"""The settings of a training run, apart from the architecture."""

from dataclasses import dataclass
from typing import Any, Literal

from kseq.core.settings import check_range, check_types
from kseq.core.tasks import Task

# What `task = "transduce"` changes. Every letter counts there, and the pairs are few.
TRANSDUCTION_TRAINING: dict[str, Any] = {
    "copy_rate": 0.0,
    "repeat_damping": 0.0,
    "noise": 0.0,
    "drop_misaligned": False,
    "weight_decay": 0.05,
}
TRANSDUCTION_DROPOUT = 0.3


@dataclass(frozen=True)
class DataConfig:
    """How pairs become batches. These defaults give every pair once, as validation needs."""

    batch_tokens: int | None = None
    copy_rate: float = 0.0
    repeat_damping: float = 0.0
    seed: int = 0
    noise: float = 0.0
    drop_misaligned: bool = False

    def __post_init__(self) -> None:
        check_types(self)
        check_range(self, "batch_tokens", 1)
        check_range(self, "copy_rate repeat_damping noise", 0, 1)
        check_range(self, "seed", 0, 2**31 - 1)


@dataclass(frozen=True)
class TrainingConfig(DataConfig):
    """What `kseq train` does. None means a value that suits the corpus."""

    task: Task = "translate"
    copy_rate: float = 0.08
    repeat_damping: float = 0.5
    noise: float = 0.3
    drop_misaligned: bool = True
    vocabulary_size: int | None = None
    epochs: int | None = None
    minutes: float | None = None
    tokens: int | None = None
    learning_rate: float | None = None
    weight_decay: float = 0.01
    label_smoothing: float = 0.1
    sampled_softmax: bool = False
    average: int = 3
    patience: int | None = None
    precision: Literal["auto", "float32", "mixed_float16", "mixed_bfloat16"] = "auto"
    tokenize: Literal["auto", "13a", "intl", "char", "zh", "none"] = "auto"
    tensorboard: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        check_range(self, "vocabulary_size epochs tokens patience", 1)
        check_range(self, "average", 1, 20)
        check_range(self, "minutes", 0.001, 1e6)
        check_range(self, "learning_rate", 1e-9)
        check_range(self, "weight_decay", 0)
        check_range(self, "label_smoothing", 0, 0.9)
