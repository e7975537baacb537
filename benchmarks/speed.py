"""A .tflite against CTranslate2, in turns, on one thread: speed.py MODEL.tflite PAIRS.tsv"""

import statistics
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path

from ai_edge_litert.schema_py_generated import ModelT
from peer import build_peer

import kseq
from kseq.runtime.tflite import text_buffer

SINGLE_SENTENCES = 1000
FILE_TURNS = 5
PEER_BATCH = 64

path = Path(sys.argv[1])
model = kseq.load(path)
sources = [source for source, _ in kseq.read_corpus(sys.argv[2], clean=False)]
facts = model.metadata
peer, peer_parameters = build_peer(facts["parameters"], facts["vocabulary_size"])


def seconds(function: Callable[..., object], *arguments: object, **options: object) -> float:
    start = time.perf_counter()
    function(*arguments, **options)
    return time.perf_counter() - start


def tokens(text: str) -> list[str]:
    """With the end token, which kseq reads and writes too."""
    ids = model.run("tokenize", text=text_buffer(text, 512))["ids"]
    return [*map(str, ids[ids > 0]), "</s>"]


def peer_translates(batch: list[list[str]], length: int, beam: int = 1) -> None:
    peer.translate_batch(
        batch,
        max_batch_size=PEER_BATCH,
        beam_size=beam,
        min_decoding_length=length,
        max_decoding_length=length,
    )


def row(measure: str, ours: float, theirs: float, unit: str, ratio: float) -> None:
    print(f"| {measure} | {ours:,.{2 * (unit == 'ms')}f} {unit} ", end="")
    print(f"| {theirs:,.{2 * (unit == 'ms')}f} {unit} | {ratio:.2f} |")


def one_sentence(beam: int) -> None:
    ours, theirs = [], []
    for source in sources[:: max(len(sources) // SINGLE_SENTENCES, 1)]:
        length = len(tokens(model.translate(source, beam=beam)))
        ours.append(seconds(model.translate, source, beam=beam))
        peer_call = partial(peer_translates, [tokens(source)], length, beam)
        peer_call()  # each is timed on its second call, with its weights back in the caches
        theirs.append(seconds(peer_call))
    ours, theirs = (1000 * statistics.median(times) for times in (ours, theirs))
    row(f"one sentence, beam {beam}, median", ours, theirs, "ms", theirs / ours)


def whole_file() -> None:
    by_length = defaultdict(list)  # the peer's batches end together, which favours it
    for source, translation in zip(sources, model.translate(sources), strict=True):
        by_length[len(tokens(translation))].append(tokens(source))
    total = sum(length * len(batch) for length, batch in by_length.items())
    our_times, their_times = [], []
    for _ in range(FILE_TURNS):
        our_times.append(seconds(model.translate, sources))
        their_times.append(sum(seconds(peer_translates, b, n) for n, b in by_length.items()))
    ours, theirs = (total / statistics.median(times) for times in (our_times, their_times))
    row("a whole file, batched", ours, theirs, "tokens/s", ours / theirs)


def tokenizer_bytes() -> int:
    """The constants that the `tokenize` and `detokenize` signatures read."""
    file = ModelT.InitFromPackedBuf(path.read_bytes())
    graphs = [s.subgraphIndex for s in file.signatureDefs if s.signatureKey.endswith(b"tokenize")]
    buffers = {tensor.buffer for graph in graphs for tensor in file.subgraphs[graph].tensors}
    return sum(len(file.buffers[index].data) for index in buffers if index)


def command() -> None:
    # A child's peak starts at its parent's, so a small process in between does the measuring.
    launcher = (
        "import resource, subprocess, sys; "
        "subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True); "
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    line = [sys.executable, "-m", "kseq", "translate", "--model", path]
    starts = [seconds(subprocess.check_output, [*line, sources[0]]) for _ in range(5)]
    text = "\n".join(sources).encode()
    peak = int(subprocess.check_output([sys.executable, "-c", launcher, *line], input=text))
    size = path.stat().st_size
    tables = tokenizer_bytes()
    print(f"\nFile: {size:,} bytes, of which the tokenizer's tables are {tables:,}; the rest is")
    print(f"{(size - tables) / facts['parameters']:.3f} bytes a parameter.")
    print(f"kseq translate: {statistics.median(starts):.2f} s for one sentence from a new process;")
    print(f"{peak * 1024 / 1e6:.0f} MB at its peak on the whole file.")


def growth() -> None:
    """The bare model, on the first words of runs of sentences."""
    print("\n| source tokens | target tokens, median | time, median |\n|---|---|---|")
    for count in (8, 16, 32, 64, 128):
        times, lengths = [], []
        for start in range(0, len(sources) - 40, len(sources) // 50 + 1):
            words = " ".join(sources[start : start + 40]).split()[:count]
            while len(tokens(text := " ".join(words))) > min(count, 127) or len(text) > 480:
                words.pop()
            lengths.append(len(tokens(model.translate_sentences([text])[0].text)))
            times.append(1000 * seconds(model.translate_sentences, [text]))
        print(f"| {count} | {statistics.median(lengths):.0f} | {statistics.median(times):.1f} ms |")


print(f"Parameters: kseq {facts['parameters']:,}, peer {peer_parameters:,} (random weights).\n")
print("| measure | kseq | CTranslate2 | times as fast |\n|---|---|---|---|")
one_sentence(beam=1)
one_sentence(beam=facts["beam"])
whole_file()
command()
growth()
