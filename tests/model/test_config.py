import pytest

from kseq import KseqError
from kseq.model.config import ModelConfig


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"atention": "none"}, "Unknown setting 'atention'. Did you mean 'attention'?"),
        ({"preset": "transformer"}, "Unknown preset 'transformer'. Use: edge, sutskever"),
        ({"cell": "LSTM"}, "encoder_cell='LSTM' is not valid: use one of 'rnn', 'gru', 'lstm'"),
        ({"layers": "2"}, "encoder_layers='2' is not valid: use a whole number"),
        ({"layers": True}, "use a whole number"),
        ({"residual": 1}, "use true or false"),
        ({"dropout": float("nan")}, "dropout=nan is out of range"),
        ({"attention": "none", "input_feeding": True}, "input_feeding feeds attention back"),
        ({"encoder_width": 33}, "make it even"),
        ({"decoder_width": 30}, "attention_heads=4 must divide decoder_width=30"),
        ({"bridge": "copy"}, "bidirectional is 'all'"),
        ({"preset": "cho", "bridge": "copy", "decoder_cell": "lstm"}, "encoder_cell differs"),
        ({"context": "input", "bridge": "projection"}, "starts from a zero state"),
    ],
)
def test_a_mistake_is_named(options, message):
    with pytest.raises(KseqError) as error:
        ModelConfig.resolve(**options)
    assert message in str(error.value)


def test_a_side_overrides_the_shorthand_in_any_order():
    config = ModelConfig.resolve(decoder_cell="rnn", cell="gru")
    assert (config.encoder_cell, config.decoder_cell) == ("gru", "rnn")


def test_the_bridge_copies_only_where_shapes_match():
    assert ModelConfig.resolve("sutskever").copies_state
    assert not ModelConfig.resolve("sutskever", decoder_layers=1).copies_state
    assert not ModelConfig.resolve("sutskever", bridge="projection").copies_state


def test_a_copy_bridge_gives_the_default_preset_one_kind_of_cell():
    assert ModelConfig.resolve(bridge="copy", bidirectional="none").decoder_cell == "gru"
    config = ModelConfig.resolve(bridge="copy", bidirectional="none", decoder_cell="lstm")
    assert config.encoder_cell == "lstm"
