"""The cheap way to join two loops: where they have parallel moves, swap those for the other two.

    ... a - b ...            ... a   b ...
                     =>          |   |
    ... c - d ...            ... c   d ...

One leap takes a to c and b to d, so the new links are moves too.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from cp_knight.engines.shortcuts.cover_and_join.cover import Cover
from cp_knight.engines.shortcuts.cover_and_join.loops import Loops
from cp_knight.values.board import NOWHERE
from cp_knight.values.squares import Indices


class Swap(NamedTuple):
    """The link a-b of one loop, and the link c-d of another."""

    a: int
    b: int
    c: int
    d: int
    one_loop: int
    other_loop: int


class Groups:
    """Which loops have been joined: a union-find, in which one loop leads each group."""

    def __init__(self, loops: int) -> None:
        self._towards_leader = list(range(loops))

    def leader_of(self, loop: int) -> int:
        """The loop that stands for this one's group."""
        towards = self._towards_leader
        while towards[loop] != loop:
            towards[loop] = towards[towards[loop]]
            loop = towards[loop]
        return loop

    def join(self, leader: int, other_leader: int) -> None:
        """Make two groups one."""
        self._towards_leader[leader] = other_leader

    def relabel(self, label: Indices) -> None:
        """Give each node the label of its loop's leader."""
        leaders = [self.leader_of(loop) for loop in range(len(self._towards_leader))]
        # A hole's label, NOWHERE, indexes the last entry.
        label[:] = np.array([*leaders, NOWHERE], dtype=np.int32)[label]


def join_by_swaps(cover: Cover) -> Loops:
    """Swap until no two loops have such a pair of moves."""
    label = Loops(cover.links, cover.context).label
    while _swap_round(cover, label):
        pass
    return Loops(cover.links, cover.context)


def _swap_round(cover: Cover, label: Indices) -> bool:
    """Make each swap that joins loops not yet joined, and update the labels. False if none did."""
    # One entry at a time, a memoryview is much quicker than an array.
    links = cover.links.reshape(-1).data

    def slot(node: int, neighbour: int) -> int:
        return 2 * node if links[2 * node] == neighbour else 2 * node + 1

    groups = Groups(int(label.max()) + 1)
    joined = False
    # The second half of the leaps undo the first, and would find the same pairs.
    for landings in cover.table[: len(cover.table) // 2]:
        for a, b, c, d, one_loop, other_loop in _swaps_by(landings, cover, label):
            # An earlier swap may have joined these loops, or taken one of the links.
            one = groups.leader_of(one_loop)
            other = groups.leader_of(other_loop)
            if one == other or links[slot(a, b)] != b or links[slot(c, d)] != d:
                continue
            links[slot(a, b)] = c
            links[slot(c, d)] = a
            links[slot(b, a)] = d
            links[slot(d, c)] = b
            groups.join(one, other)
            joined = True
        groups.relabel(label)
    return joined


def _swaps_by(landings: Indices, cover: Cover, label: Indices) -> Iterator[Swap]:
    """The swaps in which one leap, given by where it lands, takes a-b onto c-d."""
    cover.context.check()
    links = cover.links
    locked = cover.locked
    on_a_border = np.flatnonzero((landings != NOWHERE) & (label[landings] != label[: cover.dummy]))
    found = []
    for side in (0, 1):
        # Each link is looked at once, from its lower square.
        is_lower = on_a_border < links[on_a_border, side]
        a = on_a_border[is_lower & ~locked[on_a_border, side]]
        b = links[a, side]
        c = landings[a]
        d = landings[b]
        as_first_link = (links[c, 0] == d) & ~locked[c, 0]
        as_second_link = (links[c, 1] == d) & ~locked[c, 1]
        fits = as_first_link | as_second_link
        found.append(np.array([a[fits], b[fits], c[fits], d[fits]]))
    a, b, c, d = np.hstack(found)

    # One swap for each pair of loops is enough.
    pair_of_loops = label[a].astype(np.int64) * len(label) + label[c]
    _, firsts = np.unique(pair_of_loops, return_index=True)
    fields = [field[firsts].tolist() for field in (a, b, c, d, label[a], label[c])]
    return map(Swap, *fields)
