"""Time and memory of starting to train on a large synthetic corpus: scale.py PAIRS"""

import itertools
import random
import resource
import string
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import kseq


@contextmanager
def stage(name: str) -> Iterator[None]:
    start = time.process_time()
    yield
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9
    print(f"| {name} | {time.process_time() - start:.0f} s | {peak:.2f} GB |", flush=True)


def write_corpus(path: Path, size: int) -> None:
    """Sentences of 3 to 12 words, from 30,000 with Zipf's frequencies, translated word by word."""
    rng = random.Random(0)
    spellings = (
        "".join(rng.choices(string.ascii_lowercase, k=rng.randint(2, 8))) for _ in itertools.count()
    )
    words = [(next(spellings), next(spellings)) for _ in range(30_000)]
    weights = list(itertools.accumulate(1 / rank for rank in range(1, len(words) + 1)))
    with path.open("w", encoding="utf-8") as file:
        for _ in range(size):
            sides = zip(*rng.choices(words, cum_weights=weights, k=rng.randint(3, 12)), strict=True)
            file.write("\t".join(" ".join(side) + "." for side in sides) + "\n")


with tempfile.TemporaryDirectory() as folder:
    write_corpus(Path(folder, "pairs.tsv"), int(sys.argv[1]))
    print("| stage | processor time | peak memory so far |\n|---|---|---|")
    with stage("read and clean"):
        corpus = kseq.read_corpus(Path(folder, "pairs.tsv"))
with stage("split"):
    train, _ = corpus.split()
with stage("learn the vocabulary"):
    tokenizer = kseq.Tokenizer.train(train)
model = kseq.Seq2Seq(tokenizer)
model.compile()
with stage("tokenize and batch"):
    batches = model.dataset(train, copy_rate=0.08, repeat_damping=0.5)
with stage("the first 200 steps"):
    model.fit(batches.take(200), verbose=0)
