"""What the two exports do alike."""

from collections.abc import Callable
from typing import Any

import numpy as np
import tensorflow as tf

from kseq.core.errors import KseqError
from kseq.core.files import PathLike
from kseq.core.formats import FORMAT_VERSIONS
from kseq.core.results import Translation
from kseq.core.search_options import SearchOptions
from kseq.decoding.network_search import NetworkSearch
from kseq.decoding.shortlist import Shortlist
from kseq.decoding.space import Hypotheses
from kseq.model.backend import Tensors
from kseq.model.network import Network
from kseq.model.precision import plain_copy
from kseq.seq2seq import Seq2Seq
from kseq.text.tokenizer import Tokenizer, piece_scores, spellings
from kseq.text.vocabulary import PAD

ABSENT = -1e4  # the logit of a place that is no part of a sentence's shortlist


def exportable(model: Seq2Seq, beam: int) -> Seq2Seq:
    """A float32 copy on one device, however the model was trained."""
    if not isinstance(model, Seq2Seq):
        raise KseqError("Only a Keras model can be exported: use a .keras file or a run folder.")
    SearchOptions.of(beam=beam)
    if not all(np.isfinite(weights).all() for weights in model.get_weights()):
        raise KseqError("The model's weights hold NaN or infinity. Train it with a lower rate.")
    return plain_copy(model)


def save_graph(model: Seq2Seq, signatures: dict[str, Any], path: PathLike, *resources: Any) -> None:
    """Write a SavedModel that holds the model's weights and nothing else of Keras."""
    root = tf.Module()
    root.weights, root.resources = [weight.value for weight in model.weights], list(resources)
    options = tf.saved_model.SaveOptions(experimental_custom_gradients=False)
    try:
        tf.saved_model.save(root, path, signatures, options)
    except tf.errors.ResourceExhaustedError as error:
        raise KseqError(f"There is no room to write {path}. Free some disk space.") from error


def trace(function: Callable[..., Tensors], *settings: Any, **specs: tf.TensorSpec) -> Any:
    """A signature: `function(*settings, **tensors)` for tensors of these names and shapes."""
    named = {name: tf.TensorSpec.from_spec(spec, name) for name, spec in specs.items()}
    graph = tf.function(lambda **inputs: function(*settings, **inputs), autograph=False)
    return graph.get_concrete_function(**named)


def step_outputs(network: Network, tokens: tf.Tensor, tensors: Tensors, axis: Any) -> Tensors:
    """One decoder step. The state keeps its shape, to be fed back; the rest lose `axis`."""
    outputs = network.decoder_step({"tokens": tokens, **tensors})
    return {
        name: tensor if name in network.state_names else tf.squeeze(tensor, axis)
        for name, tensor in outputs.items()
    }


def listed_tokens(model: Seq2Seq, shortlist: Shortlist) -> tuple[np.ndarray, np.ndarray]:
    """The tokens on every list [C], and those that each source token adds, or PAD [V, K].

    No token is in both, and none is one that a search would refuse.
    """
    banned = NetworkSearch(model.network, model.tokenizer).banned > 0
    common = shortlist.common[~banned[shortlist.common]]
    linked = np.column_stack([np.arange(len(shortlist.linked)), shortlist.linked])
    linked[banned[linked] | np.isin(linked, common)] = PAD
    return common, linked


def metadata(model: Seq2Seq, kind: str, beam: int) -> dict[str, Any]:
    return model.describe() | {
        "format": kind,
        # Readers of version 1 know no task, so they are right only for a translator.
        "format_version": 1 if model.task == "translate" else FORMAT_VERSIONS[kind],
        "shortlist": False,
        "beam": beam,
        "length_penalty": SearchOptions.length_penalty,
        "state": model.network.state_names,
    }


def spelled(model: Seq2Seq, found: Hypotheses) -> list[list[Translation]]:
    """Each source's hypotheses, as text."""
    return [
        [
            Translation(model.tokenizer.decode(ids), float(score), bool(finished))
            for ids, score, finished in zip(*hypotheses, strict=True)
        ]
        for hypotheses in zip(*map(np.asarray, found), strict=True)
    ]


def synthetic_sentences(tokenizer: Tokenizer, count: int) -> list[str]:
    """Strings of the vocabulary's common words, to exercise an export without the corpus."""
    scores, texts = piece_scores(tokenizer), spellings(tokenizer)
    words = [
        text.decode().strip()
        for score, text in zip(scores, texts, strict=True)
        if score is not None and text.startswith(b" ") and text.strip()
    ]
    choose = np.random.default_rng(0).choice
    return [" ".join(choose(words[:300] or ["a"], 2 + index % 5)) + "." for index in range(count)]
