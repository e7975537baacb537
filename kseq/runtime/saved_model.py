"""Translating with an exported SavedModel."""

import math
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NoReturn

import numpy as np
import tensorflow as tf
import tensorflow_text  # noqa: F401  (registers the SentencePiece ops)
from google.protobuf.message import DecodeError
from tensorflow.core.protobuf.saved_model_pb2 import SavedModel

from kseq.core.errors import KseqError
from kseq.core.results import Translation
from kseq.core.search_options import SearchOptions
from kseq.runtime.attention import forced_attention
from kseq.runtime.forks import claim_framework
from kseq.runtime.metadata import (
    SAVED_MODEL_METADATA,
    check_exported_options,
    damaged,
    parse_metadata,
)
from kseq.runtime.serving_ops import SERVING_OPS
from kseq.text.alignment import Attention
from kseq.text.tokenizer import Tokenizer, token_sizes
from kseq.text.translator import Translator, as_pairs, as_texts, refuse_cut
from kseq.text.vocabulary import MAX_TOKENS

_BATCH = 64


class SavedModelTranslator(Translator):
    def __init__(self, path: Path) -> None:
        if not (path / SAVED_MODEL_METADATA).exists():
            raise KseqError(f"{path} is a SavedModel, but not one that kseq exported.")
        claim_framework()
        try:
            text = (path / SAVED_MODEL_METADATA).read_bytes()
            self.metadata = parse_metadata(text, "savedmodel", path)
            nodes = _nodes(path)
            if foreign := {node.op for node in nodes} - SERVING_OPS:
                names = ", ".join(sorted(foreign))
                raise KseqError(
                    f"{path} holds ops that kseq never exports, so it stays shut: {names}. "
                    "If a newer kseq wrote it, upgrade."
                )
            self._loaded = tf.saved_model.load(str(path))
            # No signature tokenizes, but an op holds the vocabulary.
            protos = [node.attr["model"].s for node in nodes if node.op == "SentencepieceOp"]
            self._tokenizer = Tokenizer(protos[0])
        except (DecodeError, IndexError, OSError, tf.errors.OpError) as error:
            raise damaged(path) from error
        self.signatures = self._loaded.signatures

    def score(self, sources: str | Iterable[str], targets: str | Iterable[str]) -> np.ndarray:
        """Each target's log-probability given its source, end token included: float[pairs]."""
        sources, targets = as_pairs(sources, targets)
        outputs = self._run("score", ("score", "finished"), source=sources, target=targets)
        refuse_cut(sources, outputs["finished"])
        return outputs["score"]

    def encode(self, texts: str | Iterable[str]) -> np.ndarray:
        """Context vectors, float[texts, width]."""
        texts = as_texts(texts)
        outputs = self._run("encode", ("context", "finished"), text=texts)
        refuse_cut(texts, outputs["finished"])
        return outputs["context"]

    def hypotheses(self, *_: Any, **__: Any) -> None:
        raise KseqError("A SavedModel gives the best result only. Use the .keras model for more.")

    def _check_options(self, options: SearchOptions) -> None:
        check_exported_options(options, self.metadata)
        if options.coverage_penalty or options.length_penalty != self.metadata["length_penalty"]:
            raise KseqError("A SavedModel's penalties are fixed. Use the .keras or .tflite model.")

    def _translate_sentences(
        self, sentences: list[str], options: SearchOptions
    ) -> list[Translation]:
        signature = "beam" if options.beam > 1 else "serving_default"
        outputs = self._run(signature, ("translation", "score", "finished"), text=sentences)
        return [
            Translation(text.decode(), float(score), bool(finished))
            for text, score, finished in zip(*outputs.values(), strict=True)
        ]

    def _attend(self, source: str, target: str) -> Attention | None:
        if self.metadata["model"]["attention"] == "none":
            return None

        def step(**inputs: np.ndarray) -> dict[str, np.ndarray]:
            outputs = self.signatures["decode_step"](**tf.nest.map_structure(tf.constant, inputs))
            return {name: tensor.numpy() for name, tensor in outputs.items()}

        read, written = (self._tokenizer.encode(x)[: MAX_TOKENS - 1] for x in (source, target))
        encoded = self.signatures["encode"](text=tf.constant([source]))
        memory = {name: encoded[name].numpy() for name in encoded.keys() - {"context", "finished"}}
        weights = forced_attention(step, memory, self.metadata["state"], written, len(read))
        source_sizes, target_sizes = (token_sizes(self._tokenizer, ids) for ids in (read, written))
        return Attention(source_sizes, target_sizes, weights)

    def _run(self, signature: str, names: tuple[str, ...], **inputs: list[str]) -> dict[str, Any]:
        """The outputs of these names, computed in batches of rows of similar length."""
        claim_framework()
        order = np.argsort([len(text) for text in next(iter(inputs.values()))], kind="stable")
        batches = []
        for rows in np.array_split(order, max(math.ceil(len(order) / _BATCH), 1)):
            tensors = {
                key: tf.constant([texts[row] for row in rows], tf.string)
                for key, texts in inputs.items()
            }
            outputs = self.signatures[signature](**tensors)
            batches.append([outputs[name].numpy() for name in names])
        columns = map(np.concatenate, zip(*batches, strict=True))
        return {name: rows[np.argsort(order)] for name, rows in zip(names, columns, strict=True)}

    def describe(self) -> dict[str, Any]:
        return self.metadata

    def __reduce__(self) -> NoReturn:
        raise KseqError(
            "A SavedModel cannot be pickled. Use a .tflite, or load it by its path in workers "
            "started with multiprocessing.get_context('spawn')."
        )


def graph_ops(path: Path) -> set[str]:
    """Every kind of op in a SavedModel, found without running any."""
    return {node.op for node in _nodes(path)}


def _nodes(path: Path) -> list[Any]:
    nodes = []
    for meta_graph in SavedModel.FromString((path / "saved_model.pb").read_bytes()).meta_graphs:
        graph = meta_graph.graph_def
        nodes += graph.node
        nodes += [node for function in graph.library.function for node in function.node_def]
    return nodes
