"""The model that users hold."""

import base64
import dataclasses
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from kseq.decoding import Decoding
from kseq.errors import KseqError
from kseq.files import PathLike, atomic_path, refuse_overwrite
from kseq.formats import FORMAT_VERSIONS, check_version
from kseq.inference import Inference
from kseq.model.config import ModelConfig
from kseq.model.graphs import build_graphs
from kseq.text.search_options import SearchOptions
from kseq.text.tokenizer import Tokenizer
from kseq.text.translation import Hypothesis, Translation
from kseq.text.translator import Translator, as_pairs, as_texts
from kseq.training.batches import Batches
from kseq.training.config import DataConfig
from kseq.training.fitting import Fitting
from kseq.training.shortlist import Shortlist


@keras.saving.register_keras_serializable("kseq")
class Seq2Seq(Fitting, keras.Model, Translator):
    """An RNN encoder-decoder, with its tokenizer: `source` and `prefix` ids in, logits out.

    `options` are laid over the preset; docs/architecture.md lists them.

        model = Seq2Seq(Tokenizer.train(pairs), cell="gru", attention="additive")
        model.compile()
        model.fit(model.dataset(pairs), epochs=5)
        model.translate("Sei libero domani?", beam=4)

    `encoder`, `decoder` and `decoder_step` are Functional models over the same weights.
    """

    def __init__(
        self,
        tokenizer: Tokenizer,
        preset: str = "edge",
        *,
        languages: Sequence[str] | None = None,
        **options: Any,
    ) -> None:
        if not isinstance(tokenizer, Tokenizer):
            raise KseqError("Seq2Seq needs a tokenizer first: pass kseq.Tokenizer.train(pairs).")
        if languages is not None and (isinstance(languages, str) or len(languages) != 2):
            raise KseqError(f"languages={languages!r} is not valid: use a pair, as ('it', 'en').")
        config = ModelConfig.resolve(preset, **options)
        graphs = build_graphs(config, tokenizer.vocabulary_size)
        decoding = Decoding(graphs, config, tokenizer)
        source = keras.Input((None,), dtype="int32", name="source")
        prefix = keras.Input((None,), dtype="int32", name="prefix")
        memory, state = decoding.encode(source)
        logits = graphs.decoder({"tokens": prefix, **memory, **state})["logits"]
        super().__init__({"source": source, "prefix": prefix}, logits, name="seq2seq")

        self.config, self.tokenizer = config, tokenizer
        self.languages = None if languages is None else (languages[0], languages[1])
        self._decoding, self._inference = decoding, Inference(decoding, tokenizer)

    @property
    def encoder(self) -> keras.Model:
        """Source ids [B, S] to a dict: the `context`, the decoder's memory and its first state."""
        return self._decoding.graphs.encoder

    @property
    def decoder(self) -> keras.Model:
        """A dict of `tokens` [B, T], memory and state to `logits` [B, T, V] and `attention`."""
        return self._decoding.graphs.decoder

    @property
    def decoder_step(self) -> keras.Model:
        """As `decoder`, for one token [B, K] of each of K hypotheses; also gives the next state."""
        return self._decoding.graphs.decoder_step

    def dataset(
        self,
        pairs: Iterable[tuple[str, str]],
        *,
        batch_tokens: int | None = None,
        copy_rate: float = 0.0,
        repeat_damping: float = 0.0,
        seed: int = 0,
    ) -> tf.data.Dataset:
        """Batches for `fit` or `evaluate`, grouped by length and shuffled anew each epoch.

        For training, `copy_rate` adds that share of synthetic pairs that teach the model to copy
        names, numbers and placeholders, and `repeat_damping` d lets an epoch hold n ** (1 - d)
        of n pairs that share a target.
        """
        config = DataConfig(batch_tokens, copy_rate, repeat_damping, seed)
        return Batches(self.tokenizer, list(pairs), config).epochs()

    def hypotheses(self, sentence: str, *, n_best: int = 1, **options: Any) -> list[Hypothesis]:
        """The bare model's best results for one sentence, with probabilities and attention."""
        search = SearchOptions.of(**options)
        self._check_options(search)
        search.check_n_best(n_best)
        return self._inference.hypotheses(sentence, search, n_best)

    def score(self, sources: str | Iterable[str], targets: str | Iterable[str]) -> np.ndarray:
        """Each target's log-probability given its source, end token included: float[pairs]."""
        return self._inference.score(*as_pairs(sources, targets))

    def encode(self, texts: str | Iterable[str]) -> np.ndarray:
        """Context vectors, float[texts, width]: the top layer's final states, side by side."""
        return self._inference.contexts(as_texts(texts), self.config.encoder_width)

    def save(self, filepath: PathLike, overwrite: bool = True, **kwargs: Any) -> None:
        """Write weights, config and tokenizer to one .keras file, atomically."""
        if Path(filepath).suffix != ".keras":
            raise KseqError(f"A model is saved as a .keras file, so rename {filepath}.")
        refuse_overwrite(filepath, overwrite)
        with atomic_path(filepath) as scratch:
            super().save(scratch, **kwargs)

    def get_config(self) -> dict[str, Any]:
        return {
            "format_version": FORMAT_VERSIONS["keras"],
            "languages": self.languages and list(self.languages),
            "model": dataclasses.asdict(self.config),
            "tokenizer": base64.b64encode(self.tokenizer.proto).decode(),
            "shortlist": self._shortlist and self._shortlist.to_text(),
        }

    @classmethod
    def from_config(cls, config: dict[str, Any], custom_objects: Any = None) -> "Seq2Seq":
        check_version(config, "keras", "The model")
        tokenizer = Tokenizer(base64.b64decode(config["tokenizer"]))
        # Fields that the file lacks take their defaults, and not the preset's values.
        options = dataclasses.asdict(ModelConfig(**config["model"]))
        model = cls(tokenizer, languages=config["languages"], **options)
        if config.get("shortlist"):
            model._shortlist = Shortlist.from_text(config["shortlist"])
        return model

    def _check_options(self, options: SearchOptions) -> None:
        options.check_attention(self.config.attention != "none")

    def _translate_sentences(
        self, sentences: list[str], options: SearchOptions
    ) -> list[Translation]:
        return self._inference.translate(sentences, options)

    def _describe(self) -> dict[str, Any]:
        return {
            "format": "keras",
            "format_version": FORMAT_VERSIONS["keras"],
            "languages": self.languages and list(self.languages),
            "parameters": self.count_params(),
            "vocabulary_size": self.tokenizer.vocabulary_size,
            "shortlist": self._shortlist is not None,
            "model": dataclasses.asdict(self.config),
        }


def plain_copy(model: Seq2Seq) -> Seq2Seq:
    """The same translator in float32 on one device, without an optimizer: what gets shipped."""
    policy = keras.config.dtype_policy()
    keras.config.set_dtype_policy("float32")
    try:
        copy = Seq2Seq.from_config(model.get_config())
    finally:
        keras.config.set_dtype_policy(policy)
    copy.set_weights(model.get_weights())
    return copy
