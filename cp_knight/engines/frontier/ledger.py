"""The notes of a sweep, worked out beforehand: their columns, and an entry for each step.

A memory has a column from the first of its node's edges to the node's own turn. A total has one
from its first charge until nothing more can come. As with slots, a column is then used again.
"""

import heapq
import math
from collections import Counter
from collections.abc import Hashable, Sequence

import numpy as np

from cp_knight.engines.frontier.graph import CENSUS, Way
from cp_knight.engines.frontier.memories import Memories
from cp_knight.engines.frontier.notes import Check, Entry, Update
from cp_knight.engines.frontier.reduction import ReducedGraph


class Ledger:
    """Ask it for the `entry` of each step in turn. After the last, its other members are final."""

    def __init__(self, graph: ReducedGraph) -> None:
        self._graph = graph
        self._memories = {
            node: Memories(ways) for node, ways in graph.ways.items() if _matters(node, graph)
        }
        self._room = Counter[int]()
        """The most that can still be added to each total."""
        for memories in self._memories.values():
            self._room.update(memories.room)
        self._columns: dict[Hashable, int] = {}
        self._free_columns: list[int] = []

        self.width = 0
        self.largest = max((self._largest(number) for number in graph.totals), default=0)
        """No note is greater."""

    @property
    def census_column(self) -> int | None:
        """None if there is no census, or if nothing is ever added to it."""
        return self._columns.get(("total", CENSUS))

    def entry(self, node: int, links: Sequence[int], choices: list[Way]) -> Entry | None:
        """For the turn of a node, which takes one of the `choices` among the edges in `links`."""
        decided = {node: frozenset(links)}
        for number in links:
            other = self._graph.edges[number].other(node)
            decided[other] = decided.get(other, frozenset()) | {number}

        updates = []
        touched = set[int]()
        for each, edges in decided.items():
            if each in self._memories:
                touched.update(number for number, room in self._memories[each].room.items() if room)
                updates.append(self._update(each, edges, choices))
        checks = [
            Check(self._column(("total", number)), self._graph.totals[number], self._room[number])
            for number in sorted(touched)
            if ("total", number) in self._columns or not self._room[number]
        ]

        self._release(("node", node))
        for number in touched:
            if not self._room[number] and number != CENSUS:
                self._release(("total", number))
        return Entry(updates, checks) if updates else None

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
            self._column(("node", node)),
            after[rows],
            {self._column(("total", number)): each[rows] for number, each in charges.items()},
        )

    def _largest(self, number: int) -> int:
        total = self._graph.totals[number]
        if total.is_a_range:
            return min(self._room[number], total.most_to_add)
        return self._room[number]

    def _column(self, owner: Hashable) -> int:
        if owner not in self._columns:
            if not self._free_columns:
                self._free_columns.append(self.width)
                self.width += 1
            self._columns[owner] = heapq.heappop(self._free_columns)
        return self._columns[owner]

    def _release(self, owner: Hashable) -> None:
        if owner in self._columns:
            heapq.heappush(self._free_columns, self._columns.pop(owner))


def _matters(node: int, graph: ReducedGraph) -> bool:
    """Whether a node's table says anything: that a way is banned, or adds to a total."""
    ways = graph.ways[node]
    all_ways = math.comb(len(graph.edges_at[node]), graph.needs[node]) + (node in graph.optional)
    return len(ways) < all_ways or any(ways.values())
