"""A model and its exports side by side: quantization.py PAIRS.tsv MODEL.keras A.tflite…"""

import sys
from pathlib import Path

import kseq

pairs = kseq.read_corpus(sys.argv[1], clean=False)

print(f"\n| {sys.argv[1]} | file | BLEU, greedy | BLEU, beam 4 |\n|---|---|---|---|")
for path in map(Path, sys.argv[2:]):
    model = kseq.load(path)
    greedy, beam = (kseq.evaluate(model, pairs, beam=width).bleu for width in (1, 4))
    weights = model.describe().get("quantize", "Keras")
    print(f"| {weights} | {path.stat().st_size / 1e6:.2f} MB | {greedy:.2f} | {beam:.2f} |")
