"""A teacher beside its student, on one core: teacher.py TEACHER en,de test.en test.de [STUDENT]"""

import argparse
import time
from pathlib import Path

import kseq
from kseq.evaluation.references import sources_and_references
from kseq.evaluation.scores import score_results
from kseq.workflows.distill.open_teacher import open_teacher
from kseq.workflows.distill.teacher import TeacherOptions

parser = argparse.ArgumentParser(description=__doc__)
for name in ("teacher", "languages", "sources", "references"):
    parser.add_argument(name)
parser.add_argument("student", nargs="?", type=Path, help="a .tflite")
parser.add_argument("--beam", type=int, nargs="+", default=[1, 4])
arguments = parser.parse_args()
pairs = kseq.read_corpus(arguments.sources, arguments.references, clean=False)
sources, references = sources_and_references(pairs)


def measure(name: str, model: object, **options: int) -> float:
    """Print a row of the table. Speed is by CPU time, which other processes disturb less."""
    model.translate_scored(sources[:8], **options)
    start = time.process_time()
    results = model.translate_scored(sources, **options)
    speed = len(sources) / (time.process_time() - start)
    scores = score_results(results, references, "13a")
    print(f"| {name} | {scores.bleu:.1f} | {scores.chrf:.1f} | {speed:,.0f} |", flush=True)
    return scores.bleu


print("| model | BLEU | chrF | sentences a second |\n|---|---|---|---|")
for beam in arguments.beam:
    options = TeacherOptions(tuple(arguments.languages.split(",")), beam=beam)
    taught = measure(f"teacher, beam {beam}", open_teacher(arguments.teacher, options))
    if arguments.student:
        learnt = measure(f"student, beam {beam}", kseq.load(arguments.student), beam=beam)
        print(f"| student / teacher | {learnt / taught:.1%} | | |")
if arguments.student:
    print(f"\nThe student takes {arguments.student.stat().st_size / 1e6:.2f} MB.")
