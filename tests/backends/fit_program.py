"""Uses `fit` on the back end of KERAS_BACKEND, and writes what it found. Run as a program."""

import contextlib
import json
import signal
import sys
from pathlib import Path

import keras
import numpy as np

import kseq

out = Path(sys.argv[1])
train, valid = kseq.phrasebook(600).split()
tokenizer = kseq.Tokenizer.train(train)


def fit(name, *callbacks):
    keras.utils.set_random_seed(0)
    model = kseq.Seq2Seq(tokenizer, "cho", width=8, scheduled_sampling="linear")
    model.compile()
    batches = model.dataset(train[:60], batch_tokens=128)
    callbacks = [kseq.Checkpoint(out / name), *callbacks]
    return model, model.fit(batches, epochs=3, callbacks=callbacks, verbose=0).history["loss"]


steps = iter(range(99))
stop = keras.callbacks.LambdaCallback(
    on_train_batch_begin=lambda batch, logs: next(steps) == 2 and signal.raise_signal(signal.SIGINT)
)
with contextlib.suppress(KeyboardInterrupt):
    fit("resumed.npz", stop)
    sys.exit("The signal did not stop fit.")
(resumed, _), (whole, losses) = fit("resumed.npz"), fit("whole.npz")
both = zip(resumed.get_weights(), whole.get_weights(), strict=True)
found = {
    "resumed_weights_differ_by": max(float(np.abs(a - b).max()) for a, b in both),
    "losses": losses,
    "shapes": list({labels.shape for _, labels, _ in whole.dataset(train, noise=0.3)}),
    "presets": {},
}
for preset in ("edge", "sutskever", "cho", "bahdanau", "gnmt"):
    model = kseq.Seq2Seq(tokenizer, preset, width=8, layers=1)
    model.save(out / f"{preset}.keras")
    model.compile()
    found["presets"][preset] = (
        model.evaluate(model.dataset(valid[:4]), return_dict=True, verbose=0)["loss"],
        model.score(*zip(*valid[:4], strict=True)).tolist(),
        len(model.hypotheses(valid[0][0])[0].probabilities),
        model.translate(valid[0][0], prefix="Are you", top_k=1),
    )
(out / "found.json").write_text(json.dumps(found))
