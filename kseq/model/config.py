"""Every choice of architecture, validated in one place."""

from dataclasses import dataclass, fields
from typing import Any, Literal

from kseq.core.errors import KseqError
from kseq.core.settings import check_range, check_types, refuse_unknown
from kseq.model.presets import PRESETS

CellName = Literal["rnn", "gru", "lstm", "ssru"]

_SHORTHANDS = {
    "cell": ("encoder_cell", "decoder_cell"),
    "layers": ("encoder_layers", "decoder_layers"),
    "width": ("embedding_width", "encoder_width", "decoder_width"),
}


@dataclass(frozen=True)
class ModelConfig:
    """A resolved architecture. Saved models hold every field, so presets are free to change."""

    encoder_cell: CellName
    decoder_cell: CellName
    encoder_layers: int
    decoder_layers: int
    embedding_width: int
    encoder_width: int  # of both directions together
    decoder_width: int
    bidirectional: Literal["none", "first", "all"] = "none"
    residual: bool = False
    reverse_source: bool = False
    bridge: Literal["auto", "copy", "projection"] = "auto"
    context: Literal["state", "input", "both", "every_step"] = "state"
    attention: Literal["none", "additive", "multiplicative"] = "none"
    attention_heads: int = 1
    input_feeding: bool = False
    tie_embeddings: bool = False
    dropout: float = 0.1
    scheduled_sampling: Literal["none", "linear", "exponential", "inverse_sigmoid"] = "none"
    final_teacher_chance: float = 0.5
    # A file from before a field existed lacks it, so a new field's default changes nothing.
    feed_forward: int = 0  # the inner width of the feed-forward layers, in multiples of the outer
    copy_gate: bool = False

    @classmethod
    def resolve(cls, preset: str = "edge", **options: Any) -> "ModelConfig":
        """A preset with `options` laid over it. `cell`, `layers` and `width` set both sides."""
        refuse_unknown([preset], PRESETS, "preset")
        refuse_unknown(options, MODEL_KEYS)
        base, given = _expand(PRESETS[preset]), _expand(options)
        if given.get("bridge") == "copy" and "encoder_cell" in PRESETS[preset]:
            # A copy needs one kind of cell, and this preset has two.
            cell = given.get("encoder_cell", given.get("decoder_cell", base["encoder_cell"]))
            base |= _expand({"cell": cell})
        return cls(**base | given)

    def __post_init__(self) -> None:
        check_types(self)
        check_range(self, "encoder_layers decoder_layers attention_heads", 1, 32)
        check_range(self, "embedding_width encoder_width decoder_width", 2, 4096)
        check_range(self, "feed_forward", 0, 8)
        check_range(self, "dropout", 0, 0.9)
        check_range(self, "final_teacher_chance", 0.01, 1)
        if self.input_feeding and self.attention == "none":
            raise KseqError("input_feeding feeds attention back, so attention cannot be 'none'.")
        if self.bidirectional != "none" and self.encoder_width % 2:
            raise KseqError("A bidirectional encoder splits encoder_width in two: make it even.")
        if self.attention != "none" and self.decoder_width % self.attention_heads:
            raise KseqError(
                f"attention_heads={self.attention_heads} must divide "
                f"decoder_width={self.decoder_width}."
            )
        if self.bridge != "auto" and self.context == "input":
            raise KseqError("context='input' starts from a zero state, so leave bridge as 'auto'.")
        if self.bridge == "copy" and self._mismatches():
            raise KseqError(
                f"bridge='copy' needs an encoder and a decoder of one shape, but "
                f"{' and '.join(self._mismatches())}. Match them, or use bridge='projection'."
            )

    @property
    def copies_state(self) -> bool:
        """Whether the decoder starts from the encoder's final state as it is."""
        return self.bridge != "projection" and not self._mismatches()

    @property
    def copies_tokens(self) -> bool:
        """The copy gate needs attention to point with, and one table for reading and writing."""
        return self.copy_gate and self.tie_embeddings and self.attention != "none"

    def _mismatches(self) -> list[str]:
        found = [
            f"encoder_{part} differs from decoder_{part}"
            for part in ("cell", "layers", "width")
            if getattr(self, f"encoder_{part}") != getattr(self, f"decoder_{part}")
        ]
        if self.bidirectional != "none":
            found.append(f"bidirectional is {self.bidirectional!r}")
        return found


MODEL_KEYS = (*_SHORTHANDS, *(field.name for field in fields(ModelConfig)))


def _expand(options: dict[str, Any]) -> dict[str, Any]:
    implied = {name: options[key] for key in options for name in _SHORTHANDS.get(key, ())}
    return implied | {key: value for key, value in options.items() if key not in _SHORTHANDS}
