"""The loops of a cover, each as its nodes in order."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from cp_knight.values.board import NOWHERE
from cp_knight.values.context import Context
from cp_knight.values.squares import Indices

STEPS_BETWEEN_CHECKS = 200_000


class Loops:
    """`by_label[label[node]][place[node]]` is the node."""

    def __init__(self, links: Indices, context: Context) -> None:
        order, begins = _walk(links, context)
        lengths = np.diff(begins, append=len(order))
        self.by_label = dict(enumerate(np.split(order, begins[1:])))
        self.label = np.full(len(links), NOWHERE, dtype=np.int32)
        self.place = np.zeros(len(links), dtype=np.int32)
        self.label[order] = np.repeat(np.arange(len(begins), dtype=np.int32), lengths)
        self.place[order] = np.arange(len(order), dtype=np.int32) - np.repeat(begins, lengths)

    def smallest(self) -> Indices:
        """The loop with the fewest nodes."""
        return min(self.by_label.values(), key=len)

    def replace(self, labels: list[int], loop: Indices) -> None:
        """Put one loop in the place of several with the same nodes."""
        for label in labels:
            del self.by_label[label]
        self.by_label[labels[0]] = loop
        self.label[loop], self.place[loop] = labels[0], np.arange(len(loop), dtype=np.int32)


def _walk(links: Indices, context: Context) -> tuple[Indices, Indices]:
    """All nodes, loop after loop, and where each loop begins in that order."""
    sums = (links[:, 0] + links[:, 1]).data
    unseen = bytearray((links[:, 0] != NOWHERE).data)
    marks = np.frombuffer(unseen, dtype=bool)
    pieces, begins, done, first = [], [], 0, 0
    while (first := unseen.find(1, first)) != -1:
        begins.append(done)
        walk = _round_trip(sums, int(links[first, 0]), first)
        while (piece := np.fromiter(islice(walk, STEPS_BETWEEN_CHECKS), np.int32)).size:
            context.check()
            marks[piece] = False
            pieces.append(piece)
            done += len(piece)
    return np.concatenate(pieces), np.array(begins, dtype=np.int32)


def _round_trip(sums: memoryview, previous: int, first: int) -> Iterator[int]:
    """`sums` adds up each node's two neighbours, so the one behind gives the one ahead."""
    node = first
    while True:
        yield node
        previous, node = node, sums[node] - previous
        if node == first:
            return
