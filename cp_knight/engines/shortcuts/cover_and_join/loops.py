"""The loops of a cover, each as its nodes in order."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from cp_knight.values.board import NOWHERE
from cp_knight.values.context import Context
from cp_knight.values.squares import Indices

STEPS_BETWEEN_CHECKS = 200_000


class Loops:
    """Each loop has a number, its label, and `by_label` gives its nodes in order.

    `label[node]` says which loop a node is on, or NOWHERE for a hole, and `place[node]` says where.
    """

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
        self.label[loop] = labels[0]
        self.place[loop] = np.arange(len(loop), dtype=np.int32)


def _walk(links: Indices, context: Context) -> tuple[Indices, Indices]:
    """All nodes, loop after loop, and where each loop begins in that order."""
    sums = (links[:, 0] + links[:, 1]).data
    # Two views of the same memory: bytes are quick to search, and an array is quick to mark.
    unseen_bytes = bytearray((links[:, 0] != NOWHERE).data)
    unseen = np.frombuffer(unseen_bytes, dtype=bool)
    pieces = []
    begins = []
    walked = 0
    first = unseen_bytes.find(True)
    while first != -1:
        begins.append(walked)
        trip = _round_trip(sums, int(links[first, 0]), first)
        while True:
            piece = np.fromiter(islice(trip, STEPS_BETWEEN_CHECKS), np.int32)
            if not piece.size:
                break
            context.check()
            unseen[piece] = False
            pieces.append(piece)
            walked += len(piece)
        first = unseen_bytes.find(True, first)
    return np.concatenate(pieces), np.array(begins, dtype=np.int32)


def _round_trip(sums: memoryview, previous: int, first: int) -> Iterator[int]:
    """`sums` adds up each node's two neighbours, so the one behind gives the one ahead."""
    node = first
    while True:
        yield node
        previous, node = node, sums[node] - previous
        if node == first:
            return
