"""The models that come with kseq."""

from pathlib import Path

BUNDLED = Path(__file__).parents[1] / "pretrained"
BUNDLED_MODELS = ("it-en", "en-it")
DEFAULT_MODEL = BUNDLED_MODELS[0]


def bundled_path(name: str, trainable: bool) -> Path:
    return BUNDLED / f"{name}.{'keras' if trainable else 'tflite'}"
