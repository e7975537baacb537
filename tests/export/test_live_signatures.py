"""LiteRT is shown only the signatures that are in use."""

import pickle

import pytest
from ai_edge_litert import schema_py_generated as schema

import kseq
from kseq.runtime.live_signatures import LiveSignatures

pytestmark = pytest.mark.slow


@pytest.fixture
def live(int8_file):
    return LiveSignatures(int8_file.read_bytes(), kseq.load(int8_file).metadata)


def test_the_first_search_comes_alone_and_later_ones_bring_their_family(live):
    assert live.including("tokenize")[0] == {"tokenize"}
    assert live.including("beam_short")[0] == {"tokenize", "beam_short"}
    names, _ = live.including("translate_short")
    assert names == {"tokenize", "beam_short", "translate_short", "translate"}
    assert live.including("encode")[0] == names | {"encode", "decode_step", "detokenize"}


def test_only_their_subgraphs_are_left_and_the_file_can_be_restored(live, int8_file):
    def weights_read(content):
        model = schema.ModelT.InitFromPackedBuf(content)
        buffers = [model.buffers[t.buffer].data for graph in model.subgraphs for t in graph.tensors]
        return sum(len(data) for data in buffers if data is not None)

    whole = int8_file.read_bytes()
    assert 0 < weights_read(live.including("translate_short")[1]) < weights_read(whole) / 4
    assert live.whole() == whole


def test_results_do_not_depend_on_what_was_called_before(int8_file, pairs):
    sources = [source for source, _ in pairs[:20]]
    calls = [(sources[0], 1), (sources, 1), (sources[1], 4), (f"<b>{sources[2]}</b> sì", 1)]
    alone = [kseq.load(int8_file).translate(text, beam=beam) for text, beam in calls]
    model = kseq.load(int8_file)
    assert [model.translate(text, beam=beam) for text, beam in calls] == alone
    copy = pickle.loads(pickle.dumps(model))
    assert [copy.translate(text, beam=beam) for text, beam in calls] == alone
