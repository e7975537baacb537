"""Compare architectures at one budget: presets.py MULTI30K_FOLDER FIGURE.png"""

import sys
from pathlib import Path

import keras

import kseq

EPOCHS, BATCH_TOKENS, WIDTH, VOCABULARY_SIZE = 2, 768, 128, 3000
VARIANTS = {
    "sutskever": {"preset": "sutskever"},
    "sutskever, not reversed": {"preset": "sutskever", "reverse_source": False},
    "cho": {"preset": "cho"},
    "bahdanau": {"preset": "bahdanau"},
    "gnmt": {"preset": "gnmt"},
    "edge": {"preset": "edge"},
    "edge, scheduled sampling": {"preset": "edge", "scheduled_sampling": "linear"},
}

folder = Path(sys.argv[1])
train = kseq.read_corpus(folder / "train.en.gz", folder / "train.de.gz")
valid = kseq.read_corpus(folder / "valid.en", folder / "valid.de", clean=False)
tokenizer = kseq.Tokenizer.train(train, VOCABULARY_SIZE)

print("| model | parameters | BLEU, greedy |\n|---|---|---|")
models = {}
for name, options in VARIANTS.items():
    keras.utils.set_random_seed(0)
    model = models[name] = kseq.Seq2Seq(tokenizer, width=WIDTH, **options)
    model.compile(metrics=[])
    model.fit(model.dataset(train, batch_tokens=BATCH_TOKENS), epochs=EPOCHS, verbose=0)
    bleu = kseq.evaluate(model, valid, tokenize="none").bleu
    print(f"| {name} | {model.count_params() / 1e6:.2f}M | {bleu:.1f} |", flush=True)
kseq.plot_bleu_by_length(models, valid).savefig(sys.argv[2], dpi=110)
