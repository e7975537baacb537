"""A SavedModel's parity, speed and memory, in process: serving.py RUN SAVED_MODEL PAIRS.tsv"""

import mmap
import statistics
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import tensorflow as tf
from timing import seconds

import kseq

CALLS, CALLERS = 10_000, 8

model, served = kseq.load(sys.argv[1]), kseq.load(sys.argv[2])
sources = [source for source, _ in kseq.read_corpus(sys.argv[3], clean=False)]


def call(rows: list[str]) -> list[str]:
    outputs = served.signatures["serving_default"](text=tf.constant(rows))
    return [text.decode() for text in outputs["translation"].numpy()]


def resident_megabytes() -> float:
    return int(Path("/proc/self/statm").read_text().split()[1]) * mmap.PAGESIZE / 1e6


print(f"{model.count_params():,} parameters")
for beam in (1, served.metadata["beam"]):
    both = (each.translate_sentences(sources, beam=beam) for each in (model, served))
    same = sum(ours.text == theirs.text for ours, theirs in zip(*both, strict=True))
    print(f"Beam {beam}: {same:,} of {len(sources):,} translations equal the Keras model's.")

expected = call(sources)
lengths = [len(model.tokenizer.encode(text)) + 1 for text in expected]
print("\n| batch | median call | target tokens/s |\n|---|---|---|")
for size in (1, 8, 64):
    end = min(len(sources) // size, 300) * size  # in the file's order, unsorted
    times = [seconds(call, sources[start : start + size]) for start in range(0, end, size)]
    speed = sum(lengths[:end]) / sum(times)
    print(f"| {size} | {1000 * statistics.median(times):.0f} ms | {speed:,.0f} |")

short, long = sources[:63], [" ".join(sources[:40])]
apart, alone, together = (
    min(seconds(call, rows) for _ in range(9)) * 1000 for rows in (short, long, short + long)
)
print(f"\n63 rows take {apart:.0f} ms, one long row {alone:.0f} ms, and all 64 {together:.0f} ms.")

with ThreadPoolExecutor(CALLERS) as pool:
    for done in range(CALLS // 5, CALLS + 1, CALLS // 5):
        rows = [index % len(sources) for index in range(done - CALLS // 5, done)]
        wrong = sum(pool.map(lambda row: call([sources[row]]) != [expected[row]], rows))
        print(
            f"{done:,} calls from {CALLERS} threads: {wrong} wrong, {resident_megabytes():.0f} MB"
        )
