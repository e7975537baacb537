"""LiteRT is shown only the signatures that are in use."""

import pickle

import pytest
from ai_edge_litert import schema_py_generated as schema

import kseq
from kseq.runtime.live_signatures import LiveSignatures
from kseq.runtime.subgraphs import Subgraphs
from kseq.runtime.tflite import TfliteTranslator

pytestmark = pytest.mark.slow

STEPS = {"encode", "decode_step", "detokenize"}


def openings(file, wanted, frugal=False):
    live, names = LiveSignatures(kseq.load(file).metadata, frugal), {"tokenize"}
    for signature in wanted:
        names = live.after(names, signature)
        yield names - {"tokenize"}


def test_the_first_search_comes_alone_and_later_ones_bring_their_family(int8_file):
    first, second, third = openings(int8_file, ["beam_short", "translate_short", "encode"])
    assert first == {"beam_short"}
    assert second == {"beam_short", "translate_short", "translate"}
    assert third == second | STEPS


def test_a_frugal_one_keeps_a_single_search_once_it_has_batched(int8_file):
    wanted = ["beam_short", "translate_short", "translate_batch", "translate", "encode", "beam"]
    assert [*openings(int8_file, wanted, frugal=True)] == [
        {"beam_short"},
        {"beam_short", "translate_short"},
        {"translate_batch"},
        {"translate"},
        STEPS,
        {"beam"},
    ]


def test_only_their_subgraphs_are_left_and_the_file_can_be_restored(int8_file):
    whole, used = int8_file.read_bytes(), kseq.load(int8_file).metadata["subgraphs"]
    file, graphs = Subgraphs.of(whole), schema.ModelT.InitFromPackedBuf(whole).subgraphs
    for name in ("beam_short", "translate_batch", "encode", "beam_short"):
        left = schema.ModelT.InitFromPackedBuf(file.only(used[name])).subgraphs
        assert [len(each.tensors) for each in left] == [len(graphs[i].tensors) for i in used[name]]
        file = file.copy()
    assert file.whole() == whole


def test_the_last_subgraph_has_no_weights_as_older_readers_expect(int8_file):
    model = schema.ModelT.InitFromPackedBuf(int8_file.read_bytes())
    buffers = (model.buffers[tensor.buffer].data for tensor in model.subgraphs[-1].tensors)
    assert max(len(data) for data in buffers if data is not None) <= 16  # a shape


def test_a_file_in_use_is_not_changed_by_the_next(int8_file):
    file, used = Subgraphs.of(int8_file.read_bytes()), kseq.load(int8_file).metadata["subgraphs"]
    first = file.only(used["beam"])
    kept = bytearray(first)
    assert file.only(used["tokenize"]) != kept == first


def test_results_do_not_depend_on_what_was_called_before(int8_file, pairs):
    sources = [source for source, _ in pairs[:20]]
    calls = [(sources[0], 1), (sources, 1), (sources[1], 4), (f"<b>{sources[2]}</b> sì", 1)]
    alone = [kseq.load(int8_file).translate(text, beam=beam) for text, beam in calls]
    model = kseq.load(int8_file)
    assert [model.translate(text, beam=beam) for text, beam in calls] == alone
    frugal = TfliteTranslator(int8_file, frugal=True)
    assert [frugal.translate(text, beam=beam) for text, beam in calls * 2] == alone * 2
    copy = pickle.loads(pickle.dumps(model))
    assert [copy.translate(text, beam=beam) for text, beam in calls] == alone
