"""Make a trained model the bundled one, replacing its files: bundle.py RUN it-en"""

import io
import sys
import zipfile

import h5py

import kseq
from kseq.core.files import atomic_path
from kseq.runtime.bundled import BUNDLED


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


path = BUNDLED / f"{sys.argv[2]}.keras"
with atomic_path(path) as scratch:
    kseq.load(sys.argv[1], trainable=True).save(scratch)
    with zipfile.ZipFile(scratch) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    members["model.weights.h5"] = in_float16(members["model.weights.h5"])
    with zipfile.ZipFile(scratch, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)

# From the rounded weights, so that `kseq export it-en` gives this same model.
print(kseq.export_tflite(kseq.load(path), path.with_suffix(".tflite"), overwrite=True))
