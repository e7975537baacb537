import subprocess
import sys

import numpy as np
import pytest
from ai_edge_litert import schema_py_generated as schema
from hypothesis import example, given, settings
from hypothesis import strategies as st

import kseq
from kseq.core.search_options import SearchOptions
from kseq.export.tflite import export as tflite
from kseq.export.tflite.quantize import integer_rows
from kseq.runtime.tflite import text_buffer
from kseq.text.normalize import PLACEHOLDERS, normalize

FRAGMENTS = [
    "a",
    "aa",
    " ",
    "▁",
    "libero",
    "Sei",
    "però",
    "안녕",
    "하",
    "🙂",
    "1",
    *PLACEHOLDERS[:2],
]
TEXTS = st.lists(st.sampled_from(FRAGMENTS) | st.characters(codec="utf-8"), max_size=24).map(
    "".join
)


@pytest.fixture(scope="session")
def int8(int8_file):
    return kseq.load(int8_file)


@pytest.fixture(scope="session")
def converted(trained):
    """The converter's output, which is the slow part and the same for every quantization."""
    return tflite._convert(trained, beam=4, fast=False, shortlister=None)


@pytest.fixture
def export(trained, converted, monkeypatch, tmp_path):
    monkeypatch.setattr(tflite, "_convert", lambda *_: converted)
    return lambda name, **more: kseq.export_tflite(trained, tmp_path / name, fast=False, **more)


def bare(file, text, signature="translate"):
    (size,) = file.metadata["signatures"][signature]["inputs"]["text"]["shape"]
    outputs = file.run(signature, text=text_buffer(text, size))
    translation = bytes(outputs["translation"].tolist()).rstrip(b"\0").decode()
    return translation, float(outputs["score"][0]), int(outputs["finished"][0])


@settings(max_examples=400)
@given(TEXTS)
@example("aaaaaaa aaaaa")
@example("▁ a▁▁b ▁")
def test_the_graphs_tokenizer_equals_sentencepiece(int8, tokenizer, text):
    ids = int8.run("tokenize", text=text_buffer(normalize(text), 512))["ids"]
    expected = tokenizer.encode(text)
    assert ids.tolist() == expected + [0] * (128 - len(expected))


@settings(max_examples=400)
@given(st.lists(st.integers(13, 330) | st.integers(140, 256), max_size=20))
def test_the_graphs_detokenizer_equals_pythons_on_any_ids(int8, tokenizer, ids):
    padded = np.array(ids + [0] * (128 - len(ids)), np.int32)
    text = bytes(int8.run("detokenize", ids=padded)["translation"].tolist())
    assert text.rstrip(b"\0").decode() == tokenizer.decode(ids)


@given(st.text(st.characters(), max_size=60))
def test_any_unicode_translates_to_valid_utf8(int8, text):
    translation = int8.translate(text)
    assert translation.encode().decode() == translation
    assert bool(translation.strip()) == bool(normalize(text))


def test_the_file_keeps_the_contract(int8_file, int8, trained):
    model = schema.ModelT.InitFromPackedBuf(int8_file.read_bytes())
    names = {code: name for name, code in vars(schema.BuiltinOperator).items() if name.isupper()}
    ops = {names[code.builtinCode] for code in model.operatorCodes}
    assert "WHILE" in ops
    assert not [op for op in ops if op == "CUSTOM" or "VAR" in op or "RANDOM" in op]
    tensors = [tensor for graph in model.subgraphs for tensor in graph.tensors]
    assert not any(t.shapeSignature is not None and -1 in t.shapeSignature for t in tensors)
    table = [trained.tokenizer.vocabulary_size, 48]
    assert len({t.buffer for t in tensors if t.buffer and list(t.shape) == table}) == 1
    assert int8.metadata["languages"] == ["it", "en"]
    assert int8.metadata["signatures"]["translate"] == {
        "inputs": {"text": {"type": "int32", "shape": [512]}},
        "outputs": {
            "translation": {"type": "int32", "shape": [1024]},
            "score": {"type": "float32", "shape": [1]},
            "finished": {"type": "int32", "shape": [1]},
        },
        "source_tokens": 128,
    }


def test_one_interpreter_answers_long_then_short_then_long(int8_file, int8):
    long, short = "Tua sorella non compra una barca piccola venerdì. " * 3, "Sei libero?"
    fresh = {text: bare(kseq.load(int8_file), text) for text in (long, short)}
    for text in (long, short, long):
        assert bare(int8, text) == fresh[text]


def test_blank_and_overlong_input(int8):
    assert bare(int8, "") == ("", 0.0, 1)
    assert bare(int8, "domani " * 80)[2] == 0  # too many bytes
    assert bare(int8, "1" * 130)[2] == 0  # too many tokens


def test_every_signature_gives_the_same_answer(int8, pairs):
    sources = [source for source, _ in pairs[:40]] + ["1 " * 20 + "Sei libero?"] * 2
    results = int8.translate_sentences(sources)
    for source, result in zip(sources, results, strict=True):
        text, score, _ = bare(int8, source)
        assert (result.text, result.score) == (text, pytest.approx(score, abs=0.05))


@given(st.lists(TEXTS.map(normalize), max_size=30))
@example([f"{number} " + "1" * 90 for number in range(9)])  # each word nearly fills `tokenize`
def test_sentences_are_sorted_into_batches_by_their_true_token_counts(int8, tokenizer, sentences):
    expected = [
        len(tokenizer.encode(each)) + 1 if 0 < len(each.encode()) < 96 else 0 for each in sentences
    ]
    assert int8._count_tokens(sentences) == expected


def test_int8_translates_as_keras_does(int8, trained, pairs):
    sources = [source for source, _ in pairs[:100]]
    assert np.mean(np.equal(int8.translate(sources), trained.translate(sources))) >= 0.95


def test_a_float_file_equals_keras(export, trained, pairs, tmp_path):
    assert export("float.tflite", quantize="none").logit_error < 1e-4
    file = kseq.load(tmp_path / "float.tflite")
    sources = [source for source, _ in pairs[:30]] + ["🦀 안녕", "libero " * 130]
    for options in (SearchOptions(), SearchOptions(4), SearchOptions(4, 0.3, 0.5)):
        results = [model._translate_sentences(sources, options) for model in (file, trained)]
        for ours, theirs in zip(*results, strict=True):
            assert (ours.text, ours.finished) == (theirs.text, theirs.finished)
            assert ours.score == pytest.approx(theirs.score, abs=1e-3)
    lists = [model.hypotheses(sources[0], beam=4, n_best=4) for model in (file, trained)]
    assert [each.text for each in lists[0]] == [each.text for each in lists[1]]


def test_quantizing_saves_bytes_on_each_weight(export, trained):
    reports = {kind: export(kind, quantize=kind) for kind in ("none", "float16", "int8", "int4")}
    assert reports["float16"].logit_error < 0.002
    assert reports["none"].size - reports["float16"].size > 1.7 * trained.count_params()
    assert reports["none"].size - reports["int8"].size > 2.5 * trained.count_params()
    assert reports["int8"].size - reports["int4"].size > 0.45 * trained.count_params()


def test_int4_translates_nearly_as_keras_does(export, trained, pairs, tmp_path):
    assert 0.03 < export("int4.tflite", quantize="int4").logit_error < 0.25
    sources = [source for source, _ in pairs[:100]]
    both = (model.translate(sources) for model in (kseq.load(tmp_path / "int4.tflite"), trained))
    assert np.mean(np.equal(*both)) >= 0.85


def test_int4_keeps_rows_of_odd_length_in_int8(tiny, tmp_path):
    path = tmp_path / "odd.tflite"
    kseq.export_tflite(tiny(embedding_width=15), path, quantize="int4", beam=1, fast=False)
    graphs = schema.ModelT.InitFromPackedBuf(path.read_bytes()).subgraphs
    stored = {(t.shape[1] % 2, t.type) for g in graphs for t in g.tensors if t.quantization}
    assert stored == {(0, schema.TensorType.INT4), (1, schema.TensorType.INT8)}


def test_int4_clips_an_outlier_to_keep_the_rest_of_its_row():
    weights = np.random.default_rng(0).normal(size=(20, 512)).astype(np.float32)
    weights[:, 0] = 7
    rows, scales = integer_rows(weights, bits=4)
    assert np.std(rows * scales[:, None] - weights) < 0.8 * np.std(np.round(weights) - weights)


def test_an_exact_file_may_not_be_as_far_off_as_a_quantized_one(export, monkeypatch):
    monkeypatch.setitem(tflite._QUANTIZERS, "none", tflite._QUANTIZERS["int8"])
    with pytest.raises(kseq.KseqError, match="away from the Keras model"):
        export("model.tflite", quantize="none")


def test_the_metadata_says_how_many_tokens_a_search_reads(int8_file):
    assert b'"source_tokens": 24' in int8_file.read_bytes()


def test_a_broken_export_fails_and_leaves_the_old_file(export, monkeypatch, tmp_path):
    def scramble(model, token_tables):
        shape = token_tables[0].shape
        tables = [t for g in model.subgraphs for t in g.tensors if tuple(t.shape) == shape]
        table = model.buffers[next(tensor.buffer for tensor in tables if tensor.buffer)]
        table.data = np.roll(table.data, 4)

    (tmp_path / "old.tflite").write_text("mine")
    with pytest.raises(kseq.KseqError, match="already exists"):
        export("old.tflite")
    monkeypatch.setitem(tflite._QUANTIZERS, "int8", scramble)
    with pytest.raises(kseq.KseqError, match="away from the Keras model"):
        export("old.tflite", overwrite=True)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


@pytest.mark.parametrize(
    ("options", "message"),
    [({"beam": 5}, "beam of 1 or 4.*beam=5"), ({"top_k": 2}, r"Use the \.keras model")],
)
def test_what_the_file_cannot_do_names_a_format_that_can(int8, options, message):
    with pytest.raises(kseq.KseqError, match=message):
        int8.translate("Ciao", **options)


def test_translating_needs_only_the_runtime_packages(int8_file, int8):
    program = (
        "import sys\n"
        "for name in 'tensorflow keras sentencepiece sacrebleu matplotlib polib'.split():\n"
        "    sys.modules[name] = None\n"
        "from kseq.cli import main; main()"
    )
    line = [sys.executable, "-c", program, "translate", "--model", int8_file, "Sei libero?"]
    assert subprocess.check_output(line, text=True) == int8.translate("Sei libero?") + "\n"


def test_long_signatures_share_their_encoder_and_short_greedy_ones_call_nothing(int8_file):
    model = schema.ModelT.InitFromPackedBuf(int8_file.read_bytes())
    callee = {  # each signature's first call, as its second is the search
        signature.signatureKey.decode(): operator.builtinOptions.thenSubgraphIndex
        for signature in model.signatureDefs
        for operator in reversed(model.subgraphs[signature.subgraphIndex].operators)
        if isinstance(operator.builtinOptions, schema.IfOptionsT)
    }
    assert callee["translate"] == callee["beam"] == callee["encode"] != callee["beam_short"]
    assert callee.keys() == {"translate", "beam", "encode", "beam_short"}
