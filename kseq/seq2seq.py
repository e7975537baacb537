"""The model that users hold."""

import base64
import dataclasses
import logging
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, get_args

import keras
import numpy as np

from kseq.core.errors import KseqError
from kseq.core.files import PathLike, atomic_path, refuse_overwrite
from kseq.core.formats import FORMAT_VERSIONS, check_version
from kseq.core.requirements import require_tensorflow_text
from kseq.core.results import Hypothesis, Translation
from kseq.core.search_options import SearchOptions
from kseq.core.settings import refuse_unknown
from kseq.core.tasks import Task
from kseq.corpus.mix import Mix, as_training_pairs
from kseq.corpus.pairs import checked_pairs
from kseq.decoding.inference import Inference
from kseq.decoding.shortlist import Shortlist
from kseq.model.backend import BACKEND
from kseq.model.config import ModelConfig
from kseq.model.network import Network
from kseq.runtime import forks
from kseq.text.alignment import Attention
from kseq.text.confidence import with_confidence
from kseq.text.normalize import normalize
from kseq.text.pairs import Pair
from kseq.text.scripts import scripts_of
from kseq.text.tokenizer import Tokenizer, is_mostly_lower_case
from kseq.text.translator import Translator, as_pairs, as_sentence, as_texts
from kseq.training import datasets
from kseq.training.batches import Batches
from kseq.training.calibration import fitted_calibration
from kseq.training.config import DataConfig
from kseq.training.fitting import Fitting
from kseq.training.shortlist_tuning import tuned_shortlist
from kseq.training.validation import ValidationSets


@keras.saving.register_keras_serializable("kseq")
class Seq2Seq(Fitting, keras.Model, Translator):
    """An RNN encoder-decoder with its tokenizer: a Keras model that also translates.

    As a Keras model it takes `source` and `prefix` ids, and gives logits.

    Args:
        tokenizer: The vocabulary of both sides.
        preset: "edge", "sutskever", "cho", "bahdanau" or "gnmt".
        languages: The codes of the source and target languages, to record in the model.
        task: "transduce" is for pairs that are no translations, such as spellings and sounds.
            The model then gets each line as it is, without the text layer.
        **options: Changes to the preset, such as `width`; docs/architecture.md lists them.

    >>> small = kseq.Seq2Seq(kseq.Tokenizer.train(train), "gnmt", cell="gru", width=16, layers=1)
    >>> small.config.encoder_cell
    'gru'
    """

    def __init__(
        self,
        tokenizer: Tokenizer,
        preset: str = "edge",
        *,
        languages: Sequence[str] | None = None,
        task: Task = "translate",
        **options: Any,
    ) -> None:
        forks.claim_framework()
        if not isinstance(tokenizer, Tokenizer):
            raise KseqError("Seq2Seq needs a tokenizer first: pass kseq.Tokenizer.train(pairs).")
        if languages is not None and (isinstance(languages, str) or len(languages) != 2):
            raise KseqError(f"languages={languages!r} is not valid: use a pair, as ('it', 'en').")
        refuse_unknown([task], get_args(Task), "task")
        config = ModelConfig.resolve(preset, **options)
        network = Network(config, tokenizer.vocabulary_size)
        super().__init__(network.inputs, network.logits, name="seq2seq")

        self.config, self.tokenizer, self.network = config, tokenizer, network
        self.languages = None if languages is None else (languages[0], languages[1])
        self.task, self.shortlist = task, None
        self._recase, self._scripts = is_mostly_lower_case(tokenizer), tuple(scripts_of(tokenizer))
        self._calibration: dict[str, float] | None = None
        self._shortlist_calibration: dict[str, float] | None = None
        self._inference = Inference(network, tokenizer, task)

    @property
    def encoder(self) -> keras.Model:
        """Source ids [B, S] to a dict: the `context`, the decoder's memory and its first state.

        >>> model.encoder(np.array([[300, 2]]))["context"].shape[0]
        1
        """
        return self.network.encoder

    @property
    def decoder(self) -> keras.Model:
        """A dict of `tokens` [B, T], memory and state to `logits` [B, T, V] and `attention`.

        >>> sorted(model.decoder.output)
        ['attention', 'logits']
        """
        return self.network.decoder

    @property
    def decoder_step(self) -> keras.Model:
        """As `decoder`, for one token [B, K] of each of K hypotheses; also gives the next state.

        >>> sorted(model.decoder_step.output)
        ['attention', 'h0', 'logits']
        """
        return self.network.decoder_step

    @property
    def embeddings(self) -> keras.Variable:
        """The source's token vectors [V, W], which a model with `tie_embeddings` uses throughout.

        >>> model.embeddings.shape[0] == model.tokenizer.vocabulary_size
        True
        """
        return self.network.token_tables[0]

    @property
    def preprocessor(self) -> keras.layers.Layer:
        """A keras-nlp layer that turns batches of raw (source, target) strings into `fit`'s input.

        It is for your own `tf.data` pipeline. It cuts a side at 127 tokens, and adds no noise.

        >>> import tensorflow as tf
        >>> strings = tf.data.Dataset.from_tensor_slices((["Sono libero."], ["I am free."]))
        >>> inputs, labels, weights = next(iter(strings.batch(32).map(model.preprocessor)))
        >>> model.tokenizer.decode(labels[0])
        'I am free.'
        """
        require_tensorflow_text("The preprocessor")
        from kseq.training.preprocessor import Seq2SeqPreprocessor

        return Seq2SeqPreprocessor(base64.b64encode(self.tokenizer.proto).decode())

    def __dir__(self) -> list[str]:
        """Keras saves every layer that `dir` lists, and the preprocessor is no part of a file."""
        return [name for name in super().__dir__() if name != "preprocessor"]

    def __reduce__(self) -> tuple[Any, ...]:
        return forks.unpickle, super().__reduce__()

    def dataset(
        self,
        pairs: Iterable[Pair],
        *,
        batch_tokens: int | None = None,
        copy_rate: float = 0.0,
        repeat_damping: float = 0.0,
        noise: float = 0.0,
        drop_misaligned: bool = False,
        seed: int = 0,
    ) -> Any:
        """Batches for `fit` or `evaluate`, grouped by length and drawn anew each epoch.

        It is a `tf.data.Dataset` under TensorFlow, and a `keras.utils.PyDataset` otherwise. The
        defaults give each pair once and unchanged, as validation needs.

        Args:
            pairs: (source, target) pairs, or a `Mix`.
            batch_tokens: Tokens in a batch, counting each pair's longer side.
            copy_rate: The share of synthetic pairs to add, and of real ones to edit, that teach
                the model to copy names, numbers and placeholders. `kseq.train` uses 0.08.
            repeat_damping: With d, an epoch holds n ** (1 - d) of n pairs that share a side.
                `kseq.train` uses 0.5.
            noise: The share of sources to rewrite as people type. `kseq.train` uses 0.3.
            drop_misaligned: Leave out pairs whose sides do not translate each other.
            seed: Decides the order, the noise and the synthetic pairs.

        >>> noisy = model.dataset(train, copy_rate=0.08, noise=0.3)
        >>> inputs, labels, weights = next(iter(noisy))
        >>> sorted(inputs)
        ['prefix', 'source']
        """
        config = DataConfig(batch_tokens, copy_rate, repeat_damping, seed, noise, drop_misaligned)
        pairs = as_training_pairs(pairs)
        return datasets.epochs(
            Batches(self.tokenizer, pairs, config, fixed_shapes=BACKEND == "jax")
        )

    def learn_shortlist(
        self, pairs: Iterable[Pair], valid: ValidationSets | None = None
    ) -> float | None:
        """Give a trained model the smallest shortlist that costs it at most 0.15 BLEU.

        A quantized .tflite then scores only each sentence's likely tokens, and is faster. Returns
        the BLEU lost. If no list is good enough, it logs why, and returns None.

        Args:
            pairs: The pairs that the model was trained on, or others as varied.
            valid: Pairs to measure the cost on, or a dict of named sets. By default, some of
                `pairs` are held out.

        >>> model.learn_shortlist(train, valid) is None  # this vocabulary is too small to need one
        True
        """
        pairs = as_training_pairs(pairs)
        if valid is None:
            pairs, valid = (pairs if isinstance(pairs, Mix) else Mix([(pairs, 1)])).split()
        sets = _as_sets(valid)
        found = tuned_shortlist(self._inference, self.tokenizer, pairs, sets, self.shortlist)
        if isinstance(found, str):
            logging.getLogger("kseq").warning("The model gets no shortlist: %s.", found)
            self.shortlist = None
            return None
        self.shortlist, bleu_lost = found
        return bleu_lost

    def calibrate(self, valid: ValidationSets) -> None:
        """Fit each result's `confidence` to how often this model's translations are good.

        Good means a sentence chrF of 50 or more, or an exact match if the task is "transduce".
        The fit is saved and exported with the model. `kseq.train` does this when it ends.
        Call it after `learn_shortlist`, since a file with a shortlist needs a fit of its own.

        Args:
            valid: Pairs that the model was not trained on, or a dict of named sets, which count
                alike. A few hundred are enough; at most 1,500 of each set are used.

        >>> model.calibrate(valid)
        >>> "bias" in model.describe()["calibration"]
        True
        """
        sets = _as_sets(valid)
        self._calibration = fitted_calibration(self.translate_sentences, sets, self.task)
        self._shortlist_calibration = None
        if self.shortlist:  # probabilities are higher where fewer tokens share them
            search = partial(self._inference.translate_in, self.shortlist)
            self._shortlist_calibration = fitted_calibration(search, sets, self.task)

    def hypotheses(self, sentence: str, *, n_best: int = 1, **options: Any) -> list[Hypothesis]:
        """The bare model's best results for one sentence, with probabilities and attention.

        Args:
            sentence: It goes to the model as it is, without the text layer.
            n_best: How many results, at most the beam's width.
            **options: Those of `translate`.

        >>> len(model.hypotheses("Sei libero domani?", beam=4, n_best=2))
        2
        """
        forks.claim_framework()
        search = SearchOptions.of(**options)
        self._check_options(search)
        search.check_n_best(n_best)
        source = normalize(as_sentence(sentence))
        found = self._inference.hypotheses(source, search, n_best)
        return [with_confidence(source, each, self._calibration) for each in found]

    def score(self, sources: str | Iterable[str], targets: str | Iterable[str]) -> np.ndarray:
        """Each target's log-probability given its source, end token included: float[pairs].

        Args:
            sources: One sentence, or a list.
            targets: As many translations.

        >>> model.score(["Sono libero."], ["I am free."]).shape
        (1,)
        """
        forks.claim_framework()
        return self._inference.score(*as_pairs(sources, targets))

    def encode(self, texts: str | Iterable[str]) -> np.ndarray:
        """Context vectors, float[texts, width]: the top layer's final states, side by side.

        Args:
            texts: One sentence, or a list.

        >>> model.encode(["Sono libero.", "Sei pronto?"]).shape
        (2, 16)
        """
        forks.claim_framework()
        return self._inference.contexts(as_texts(texts), self.config.encoder_width)

    def save(self, filepath: PathLike, overwrite: bool = True, **kwargs: Any) -> None:
        """Write the weights, the architecture and the tokenizer to one file, atomically.

        Args:
            filepath: A name that ends in .keras.
            overwrite: False refuses to replace a file.
            **kwargs: Those of `keras.Model.save`.

        >>> model.save("model.keras")
        """
        if Path(filepath).suffix != ".keras":
            raise KseqError(f"A model is saved as a .keras file, so rename {filepath}.")
        refuse_overwrite(filepath, overwrite)
        with atomic_path(filepath) as scratch:
            super().save(scratch, **kwargs)

    def get_config(self) -> dict[str, Any]:
        return {
            "format_version": FORMAT_VERSIONS["keras"],
            "languages": self.languages and list(self.languages),
            "task": self.task,
            "model": dataclasses.asdict(self.config),
            "tokenizer": base64.b64encode(self.tokenizer.proto).decode(),
            "shortlist": self.shortlist and self.shortlist.to_text(),
            "calibration": self._calibration and dict(self._calibration),
            "shortlist_calibration": self._shortlist_calibration
            and {**self._shortlist_calibration},
        }

    @classmethod
    def from_config(cls, config: dict[str, Any], custom_objects: Any = None) -> "Seq2Seq":
        check_version(config, "keras", "The model")
        tokenizer = Tokenizer(base64.b64decode(config["tokenizer"]))
        # Fields that the file lacks take their defaults, and not the preset's values.
        options = dataclasses.asdict(ModelConfig(**config["model"]))
        task = config.get("task", "translate")
        model = cls(tokenizer, languages=config["languages"], task=task, **options)
        if config.get("shortlist"):
            model.shortlist = Shortlist.from_text(config["shortlist"])
        model._calibration = config.get("calibration")
        model._shortlist_calibration = config.get("shortlist_calibration")
        return model

    def describe(self) -> dict[str, Any]:
        return {
            "format": "keras",
            "format_version": FORMAT_VERSIONS["keras"],
            "languages": self.languages and list(self.languages),
            "task": self.task,
            "parameters": self.count_params(),
            "vocabulary_size": self.tokenizer.vocabulary_size,
            "shortlist": self.shortlist is not None,
            "recase": self._recase,
            "scripts": list(self._scripts),
            "calibration": self._calibration and dict(self._calibration),
            "model": dataclasses.asdict(self.config),
        }

    def _check_options(self, options: SearchOptions) -> None:
        options.check_attention(self.config.attention != "none")

    def _translate_sentences(
        self, sentences: list[str], options: SearchOptions
    ) -> list[Translation]:
        forks.claim_framework()
        return self._inference.translate(sentences, options)

    def _attend(self, source: str, target: str) -> Attention | None:
        return None if self.config.attention == "none" else self._inference.attend(source, target)


def _as_sets(valid: ValidationSets) -> list[Sequence[Pair]]:
    return [*map(checked_pairs, valid.values() if isinstance(valid, Mapping) else [valid])]
