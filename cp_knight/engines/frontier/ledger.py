"""The notes of a sweep, worked out beforehand: what a state remembers, and in which column.

A sweep decides a node's edges a few at a time. A *memory* is the table of the ways that are left,
over the edges that are left. What all of those ways add is charged at once. Say that the edges p,
q, r and s are decided in that order, and that the ways qr and qs are banned:

    way     pq  pr  ps  rs        p taken:      charge 1, and remember  q: 0, r: 2, s: 0
    adds    1   3   1   0         p not taken:  charge 0, and remember  rs: 0

A state of the second kind that takes q has no way left, and is dropped. Two pasts that leave the
same table are the same memory, whichever edges they took, so their states can merge.

A memory has a column from the first of its node's edges to the node's own turn. A total has one
from its first charge until nothing more can come. As with slots, a column is then used again.

    turn   what happens                                          column 0   column 1
    A      B has to remember if A-B is taken                     B
    B      its way adds to a total, and then B is forgotten      B          total
    C      D has to remember C-D, and takes the column set free  D          total
"""

import heapq
import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from cp_knight.engines.frontier.graph import CENSUS, Way, Ways
from cp_knight.engines.frontier.notes import DROPPED, Check, Entry, Update
from cp_knight.engines.frontier.reduction import ReducedGraph
from cp_knight.values.squares import Indices

Amounts = tuple[int, ...]
"""One for each of the node's totals."""
Memory = frozenset[tuple[Way, Amounts]]


class _Transitions(NamedTuple):
    """By the edges that are taken, and then by the number of the memory before."""

    memories: Indices
    """The number of the memory after, or DROPPED."""
    charges: dict[int, Indices]
    """For each total that gets any."""


class _Memories:
    """Those that a node can have, as its edges are decided. They are numbered from 0."""

    def __init__(self, ways: Ways) -> None:
        self._totals = sorted({number for effect in ways.values() for number in effect})
        table = [
            (way, tuple(effect.get(number, 0) for number in self._totals))
            for way, effect in ways.items()
        ]
        self._memories: list[Memory] = [frozenset(table)]

    @property
    def room(self) -> dict[int, int]:
        """The most that the node can still add to each of its totals."""
        rows = [amounts for memory in self._memories for _, amounts in memory]
        return dict(zip(self._totals, _by_total(max, rows), strict=False))

    def decide(self, edges: Way, options: list[Way]) -> _Transitions:
        """Go on to the memories after some edges, of which each option takes a few."""
        shape = (len(options), len(self._memories))
        after = np.full(shape, DROPPED)
        charges = np.zeros((*shape, len(self._totals)), dtype=np.int64)
        numbers: dict[Memory, int] = {}
        for column, memory in enumerate(self._memories):
            for row, taken in enumerate(options):
                left = [(way - edges, amounts) for way, amounts in memory if way & edges == taken]
                if not left:
                    continue
                charge = _by_total(min, [amounts for _, amounts in left])
                rest = frozenset((way, _less(amounts, charge)) for way, amounts in left)
                after[row, column] = numbers.setdefault(rest, len(numbers))
                charges[row, column] = charge
        self._memories = list(numbers)

        by_total = {number: charges[..., place] for place, number in enumerate(self._totals)}
        return _Transitions(
            after, {number: each for number, each in by_total.items() if each.any()}
        )


class _Columns:
    """Those of the notes. An owner keeps its column until it is released."""

    def __init__(self) -> None:
        self.of_nodes: dict[int, int] = {}
        self.of_totals: dict[int, int] = {}
        self.width = 0
        self._free: list[int] = []

    def for_node(self, node: int) -> int:
        if node not in self.of_nodes:
            self.of_nodes[node] = self._take()
        return self.of_nodes[node]

    def for_total(self, number: int) -> int:
        if number not in self.of_totals:
            self.of_totals[number] = self._take()
        return self.of_totals[number]

    def release_node(self, node: int) -> None:
        if node in self.of_nodes:
            heapq.heappush(self._free, self.of_nodes.pop(node))

    def release_total(self, number: int) -> None:
        if number in self.of_totals:
            heapq.heappush(self._free, self.of_totals.pop(number))

    def _take(self) -> int:
        if self._free:
            return heapq.heappop(self._free)
        self.width += 1
        return self.width - 1


class Ledger:
    """Ask it for the `entry` of each step in turn. After the last, its other members are final."""

    def __init__(self, graph: ReducedGraph) -> None:
        self._graph = graph
        self._memories = {
            node: _Memories(ways) for node, ways in graph.ways.items() if _matters(node, graph)
        }
        self._room = Counter[int]()
        """The most that can still be added to each total."""
        for memories in self._memories.values():
            self._room.update(memories.room)
        self._columns = _Columns()

        self.largest = max((self._largest(number) for number in graph.totals), default=0)
        """No note is greater."""

    @property
    def width(self) -> int:
        """The number of columns."""
        return self._columns.width

    @property
    def census_column(self) -> int | None:
        """None if there is no census, or if nothing is ever added to it."""
        return self._columns.of_totals.get(CENSUS)

    def entry(self, node: int, links: Sequence[int], choices: list[Way]) -> Entry | None:
        """For the turn of a node, which takes one of the `choices` among the edges in `links`."""
        decided = self._edges_decided(node, links)
        # The updates use up room, so first see which totals have any.
        touched = self._totals_open_to(decided)
        updates = [self._update(each, edges, choices) for each, edges in decided.items()]
        checks = [self._check(number) for number in touched if self._needs_a_check(number)]

        self._columns.release_node(node)
        for number in touched:
            if not self._room[number] and number != CENSUS:
                self._columns.release_total(number)
        return Entry(updates, checks) if updates else None

    def _edges_decided(self, node: int, links: Sequence[int]) -> dict[int, Way]:
        """For each node with a memory, those of its edges that this turn takes or leaves."""
        decided = {node: frozenset(links)}
        for number in links:
            other = self._graph.edges[number].other(node)
            decided[other] = decided.get(other, frozenset()) | {number}
        return {each: edges for each, edges in decided.items() if each in self._memories}

    def _totals_open_to(self, nodes: Iterable[int]) -> list[int]:
        """The totals to which these nodes can still add."""
        numbers = set[int]()
        for node in nodes:
            numbers.update(number for number, room in self._memories[node].room.items() if room)
        return sorted(numbers)

    def _needs_a_check(self, number: int) -> bool:
        """One that has had no charge is the same in every state, so it can wait until its end."""
        return number in self._columns.of_totals or not self._room[number]

    def _check(self, number: int) -> Check:
        column = self._columns.for_total(number)
        return Check(column, self._graph.totals[number], self._room[number])

    def _update(self, node: int, edges: Way, choices: list[Way]) -> Update:
        memories = self._memories[node]
        # Most choices look alike from one node, so each look is worked out once.
        looks = [choice & edges for choice in choices]
        options = {look: row for row, look in enumerate(dict.fromkeys(looks))}
        rows = np.array([options[look] for look in looks])

        self._room.subtract(memories.room)
        after, charges = memories.decide(edges, list(options))
        self._room.update(memories.room)
        self.largest = max(self.largest, int(after.max()))
        return Update(
            self._columns.for_node(node),
            after[rows],
            {self._columns.for_total(number): each[rows] for number, each in charges.items()},
        )

    def _largest(self, number: int) -> int:
        total = self._graph.totals[number]
        if total.is_a_range:
            return min(self._room[number], total.most_to_add)
        return self._room[number]


def _by_total(extreme: Callable[[Iterable[int]], int], rows: list[Amounts]) -> Amounts:
    return tuple(map(extreme, zip(*rows, strict=True)))


def _less(amounts: Amounts, charge: Amounts) -> Amounts:
    return tuple(amount - charged for amount, charged in zip(amounts, charge, strict=True))


def _matters(node: int, graph: ReducedGraph) -> bool:
    """Whether a node's table says anything: that a way is banned, or adds to a total."""
    ways = graph.ways[node]
    all_ways = math.comb(len(graph.edges_at[node]), graph.needs[node]) + (node in graph.optional)
    return len(ways) < all_ways or any(ways.values())
