"""A byte trie in flat arrays, which a graph can walk with `gather` alone."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np


class Trie(NamedTuple):
    """From a node, byte b leads to slot `node + b`, if `labels[slot] == b`.

    That slot's node is `nodes[slot]` and its key's value `values[slot]`, or 0. Slot 0 is a dead
    end. No two nodes with children have one number, which is why the label is check enough.
    """

    root: int
    labels: np.ndarray
    nodes: np.ndarray
    values: np.ndarray


def build_trie(entries: Mapping[bytes, int]) -> Trie:
    tree: dict[Any, Any] = {}
    for key, value in entries.items():
        branch = tree
        for byte in key:
            branch = branch.setdefault(byte, {})
        branch[None] = value

    slots: dict[int, tuple[int, int, int]] = {}  # label, node, value
    numbers = {0}  # node 0 stands for all that have no children
    floor = 256

    def place(branch: dict[Any, Any]) -> int:
        nonlocal floor
        labels = [label for label in branch if label is not None]
        if not labels:
            return 0
        node = floor - min(labels)
        while node in numbers or any(node + label in slots for label in labels):
            node += 1
        floor = max(floor, node - 256)  # giving up on old gaps keeps the search linear
        numbers.add(node)
        slots.update({node + label: (label, 0, 0) for label in labels})
        for label in labels:
            slots[node + label] = (label, place(branch[label]), branch[label].get(None, 0))
        return node

    root = place(tree)
    table = np.tile(np.array([-1, 0, 0], np.int32), (max(numbers) + 256, 1))
    table[list(slots)] = list(slots.values())
    return Trie(root, *np.ascontiguousarray(table.T))
