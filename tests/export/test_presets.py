"""Barely trained models that between them use every option train as graphs, and export."""

import pytest
from ai_edge_litert import schema_py_generated as schema

import kseq

VARIANTS = {
    "sutskever": {"context": "input"},
    "cho": {"scheduled_sampling": "exponential"},
    "bahdanau": {"context": "both", "tie_embeddings": True, "decoder_width": 12},
    "gnmt": {"layers": 2, "encoder_cell": "rnn"},
}


@pytest.mark.parametrize("preset", VARIANTS)
def test_a_preset_trains_and_exports(preset, tiny, pairs, tmp_path):
    model = tiny(preset, **VARIANTS[preset])
    model.compile()
    losses = model.fit(model.dataset(pairs[:100]), epochs=3, verbose=0).history["loss"]
    assert losses[-1] < losses[0]

    beam = 2 if preset == "cho" else 1
    report = kseq.export_tflite(model, tmp_path / "model.tflite", beam=beam, fast=False)
    assert report.logit_error < 0.05
    graphs = schema.ModelT.InitFromPackedBuf((tmp_path / "model.tflite").read_bytes()).subgraphs
    shapes = {table.shape for table in model.network.token_tables}
    stored = {t.type for g in graphs for t in g.tensors if t.buffer and tuple(t.shape) in shapes}
    assert stored == {schema.TensorType.INT8}
    served = kseq.load(kseq.export_saved_model(model, tmp_path / "saved", beam=beam))
    assert served.score(*pairs[0]) == pytest.approx(model.score(*pairs[0]), abs=1e-3)
