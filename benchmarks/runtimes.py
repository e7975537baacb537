"""Java and a SavedModel against the .tflite in Python, in turns. Pin it to one core:

taskset -c 0 python runtimes.py MODEL.tflite SAVED_MODEL SENTENCES...
"""

import subprocess
import sys
from functools import partial
from pathlib import Path
from subprocess import PIPE

import tensorflow as tf
from timing import in_turns, read_sources, spread

import kseq

HOST = Path(__file__).parents[1] / "android_demo/host/translate"
SENTENCES, BATCH = 100, 64
JAVA_WARM_UP = 2000  # sentences, for its compiler

model, served = kseq.load(sys.argv[1]), kseq.load(sys.argv[2])
java = subprocess.Popen([HOST, sys.argv[1], "--split"], stdin=PIPE, stdout=PIPE, encoding="utf-8")


def in_java(source: str) -> None:
    print(source, file=java.stdin, flush=True)
    if not java.stdout.readline():
        sys.exit("The Java program stopped.")


def serve(signature: str, rows: list[str]) -> None:
    served.signatures[signature](text=tf.constant(rows))


def row(measure: str, base: float, time: float) -> None:
    print(f"| {measure} | {1000 * time:.2f} ms | {1000 * base:.2f} ms | {time / base:.2f} |")


for name in sys.argv[3:]:
    sources = read_sources(name)
    for source in spread(sources, JAVA_WARM_UP):
        in_java(source)
    print(f"\n| {Path(name).name} | time | .tflite in Python | ratio |\n|---|---|---|---|")
    row("Java, one sentence", *in_turns([model.translate, in_java], spread(sources, SENTENCES)))
    for size, count in ((1, SENTENCES), (BATCH, 5)):
        batches = [sources[at : at + size] for at in spread(range(len(sources) - size), count)]
        calls = [partial(serve, signature) for signature in ("fast", "serving_default")]
        base, fast, exact = in_turns([model.translate_sentences, *calls], batches)
        row(f"SavedModel, fast, batch {size}", base, fast)
        row(f"SavedModel, serving_default, batch {size}", base, exact)
java.communicate()
