"""The cheap way to join two loops: where they have parallel moves, swap those for the other two.

    ... a - b ...            ... a   b ...
                     =>          |   |
    ... c - d ...            ... c   d ...

One leap takes a to c and b to d, so the new links are moves too. Where moves have costs, the
cheapest swaps are made first.
"""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np

from cp_knight.engines.shortcuts.cover_and_join.costs import Costs
from cp_knight.engines.shortcuts.cover_and_join.cover import Cover
from cp_knight.engines.shortcuts.cover_and_join.loops import Loops
from cp_knight.values.board import NOWHERE
from cp_knight.values.squares import Indices


class Swap(NamedTuple):
    """The link a-b of one loop, and the link c-d of another. `side` says which link of a it is."""

    a: int
    b: int
    c: int
    d: int
    side: int
    extra_cost: int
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

    def slot(node: int, neighbour: int, side: int) -> int:
        """On a loop of two squares both links fit, and the side keeps its direction."""
        return 2 * node + side if links[2 * node + side] == neighbour else 2 * node + 1 - side

    groups = Groups(int(label.max()) + 1)
    joined = False
    for swaps in _batches(cover, label):
        for a, b, c, d, side, _, one_loop, other_loop in swaps:
            # An earlier swap may have joined these loops, or taken one of the links.
            one = groups.leader_of(one_loop)
            other = groups.leader_of(other_loop)
            if one == other or links[slot(a, b, side)] != b or links[slot(d, c, side)] != c:
                continue
            links[slot(a, b, side)] = c
            links[slot(d, c, side)] = b
            links[slot(b, a, 1 - side)] = d
            links[slot(c, d, 1 - side)] = a
            groups.join(one, other)
            joined = True
        groups.relabel(label)
    return joined


def _batches(cover: Cover, label: Indices) -> Iterable[Iterable[Swap]]:
    """Leap by leap, as each leaves fewer loops for the next. Costs need them all compared."""
    # The second half of the leaps undo the first, and would find the same pairs.
    leaps = cover.table[: len(cover.table) // 2]
    by_leap = (_swaps_by(landings, cover, label) for landings in leaps)
    if cover.costs is None:
        return by_leap
    return [sorted(chain(*by_leap), key=lambda swap: swap.extra_cost)]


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
        if cover.costs and cover.costs.are_directed:
            # If a leads to b then d has to lead to c, or one of the loops would turn round.
            fits = as_first_link if side == 1 else as_second_link
        else:
            fits = as_first_link | as_second_link
        sides = np.full(np.count_nonzero(fits), side)
        found.append(np.array([a[fits], b[fits], c[fits], d[fits], sides]))
    swaps = np.hstack(found)
    extra_costs = np.zeros_like(swaps[0])
    if cover.costs:
        extra_costs = _extra_costs(swaps, cover.costs)
        cheapest_first = np.argsort(extra_costs, kind="stable")
        swaps, extra_costs = swaps[:, cheapest_first], extra_costs[cheapest_first]
    a, _, c, _, _ = swaps

    # The first swap for each pair of loops is enough.
    pair_of_loops = label[a].astype(np.int64) * len(label) + label[c]
    _, firsts = np.unique(pair_of_loops, return_index=True)
    fields = [field[firsts].tolist() for field in (*swaps, extra_costs, label[a], label[c])]
    return map(Swap, *fields)


def _extra_costs(swaps: Indices, costs: Costs) -> Indices:
    """By how much the new links are dearer than the old. On side 1, a leads to b."""
    a, b, c, d, side = swaps
    forwards = costs.of(a, c) + costs.of(d, b) - costs.of(a, b) - costs.of(d, c)
    backwards = costs.of(c, a) + costs.of(b, d) - costs.of(b, a) - costs.of(c, d)
    return np.where(side == 1, forwards, backwards)
