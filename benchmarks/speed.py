"""A .tflite against CTranslate2, in turns, on one thread: speed.py MODEL.tflite SENTENCES..."""

import statistics
import subprocess
import sys
from collections import defaultdict
from functools import cache, partial
from pathlib import Path

from peer import build_peer
from timing import in_turns, read_sources, seconds, spread

import kseq
from kseq.runtime.tflite import text_buffer

SINGLE_SENTENCES = 300
FILE_SENTENCES, FILE_TURNS = 2500, 5
PEER_BATCH = 64

path = Path(sys.argv[1])
model, on_two_threads = kseq.load(path), kseq.load(path, threads=2)
files = {name: read_sources(name) for name in sys.argv[2:]}
facts = model.describe()
peer, peer_parameters = build_peer(facts["parameters"], facts["vocabulary_size"])


@cache
def tokens(text: str) -> list[str]:
    """With the end token, which kseq reads and writes too."""
    ids = model.run("tokenize", text=text_buffer(text, 512))["ids"]
    return [*map(str, ids[ids > 0]), "</s>"]


def peer_translates(batch: list[str], length: int, beam: int = 1) -> None:
    peer.translate_batch(
        [*map(tokens, batch)],
        max_batch_size=PEER_BATCH,
        beam_size=beam,
        min_decoding_length=length,
        max_decoding_length=length,
    )


def row(measure: str, ours: float, theirs: float) -> None:
    print(f"| {measure} | {1000 * ours:.2f} ms | {1000 * theirs:.2f} ms | {theirs / ours:.2f} |")


def one_sentence(sources: list[str], beam: int) -> None:
    ours = partial(model.translate, beam=beam)
    lengths = {source: len(tokens(ours(source))) for source in spread(sources, SINGLE_SENTENCES)}
    times = in_turns([ours, lambda each: peer_translates([each], lengths[each], beam)], lengths)
    row(f"one sentence, beam {beam}", *times)


def whole_file(sources: list[str]) -> None:
    by_length = defaultdict(list)  # the peer's batches end together, which favours it
    for source, translation in zip(sources, model.translate(sources), strict=True):
        by_length[len(tokens(translation))].append(source)

    def theirs(_: object) -> None:
        for length, batch in by_length.items():
            peer_translates(batch, length)

    times = in_turns([model.translate, theirs, on_two_threads.translate], [sources] * FILE_TURNS)
    row("a whole file, for each sentence", *(time / len(sources) for time in times[:2]))
    print(f"\nTwo threads are {times[0] / times[2]:.2f} times as fast as one on the file.")


def command(sources: list[str]) -> None:
    # A child's peak starts at its parent's, so a small process in between does the measuring.
    launcher = (
        "import resource, subprocess, sys; "
        "subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True); "
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    line = [sys.executable, "-m", "kseq", "translate", "--model", path]
    starts = [seconds(subprocess.check_output, [*line, source]) for source in spread(sources, 5)]
    text = "\n".join(sources).encode()
    peak = int(subprocess.check_output([sys.executable, "-c", launcher, *line], input=text))
    print(f"kseq translate takes {statistics.median(starts):.2f} s for one sentence from a new")
    print(f"process, and peaks at {peak * 1024 / 1e6:.0f} MB on the file.")


def growth(sources: list[str]) -> None:
    """The bare model, on the first words of long sentences."""
    counts, cuts = (8, 16, 32, 64), []
    for start in range(0, max(len(sources) - 40, 1), len(sources) // 50 + 1):
        words, texts = " ".join(sources[start : start + 40]).split()[: counts[-1]], {}
        for count in reversed(counts):
            while len(tokens(" ".join(words))) > count:
                words.pop()
            texts[count] = " ".join(words)
        cuts.append(texts)

    def translate(count: int, texts: dict[int, str]) -> None:
        model.translate_sentences([texts[count]])

    print("\n| source tokens | time | for each token |\n|---|---|---|")
    times = in_turns([partial(translate, count) for count in counts], cuts)
    for count, time in zip(counts, times, strict=True):
        print(f"| {count} | {1000 * time:.2f} ms | {1e6 * time / count:.0f} µs |")


print(f"Parameters: kseq {facts['parameters']:,}, peer {peer_parameters:,} (random weights).")
print(f"The file has {path.stat().st_size:,} bytes.")
for name, sources in files.items():
    print(f"\n| {name} | kseq | CTranslate2 | times as fast |\n|---|---|---|---|")
    one_sentence(sources, beam=1)
    one_sentence(sources, beam=facts["beam"])
    whole_file(spread(sources, FILE_SENTENCES))
    command(sources)
growth(max(files.values(), key=lambda sources: statistics.median(map(len, sources))))
