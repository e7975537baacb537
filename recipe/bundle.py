"""Make a trained model the bundled one, replacing its files: bundle.py it-en LAST.toml RUN...

Several runs, each fine-tuned from the one before, give the mean of their weights.
"""

import io
import sys
import zipfile
from pathlib import Path

import h5py
import numpy as np

import kseq
from kseq.core.files import atomic_path
from kseq.runtime.bundled import BUNDLED
from kseq.workflows.config_file import read_config, read_training_sets, read_validation_sets


def in_float16(weights: bytes) -> bytes:
    """Keras stores float32, and widens narrower weights as it loads them."""
    result = io.BytesIO()
    with h5py.File(io.BytesIO(weights)) as old, h5py.File(result, "w") as new:

        def copy(name: str, item: h5py.HLObject) -> None:
            if isinstance(item, h5py.Group):
                new.require_group(name).attrs.update(item.attrs)
            else:
                new[name] = item[()].astype("float16")

        old.visititems(copy)
    return result.getvalue()


name, settings, *runs = sys.argv[1:]
models = [kseq.load(run, trainable=True) for run in runs]
model, weights = models[-1], zip(*(each.get_weights() for each in models), strict=True)
model.set_weights([np.mean(arrays, axis=0) for arrays in weights])

config = read_config(Path(settings))
valid = read_validation_sets(config.valid, None, "translate")
model.shortlist = None  # each fine-tuning widens it, which slows long sentences
bleu_lost = model.learn_shortlist(read_training_sets(config.corpora, None, "translate"), valid)
print(f"The shortlist costs {bleu_lost:.2f} BLEU.")
model.calibrate(valid)

path = BUNDLED / f"{name}.keras"
with atomic_path(path) as scratch:
    model.save(scratch)
    with zipfile.ZipFile(scratch) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    members["model.weights.h5"] = in_float16(members["model.weights.h5"])
    with zipfile.ZipFile(scratch, "w", zipfile.ZIP_DEFLATED) as archive:
        for member, content in members.items():
            archive.writestr(member, content)

# From the rounded weights, so that `kseq export it-en` gives this same model.
print(kseq.export_tflite(kseq.load(path), path.with_suffix(".tflite"), overwrite=True))
