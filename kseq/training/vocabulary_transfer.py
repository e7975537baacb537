"""Carrying a trained model over to a new vocabulary."""

from collections.abc import Iterator

import keras
import numpy as np

from kseq.text.tokenizer import Tokenizer, spellings


def transfer_weights(old: keras.Model, new: keras.Model) -> None:
    """A piece that both know keeps its rows. A new one starts from the old pieces that spell it."""
    parts = list(_old_pieces(old.tokenizer, new.tokenizer))
    for source, target in zip(old.weights, new.weights, strict=True):
        values = source.numpy()
        if any(source is table for table in old.network.token_tables):
            # The mean of n rows is shorter than a row, by about the root of n.
            values = np.stack([values[ids].sum(axis=0) / len(ids) ** 0.5 for ids in parts])
        elif source is old.network.decoder_layer.output_bias:
            values = np.array([values[ids].min() for ids in parts])
        target.assign(values)


def _old_pieces(old: Tokenizer, new: Tokenizer) -> Iterator[list[int]]:
    """For each new piece, the old ones that spell it, by longest match. Any byte is a piece."""
    known = {spelling: index for index, spelling in enumerate(spellings(old))}
    # By name first: the byte <0x21> and the piece "!" spell the same, but have their own rows.
    same = {name: index for index, name in enumerate(old.pieces(range(old.vocabulary_size)))}
    for name, rest in zip(new.pieces(range(new.vocabulary_size)), spellings(new), strict=True):
        if name in same:
            yield [same[name]]
            continue
        ids = []
        while rest:
            end = next(end for end in range(len(rest), 0, -1) if rest[:end] in known)
            ids.append(known[rest[:end]])
            rest = rest[end:]
        yield ids
