import json
import re
import shutil
import socket
import subprocess
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import numpy as np
import pytest
import tensorflow as tf
from google.protobuf import (
    descriptor_pb2,
    descriptor_pool,
    message_factory,
    text_format,
    wrappers_pb2,
)
from tensorflow_serving.apis import prediction_log_pb2
from tensorflow_serving.config import model_server_config_pb2

import kseq
from kseq.runtime.saved_model import graph_ops
from kseq.runtime.serving_ops import SERVING_OPS
from kseq.text.normalize import normalize
from kseq.text.vocabulary import END, MAX_TOKENS, START

SERVING = Path(__file__).parents[2] / "export/serving"
QUESTION = "Sei libero domani?"


@pytest.fixture(scope="session")
def loaded(saved_model):
    return kseq.load(saved_model.parent)


@pytest.fixture(scope="session")
def signatures(loaded):
    return loaded.signatures


def serve(signature, rows):
    outputs = signature(text=tf.constant(rows, tf.string))
    columns = (outputs[name].numpy().tolist() for name in ("translation", "score", "finished"))
    return [(text.decode(), score, whole) for text, score, whole in zip(*columns, strict=True)]


@pytest.mark.parametrize("beam", [1, 4])
def test_it_translates_as_keras_does(loaded, trained, beam):
    sources = [source for source, _ in kseq.phrasebook(80, clauses=6)] + ["🦀 안녕", "1" * 200]
    results = [m.translate_sentences(sources, beam=beam) for m in (loaded, trained)]
    for ours, theirs in zip(*results, strict=True):
        assert (ours.text, ours.finished) == (theirs.text, theirs.finished)
        assert ours.score == pytest.approx(theirs.score, abs=1e-3)


@pytest.mark.parametrize("name", ["serving_default", "fast", "beam"])
def test_no_row_disturbs_its_batch_mates(signatures, name):
    rows = [QUESTION, "", " \t\u2028\0", b"Sei \xff\xc3 libero", "è " * 500_000, b"\xf0" * 10**6]
    results = serve(signatures[name], rows)
    text, score, _ = serve(signatures[name], rows[:1])[0]
    assert results[0] == (text, pytest.approx(score, abs=1e-4), True)
    assert results[1:3] == [("", 0.0, True)] * 2
    assert [whole for _, _, whole in results[4:]] == [False, False]
    assert all(text and -1e4 < score < 0 for text, score, _ in results[3:])
    assert serve(signatures[name], []) == []


def test_the_graph_normalises_as_python_does(signatures):
    spaces = "".join(filter(str.isspace, map(chr, range(0x3100))))
    messy = f"{spaces}Marco\0 e\u0300{spaces}libero lunedi\u0300?\u200b{spaces}"
    clean, raw = serve(signatures["serving_default"], [normalize(messy), messy])
    assert raw == (clean[0], pytest.approx(clean[1], abs=1e-5), clean[2])


def test_scores_and_context_vectors_equal_keras(loaded, trained, pairs):
    sources, targets = zip(*pairs[:20], strict=True)
    np.testing.assert_allclose(*(m.score(sources, targets) for m in (loaded, trained)), atol=1e-4)
    np.testing.assert_allclose(*(m.encode(sources) for m in (loaded, trained)), atol=1e-5)


def test_a_client_can_drive_the_loop(signatures, loaded):
    tensors = signatures["encode"](text=tf.constant([QUESTION]))
    del tensors["context"], tensors["finished"]
    ids = [START]
    while ids[-1] != END and len(ids) < 20:
        outputs = signatures["decode_step"](token=tf.constant(ids[-1:]), **tensors)
        tensors |= {name: outputs[name] for name in loaded.metadata["state"]}
        ids.append(int(np.argmax(outputs["logits"][0])))
    spelled = signatures["detokenize"](ids=tf.constant([[-5, 10**6, *ids]]))["translation"]
    assert spelled.numpy()[0].decode() == loaded.translate(QUESTION)


def batched_by_the_server(signature, requests):
    """TF Serving widens each request's tensors with their own first element, and joins them."""
    inputs = {}
    for name in requests[0]:
        tensors = [np.asarray(request[name]) for request in requests]
        widest = np.max([tensor.shape for tensor in tensors], axis=0)
        for index, tensor in enumerate(tensors):
            widths = [(0, 0), *((0, more) for more in (widest - tensor.shape)[1:])]
            tensors[index] = np.pad(tensor, widths, constant_values=tensor.flat[0])
        inputs[name] = tf.constant(np.concatenate(tensors))
    return {name: tensor.numpy() for name, tensor in signature(**inputs).items()}


def test_every_signature_answers_alike_under_the_servers_padding(signatures, trained):
    texts = [np.array([text], object) for text in (QUESTION, f"Marco è libero oggi ma {QUESTION}")]
    steps = [signatures["encode"](text=tf.constant(text)) for text in texts]
    ids = [[*trained.tokenizer.encode(text[0]), END] for text in texts]
    requests = {
        "score": [{"source": text, "target": text} for text in texts],
        "detokenize": [{"ids": np.int32([row])} for row in ids],
        "decode_step": [
            {"token": np.int32([START])}
            | {k: step[k] for k in step.keys() - {"context", "finished"}}
            for step in steps
        ],
    }
    for name, signature in signatures.items():
        own = requests.get(name, [{"text": text} for text in texts])
        together = batched_by_the_server(signature, own)
        for row, request in enumerate(own):
            for key, alone in batched_by_the_server(signature, [request]).items():
                if (
                    name == "encode" and MAX_TOKENS in alone.shape
                ):  # masked places may hold anything
                    places, axis = range(len(ids[row])), alone[0].shape.index(MAX_TOKENS)
                    real = (each.take(places, axis) for each in (together[key][row], alone[0]))
                    np.testing.assert_allclose(*real, atol=1e-4)
                elif alone.dtype.kind == "f":
                    np.testing.assert_allclose(together[key][row], alone[0], atol=1e-4)
                else:
                    np.testing.assert_array_equal(together[key][row], alone[0], f"{name} {key}")


def test_ids_without_an_end_are_whole_only_if_no_padding_can_be_in_them(signatures, trained):
    rows = [
        trained.tokenizer.encode(text) for text in ("Sono libero.", f"Marco è libero. {QUESTION}")
    ]
    found = batched_by_the_server(signatures["detokenize"], [{"ids": np.int32([x])} for x in rows])
    assert found["finished"].tolist() == [False, True]


def test_the_text_client_applies_the_layer_around_a_mock_server(saved_model, signatures, loaded):
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            rows = serve(signatures[body["signature_name"]], body["inputs"]["text"])
            outputs = dict(
                zip(("translation", "score", "finished"), zip(*rows, strict=True), strict=True)
            )
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps({"outputs": outputs}).encode())

    text = f"{QUESTION} Marco compra 1.250,50 libri 🙂\nhttps://example.org/a"
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        client = [sys.executable, SERVING / "text_client.py", saved_model, text, "--url", url]
        output = subprocess.check_output(client, encoding="utf-8")
        server.shutdown()
    assert output == loaded.translate(text) + "\n"


def test_every_tensor_leads_with_the_batch(signatures):
    for signature in signatures.values():
        specs = signature.structured_input_signature[1] | signature.structured_outputs
        assert {spec.shape[0] for spec in specs.values()} == {None}


def test_the_graph_holds_only_ops_that_the_server_links(saved_model):
    assert "SentencepieceTokenizeOp" in graph_ops(saved_model) <= SERVING_OPS
    assert not [op for op in SERVING_OPS if re.search("PyFunc|Cudnn|Xla|Fast|Random|^_", op)]
    assert b"_XlaMustCompile" not in (saved_model / "saved_model.pb").read_bytes()


def test_exporting_again_adds_a_version(trained, saved_model, tmp_path):
    (tmp_path / "9").mkdir()
    (tmp_path / "9/mine").touch()
    assert kseq.export_saved_model(trained, tmp_path, beam=1) == tmp_path / "10"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["10", "9"]
    assert (tmp_path / "9/mine").exists()
    with pytest.raises(kseq.KseqError, match="not a folder of versions"):
        kseq.export_saved_model(trained, saved_model)


def test_warm_up_records_parse_and_run(saved_model, signatures):
    calls = set()
    path = saved_model / "assets.extra/tf_serving_warmup_requests"
    for record in tf.data.TFRecordDataset(str(path)).as_numpy_iterator():
        request = prediction_log_pb2.PredictionLog.FromString(record).predict_log.request
        name = request.model_spec.signature_name
        inputs = {key: tf.constant(tf.make_ndarray(x)) for key, x in request.inputs.items()}
        calls.add((name, len(signatures[name](**inputs)["finished"])))
    names = ["beam", "encode", "fast", "score", "serving_default"]
    assert calls == {("fast", 1), *((name, 8) for name in names)}


def test_the_model_config_parses_and_matches_the_compose_file():
    config = model_server_config_pb2.ModelServerConfig()
    text_format.Parse((SERVING / "models.config").read_text(), config)
    (model,) = config.model_config_list.config
    assert f":{model.base_path}:ro" in (SERVING / "compose.yaml").read_text()
    assert f"/v1/models/{model.name}:predict" in (SERVING / "client.py").read_text()


def test_the_batching_config_parses():
    """tensorflow-serving-api leaves BatchingParameters out, so its fields are declared here."""
    numbers = "max_batch_size batch_timeout_micros max_enqueued_batches num_batch_threads"
    file = descriptor_pb2.FileDescriptorProto(name="b", dependency=[wrappers_pb2.DESCRIPTOR.name])
    fields = file.message_type.add(name="Batching").field
    for number, name in enumerate(numbers.split(), start=1):
        fields.add(name=name, number=number, type_name=".google.protobuf.Int64Value")
    fields.add(name="pad_variable_length_inputs", number=7, type="TYPE_BOOL")
    added = descriptor_pool.Default().AddSerializedFile(file.SerializeToString())
    message = message_factory.GetMessageClass(added.message_types_by_name["Batching"])()
    text_format.Parse((SERVING / "batching.config").read_text(), message)
    assert message.max_batch_size.value == 256


def test_the_example_requests_fit_the_signatures(signatures):
    bodies = re.findall(r"-d '(.*)'", (SERVING / "curl.sh").read_text())
    assert len(bodies) == 3
    for body in map(json.loads, bodies):
        signature = signatures[body.get("signature_name", "serving_default")]
        inputs = {key: tf.constant(rows) for key, rows in body["inputs"].items()}
        assert signature(**inputs)["score"][0] < 0


@pytest.mark.skipif(
    not shutil.which("tensorflow_model_server"), reason="tensorflow_model_server is not on the PATH"
)
def test_the_real_server_answers(saved_model, loaded):
    with socket.create_server(("127.0.0.1", 0)) as a, socket.create_server(("127.0.0.1", 0)) as b:
        grpc, rest = a.getsockname()[1], b.getsockname()[1]
    flags = (
        f"--port={grpc} --rest_api_port={rest} --model_name=kseq --enable_batching "
        f"--model_base_path={saved_model.parent} --batching_parameters_file=batching.config"
    )
    client = [sys.executable, "client.py", "--url", f"http://127.0.0.1:{rest}", QUESTION]
    with subprocess.Popen(["tensorflow_model_server", *flags.split()], cwd=SERVING) as server:
        try:
            for _ in range(120):
                reply = subprocess.run(client, cwd=SERVING, capture_output=True, text=True)
                if reply.returncode == 0:
                    break
                time.sleep(1)
        finally:
            server.kill()
    assert reply.stdout == loaded.translate(QUESTION) + "\n"
