"""Translate real text through TF Serving, with kseq's text layer around the REST call.

It needs kseq, but not TensorFlow. Tags are placed by position, since no attention is asked for.
"""

import argparse
import json
import sys
from pathlib import Path
from typing import Any

from client import translate

import kseq

MOST_ROWS = 256  # max_batch_size in batching.config


class ServedTranslator(kseq.Translator):
    """`metadata` is the served version's assets.extra/kseq.json."""

    def __init__(self, url: str, metadata: dict[str, Any]) -> None:
        self._url, self._metadata = url, metadata

    def describe(self) -> dict[str, Any]:
        return self._metadata

    def _check_options(self, options: Any) -> None:
        if options.beam not in (1, self._metadata["beam"]):
            raise kseq.KseqError(f"The served beam is {self._metadata['beam']} wide.")

    def _translate_sentences(self, sentences: list[str], options: Any) -> list[kseq.Translation]:
        results: list[kseq.Translation] = []
        for start in range(0, len(sentences), MOST_ROWS):
            reply = translate(sentences[start : start + MOST_ROWS], self._url, options.beam > 1)
            results += map(
                kseq.Translation, reply["translation"], reply["score"], reply["finished"]
            )
        return results


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("saved_model", type=Path, help="the served version: dist/saved_model/1")
    parser.add_argument("text")
    parser.add_argument("--url", default="http://localhost:8501")
    arguments = parser.parse_args()
    try:
        metadata = json.loads((arguments.saved_model / "assets.extra/kseq.json").read_bytes())
        print(ServedTranslator(arguments.url, metadata).translate(arguments.text))
    except OSError as error:
        sys.exit(f"{error}. Check the folder, and that the server runs at {arguments.url}.")
