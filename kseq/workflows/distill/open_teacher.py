"""Telling a kseq model from a Hugging Face one, and opening either as a teacher."""

import os
import re
from importlib.util import find_spec
from pathlib import Path

from kseq.core.errors import KseqError, option
from kseq.core.files import PathLike
from kseq.runtime.bundled import BUNDLED_MODELS
from kseq.workflows.distill.teacher import Teacher, TeacherOptions, checksum, short_code
from kseq.workflows.load import load, locate

_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*(?<!\.keras)(?<!\.tflite)")
_EXTRA = ("ctranslate2", "huggingface_hub", "torch", "transformers")


def open_teacher(name: PathLike, options: TeacherOptions) -> Teacher:
    if not isinstance(name, str | os.PathLike):
        raise KseqError("The teacher is a name or a path. Save the model, and name its file.")
    name, path = os.fspath(name), Path(name).expanduser()
    # A slip in the name of a user's own model is not sent to the Hub.
    is_on_hub = _HUB_NAME.fullmatch(name) and not path.parent.exists()
    if is_on_hub or (path / "config.json").is_file():
        if not all(map(find_spec, _EXTRA)):
            raise KseqError(
                f"{name} is taken for a Hugging Face model, which needs kseq's distill extra. In "
                "kseq's folder, run: pip install '.[distill]'"
            )
        from kseq.workflows.distill.hugging_face import open_hugging_face

        return open_hugging_face(name, options)
    if not path.exists() and name not in BUNDLED_MODELS:
        raise KseqError(
            f"There is no model at {path}. Check the path, or name a bundled model "
            f"({', '.join(BUNDLED_MODELS)}) or one on Hugging Face in full (google-t5/t5-small)."
        )
    return _open_kseq(name, options)


def _open_kseq(name: str, options: TeacherOptions) -> Teacher:
    if options.prefix is not None or options.device != "cpu":
        flag = "device" if options.prefix is None else "prefix"
        raise KseqError(f"{option(flag)} is for Hugging Face teachers. Leave it out for {name}.")
    model = load(name, threads=options.threads)
    model.translate_scored([], beam=options.beam)  # refuses a width that an export lacks
    facts = model.describe()
    own, asked = facts["languages"] and tuple(facts["languages"]), options.languages
    if own and asked and [*map(short_code, own)] != [*map(short_code, asked)]:
        raise KseqError(f"{name} translates {' to '.join(own)}, and not {' to '.join(asked)}.")
    path = locate(name)
    return Teacher(
        lambda sources: model.translate_scored(sources, beam=options.beam),
        checksum([path] if path.is_file() else filter(Path.is_file, path.rglob("*"))),
        own or asked,
        facts.get("task", "translate"),
    )
