"""The cheap way to join two loops: where they have parallel moves a-b and c-d, take a-c and b-d."""

import numpy as np

from cp_knight.engines.shortcuts.cover_and_join.cover import Cover
from cp_knight.engines.shortcuts.cover_and_join.loops import Loops
from cp_knight.values.board import NOWHERE
from cp_knight.values.squares import Indices


def join_by_swaps(cover: Cover) -> Loops:
    """Swap until no two loops have such a pair of moves."""
    loops = Loops(cover.links, cover.context)
    label = loops.label
    while _swap_round(cover, label):
        pass
    return Loops(cover.links, cover.context)


def _swap_round(cover: Cover, label: Indices) -> bool:
    """Make each swap that joins loops not yet joined, and update the labels. False if none did."""
    links = cover.links.reshape(-1).data
    leader = list(range(int(label.max()) + 1))

    def leader_of(loop: int) -> int:
        while leader[loop] != loop:
            leader[loop] = leader[leader[loop]]
            loop = leader[loop]
        return loop

    def slot(node: int, neighbour: int) -> int:
        return 2 * node + (links[2 * node] != neighbour)

    joined = False
    for landings in cover.table[: len(cover.table) // 2]:
        for a, b, c, d, *labels in _parallel_moves(cover, label, landings):
            # An earlier swap may have joined these loops, or taken one of the moves.
            one, other = map(leader_of, labels)
            if one != other and links[slot(a, b)] == b and links[slot(c, d)] == d:
                links[slot(a, b)], links[slot(c, d)] = c, a
                links[slot(b, a)], links[slot(d, c)] = d, b
                leader[one], joined = other, True
        # A hole's label, NOWHERE, is the last entry.
        label[:] = np.array([*map(leader_of, range(len(leader))), NOWHERE], np.int32)[label]
    return joined


def _parallel_moves(cover: Cover, label: Indices, landings: Indices) -> list[list[int]]:
    """Rows a, b, c, d and two labels: one leap takes the link a-b onto c-d of another loop."""
    cover.context.check()
    links, locked = cover.links, cover.locked
    a = np.flatnonzero((landings != NOWHERE) & (label[landings] != label[: cover.dummy]))
    rows = []
    for side in (0, 1):
        free = a[~locked[a, side] & (a < links[a, side])]
        b, c = links[free, side], landings[free]
        d = landings[b]
        fits = (links[c, 0] == d) & ~locked[c, 0] | (links[c, 1] == d) & ~locked[c, 1]
        rows.append(np.column_stack([free[fits], b[fits], c[fits], d[fits]]))
    moves = np.concatenate(rows)
    labels = label[moves[:, [0, 2]]].astype(np.int64)
    # One swap for each pair of loops is enough.
    _, firsts = np.unique(labels[:, 0] * len(label) + labels[:, 1], return_index=True)
    found: list[list[int]] = np.hstack([moves, labels])[firsts].tolist()
    return found
