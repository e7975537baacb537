"""A Hugging Face model as a teacher: its own tokenizer, and CTranslate2 for the search."""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import ctranslate2
import transformers

from kseq.core.errors import KseqError, option
from kseq.core.results import Translation
from kseq.workflows.distill.checkpoints import convert, fetch, files_of, first_line
from kseq.workflows.distill.prompts import Prompt, choose_prompt
from kseq.workflows.distill.teacher import Teacher, TeacherOptions, checksum

_BATCH = 32  # sentences
_MOST_TOKENS = 256  # a side: twice what a student can read


def open_hugging_face(name: str, options: TeacherOptions) -> Teacher:
    if options.device == "cuda" and not ctranslate2.get_cuda_device_count():
        raise KseqError(f"CTranslate2 finds no GPU. Leave out {option('device')}.")
    folder, config = fetch(name)
    digest = checksum(files_of(folder))
    with _loading(name):
        tokenizer = transformers.AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
        own = getattr(tokenizer, "source_lang", None), getattr(tokenizer, "target_lang", None)
        prompt = choose_prompt(config, tokenizer.get_vocab(), own, options)
        translator = ctranslate2.Translator(
            str(convert(folder, digest)),
            options.device,
            compute_type="int8_float32",  # T5 overflows in float16
            inter_threads=options.threads if options.device == "cpu" else 1,
            intra_threads=1,
        )
    limit = min(_MOST_TOKENS, config.get("max_position_embeddings", _MOST_TOKENS))
    search = _Search(translator, tokenizer, prompt, options.beam, limit)
    return Teacher(search.translate, digest, prompt.languages)


class _Search:
    def __init__(
        self, translator: Any, tokenizer: Any, prompt: Prompt, beam: int, limit: int
    ) -> None:
        self._translator, self._tokenizer = translator, tokenizer
        self._prefix, self._beam, self._limit = prompt.prefix, beam, limit
        self._forced = [prompt.target_tag] if prompt.target_tag else []
        if prompt.source_language:
            tokenizer.src_lang = prompt.source_language

    def translate(self, sources: Sequence[str]) -> list[Translation]:
        ids = self._tokenizer([self._prefix + text for text in sources], verbose=False).input_ids
        results = self._translator.translate_batch(
            [self._tokenizer.convert_ids_to_tokens(row) for row in ids],
            [self._forced] * len(ids) if self._forced else None,
            beam_size=self._beam,
            patience=2,  # or a few poor, short hypotheses can end the search before the best one
            max_batch_size=_BATCH,
            max_input_length=self._limit,
            max_decoding_length=self._limit,
            return_scores=True,
            return_end_token=True,
        )
        return [self._read(result, len(row)) for result, row in zip(results, ids, strict=True)]

    def _read(self, result: Any, source_length: int) -> Translation:
        tokens = result.hypotheses[0][len(self._forced) :]
        ended = tokens[-1:] == [self._tokenizer.eos_token]
        text = self._tokenizer.convert_tokens_to_string(tokens[:-1] if ended else tokens)
        score = result.scores[0] * len(tokens)  # CTranslate2 gives the mean for a token
        return Translation(text.strip(), score, ended and source_length <= self._limit)


@contextmanager
def _loading(name: str) -> Iterator[None]:
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", ".*sacremoses")  # for a method that nothing calls
            yield
    except KseqError:
        raise
    except Exception as error:  # five libraries read these files, each with errors of its own
        raise KseqError(
            f"Could not load the teacher {name}: {first_line(error)}. Check that its files are "
            "whole, and that it needs no code of its own, which kseq never runs."
        ) from error
