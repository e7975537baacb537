"""`kseq demo`"""

import itertools
from pathlib import Path
from typing import Annotated

from typer import Option

from kseq.cli.options import OverwriteOption
from kseq.core.console import progress_bar, say
from kseq.core.files import refuse_overwrite

_EPOCHS = 5
_EXAMPLES = (
    "Sei libero domani?",
    "Sei libero domani.",
    "Anna non compra una barca rossa.",
    "I ragazzi vogliono un libro nuovo?",
)


def demo(
    out: Annotated[
        Path | None, Option(help="Where to write the model. By default, a new folder here.")
    ] = None,
    overwrite: OverwriteOption = False,
) -> None:
    """Train and export a small model, on a synthetic phrasebook."""
    path = (out or _new_folder()) / "model.tflite"
    for output in (path, path.with_suffix(".keras")):
        refuse_overwrite(output, overwrite)
    path.parent.mkdir(parents=True, exist_ok=True)
    say("Training a small model on a synthetic Italian-English phrasebook.")

    import keras

    import kseq

    keras.utils.set_random_seed(0)
    train, held_out = kseq.phrasebook().split()
    model = kseq.Seq2Seq(kseq.Tokenizer.train(train), languages=("it", "en"), width=96, layers=1)
    model.compile()
    batches = model.dataset(train, batch_tokens=400, copy_rate=0.05)
    steps = itertools.count(1)
    with progress_bar("Training") as show:
        progress = keras.callbacks.LambdaCallback(
            on_train_batch_end=lambda _, logs: show(
                next(steps) / (_EPOCHS * len(batches)), f"loss {logs['loss']:.2f}"
            )
        )
        model.fit(batches, epochs=_EPOCHS, callbacks=[progress], verbose=0)

    model.save(path.with_suffix(".keras"))
    say("Exporting it to one int8 .tflite.")
    report = kseq.export_tflite(model, path, overwrite=overwrite)
    translator = kseq.load(path)
    bleu = kseq.evaluate(translator, held_out).bleu
    print(f"BLEU {bleu:.1f} on {len(held_out)} held-out synthetic pairs, through the int8 file")
    print(f"{path}: {report}\n")
    for source, target in zip(_EXAMPLES, translator.translate(_EXAMPLES), strict=True):
        print(f"  {source:<36}{target}")
    print(f'\nTry it: kseq translate --model {path} "Siamo pronti adesso?"')


def _new_folder() -> Path:
    names = (f"kseq-demo-{number}" if number > 1 else "kseq-demo" for number in itertools.count(1))
    return next(Path(name) for name in names if not Path(name).exists())
