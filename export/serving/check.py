"""Load it-en's SavedModel as TF Serving does, through a session and without kseq, and translate.

Run it under the server's version of TensorFlow: `make test-serving`.
"""

import importlib.util
import sys

import tensorflow as tf
import tensorflow_text  # noqa: F401  (registers the SentencePiece ops, which the server links)

SERVER_VERSION = "2.20."
SOURCES = ["Sei libero domani?", "Il gatto è nero.", ""]
TARGETS = [b"Are you free tomorrow?", b"The cat is black.", b""]

assert tf.__version__.startswith(SERVER_VERSION), tf.__version__
assert importlib.util.find_spec("kseq") is None, "kseq must not be installed here"

with tf.compat.v1.Session(graph=tf.Graph()) as session:
    signatures = tf.compat.v1.saved_model.load(session, ["serve"], sys.argv[1]).signature_def

    def call(name: str, **inputs: object) -> dict:
        fetches = {key: port.name for key, port in signatures[name].outputs.items()}
        feeds = {port.name: inputs[key] for key, port in signatures[name].inputs.items()}
        return session.run(fetches, feeds)

    for name in ("fast", "serving_default", "beam"):
        result = call(name, text=SOURCES)
        assert result["translation"].tolist() == TARGETS, result
    scores = call("score", source=SOURCES[:2], target=TARGETS[:2])["score"]
    assert abs(scores - result["score"][:2]).max() < 1e-3, scores
    logits = call("decode_step", token=[1], **call("encode", text=SOURCES[:1]))["logits"]
    first = call("detokenize", ids=[logits.argmax(axis=1)])["translation"][0]
    assert first and TARGETS[0].startswith(first), first

print(f"Every signature answers rightly under TensorFlow {tf.__version__}.")
