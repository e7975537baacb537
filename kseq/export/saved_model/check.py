"""Running every signature of a fresh SavedModel against the Keras model that it came from."""

from pathlib import Path
from typing import Any

import numpy as np
import tensorflow as tf

from kseq.core.errors import KseqError
from kseq.core.results import Translation
from kseq.decoding.batching import padded
from kseq.decoding.greedy import greedy
from kseq.decoding.network_search import NetworkSearch
from kseq.decoding.space import IMPOSSIBLE
from kseq.export.common import spelled
from kseq.runtime.saved_model import SavedModelTranslator
from kseq.seq2seq import Seq2Seq
from kseq.text.vocabulary import END, START

_TOLERANCE = 2e-3  # both sides are float32
_LEAST_AGREEMENT = 0.75  # a near tie may fall either way, above all in a barely trained model


def check_saved_model(path: Path, model: Seq2Seq, sentences: list[str]) -> None:
    """Raise, naming the first signature that answers unlike Keras."""
    saved = SavedModelTranslator(path)
    checks = {
        "serving_default": lambda: _searches_alike(saved, model, sentences, 1),
        "fast": lambda: _searches_in_list_alike(saved, model, sentences),
        "beam": lambda: _searches_alike(saved, model, sentences, saved.metadata["beam"]),
        "score": lambda: _close(
            *(each.score(sentences, sentences[::-1]) for each in (saved, model))
        ),
        "encode": lambda: _close(saved.encode(sentences), model.encode(sentences)),
        "decode_step": lambda: _steps_alike(saved, model, sentences),
        "detokenize": lambda: _spells_alike(saved, model, sentences),
    }
    for name in sorted(saved.signatures, key=list(checks).index):
        if not checks[name]():
            raise KseqError(
                f"The SavedModel's {name} signature answers unlike the Keras model, so it was not "
                "kept."
            )


def _searches_alike(
    saved: SavedModelTranslator, model: Seq2Seq, sentences: list[str], beam: int
) -> bool:
    results = (each.translate_sentences(sentences, beam=beam) for each in (saved, model))
    return _mostly_same(*results)


def _searches_in_list_alike(
    saved: SavedModelTranslator, model: Seq2Seq, sentences: list[str]
) -> bool:
    """Keras scores the whole vocabulary, with a bias against the tokens that are off the list."""
    actual = _fast(saved, sentences)
    if model.shortlist is None:
        return _mostly_same(actual, model.translate_sentences(sentences))
    if not _mostly_same([_fast(saved, [each])[0] for each in sentences], actual):
        return False  # one row has a graph of its own
    source = padded([[*model.tokenizer.encode(sentence), END] for sentence in sentences])
    search = NetworkSearch(model.network, model.tokenizer, model.task)
    listed = model.shortlist.allowed(source) & (search.banned == 0)
    space = search.space(tf.constant(source), bias=tf.where(listed, 0.0, IMPOSSIBLE))
    return _mostly_same(actual, [best for (best,) in spelled(model, greedy(space))])


def _fast(saved: SavedModelTranslator, sentences: list[str]) -> list[Translation]:
    outputs = saved.signatures["fast"](text=tf.constant(sentences))
    columns = (outputs[name].numpy().tolist() for name in ("translation", "score", "finished"))
    return [Translation(text.decode(), *rest) for text, *rest in zip(*columns, strict=True)]


def _mostly_same(actual: list[Translation], expected: list[Translation]) -> bool:
    same = [
        (ours.text, ours.finished) == (theirs.text, theirs.finished)
        and _close(ours.score, theirs.score)
        for ours, theirs in zip(actual, expected, strict=True)
    ]
    return sum(same) >= _LEAST_AGREEMENT * len(same)


def _steps_alike(saved: SavedModelTranslator, model: Seq2Seq, sentences: list[str]) -> bool:
    """Two steps, so that the state is fed back once."""
    source = padded([[*model.tokenizer.encode(sentence), END] for sentence in sentences])
    prefix = np.column_stack([np.full(len(source), START, np.int32), source[:, 0]])
    tensors = saved.signatures["encode"](text=tf.constant(sentences))
    del tensors["context"], tensors["finished"]
    logits = []
    for token in prefix.T:
        outputs = saved.signatures["decode_step"](token=tf.constant(token), **tensors)
        tensors |= {name: outputs[name] for name in saved.metadata["state"]}
        logits.append(outputs["logits"])
    return _close(np.stack(logits, axis=1), model({"source": source, "prefix": prefix}))


def _spells_alike(saved: SavedModelTranslator, model: Seq2Seq, sentences: list[str]) -> bool:
    ids = tf.constant(padded([model.tokenizer.encode(sentence) for sentence in sentences]))
    texts = saved.signatures["detokenize"](ids=ids)["translation"].numpy()
    return [text.decode() for text in texts] == sentences


def _close(actual: Any, expected: Any) -> bool:
    return np.allclose(actual, expected, rtol=_TOLERANCE, atol=_TOLERANCE)
