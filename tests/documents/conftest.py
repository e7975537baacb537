import re

import pytest

from kseq.core.results import Translation
from kseq.documents.files import translate_file
from kseq.text.layer import translate_texts


class Shouter:
    """Stands in for a model, behind the real text layer. It writes each word in capitals."""

    def __init__(self, folder):
        self.folder, self.asked = folder, []

    def __call__(self, name, content, out=None, **options):
        path = self.folder / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        self.out = self.folder / (out or f"out{path.suffix}")
        translate_file(path, self.out, self._translate, ("it", "en"), **options)
        return self.out.read_bytes().decode()

    def _translate(self, texts):
        return translate_texts(texts, self._answer)

    def _answer(self, sentences):
        self.asked += sentences
        shout = (re.sub(r"[^\W\d]+", lambda word: word[0].upper(), each) for each in sentences)
        return [Translation(text, -0.1, True) for text in shout]


@pytest.fixture
def shout(tmp_path):
    return Shouter(tmp_path)
