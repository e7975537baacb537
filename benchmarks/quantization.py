"""Exports of one model side by side, on one thread: quantization.py PAIRS.tsv A.tflite B.tflite…"""

import sys
from pathlib import Path

from timing import in_turns, spread

import kseq

pairs = kseq.read_corpus(sys.argv[1], clean=False)
models = {path: kseq.load(path) for path in sys.argv[2:]}
sources = spread([source for source, _ in pairs], 300)
times = in_turns([model.translate for model in models.values()], sources)

print("| weights | file | BLEU | chrF | cut | one sentence, median |\n|---|---|---|---|---|---|")
for (path, model), time in zip(models.items(), times, strict=True):
    scores = kseq.evaluate(model, pairs)
    print(
        f"| {model.metadata['quantize']} | {Path(path).stat().st_size / 1e6:.2f} MB "
        f"| {scores.bleu:.2f} | {scores.chrf:.2f} | {scores.cut} "
        f"| {1000 * time:.2f} ms |"
    )
