"""Exports of one model side by side, on one thread: quantization.py PAIRS.tsv A.tflite B.tflite…"""

import statistics
import sys
import time
from pathlib import Path

import kseq

pairs = kseq.read_corpus(sys.argv[1], clean=False)
models = {path: kseq.load(path) for path in sys.argv[2:]}
times: dict[str, list[float]] = {path: [] for path in models}
for source, _ in pairs[:: max(len(pairs) // 1000, 1)]:
    for path, model in models.items():
        model.translate(source)  # brings its weights back into the caches
        start = time.perf_counter()
        model.translate(source)
        times[path].append(time.perf_counter() - start)

print("| weights | file | BLEU | chrF | cut | one sentence, median |\n|---|---|---|---|---|---|")
for path, model in models.items():
    scores = kseq.evaluate(model, pairs)
    print(
        f"| {model.metadata['quantize']} | {Path(path).stat().st_size / 1e6:.2f} MB "
        f"| {scores.bleu:.2f} | {scores.chrf:.2f} | {scores.cut} "
        f"| {1000 * statistics.median(times[path]):.2f} ms |"
    )
