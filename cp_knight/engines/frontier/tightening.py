"""Before the sweep: ban the ways that no loop can afford, and drop the totals that cannot fail.

Say that a total must be at most 3, and that the ways of its three nodes add these amounts:

    A: 1 or 2       B: 0 or 5       C: 0 or 1

With the others at their least, B's 5 makes 6, so that way is banned. The total is then at most 3
whatever happens, and need not be kept. A sum on one node always ends like that, as bans.
"""

from collections import defaultdict
from dataclasses import replace

from cp_knight.engines.frontier.graph import Effect, Graph, NoLoopError, Ways
from cp_knight.values.context import Context

Range = tuple[int, int]


def tightened(graph: Graph, context: Context) -> Graph:
    """The same loops. Afterwards the least that a node adds to a total is 0."""
    if not graph.ways:
        return graph
    return _without_settled_totals(_without_costly_ways(graph, context), context)


def ranges_at(ways: Ways) -> dict[int, Range]:
    """The least and the most that a node adds to each of its totals."""
    if not ways:
        raise NoLoopError
    ranges = {}
    for number in {number for effect in ways.values() for number in effect}:
        amounts = [effect.get(number, 0) for effect in ways.values()]
        ranges[number] = min(amounts), max(amounts)
    return ranges


class _Ranges:
    """What each node can add to each total, and what they all can."""

    def __init__(self, graph: Graph, context: Context) -> None:
        self.at: dict[int, dict[int, Range]] = {}
        self.least = dict.fromkeys(graph.totals, 0)
        self.most = dict.fromkeys(graph.totals, 0)
        self.undecided_at = defaultdict[int, list[int]](list)
        """For each total, the nodes whose way makes a difference to it."""
        for node, ways in graph.ways.items():
            context.deadline.check()
            self.at[node] = ranges_at(ways)
            for number, (least, most) in self.at[node].items():
                self.least[number] += least
                self.most[number] += most
                if least < most:
                    self.undecided_at[number].append(node)


def _without_costly_ways(graph: Graph, context: Context) -> Graph:
    ranges = _Ranges(graph, context)

    def is_affordable(node: int, effect: Effect) -> bool:
        for number, (least, most) in ranges.at[node].items():
            amount = effect.get(number, 0)
            low = ranges.least[number] - least + amount
            high = ranges.most[number] - most + amount
            if not graph.totals[number].may_hold(low, high):
                return False
        return True

    ways = {}
    for node, table in graph.ways.items():
        context.deadline.check()
        ways[node] = {way: effect for way, effect in table.items() if is_affordable(node, effect)}
    return replace(graph, ways=ways)


def _without_settled_totals(graph: Graph, context: Context) -> Graph:
    ranges = _Ranges(graph, context)
    totals = {}
    for number, total in graph.totals.items():
        least, most = ranges.least[number], ranges.most[number]
        if not total.may_hold(least, most):
            raise NoLoopError
        if not _is_settled(number, graph, ranges):
            totals[number] = replace(total, start=total.start + least)

    ways = {}
    for node, table in graph.ways.items():
        context.deadline.check()
        floors = {number: low for number, (low, _) in ranges.at[node].items() if number in totals}
        ways[node] = {way: _above(floors, effect) for way, effect in table.items()}
    return replace(graph, ways=ways, totals=totals)


def _is_settled(number: int, graph: Graph, ranges: _Ranges) -> bool:
    """Whether a total holds on every choice of ways."""
    total = graph.totals[number]
    least = ranges.least[number]
    if len(ranges.undecided_at[number]) != 1:
        return total.must_hold(least, ranges.most[number])
    # One node's amounts are few, and may skip over a gap in what is allowed.
    [node] = ranges.undecided_at[number]
    others = least - ranges.at[node][number][0]
    amounts = {others + effect.get(number, 0) for effect in graph.ways[node].values()}
    return all(total.must_hold(amount, amount) for amount in amounts)


def _above(floors: dict[int, int], effect: Effect) -> Effect:
    amounts = {number: effect.get(number, 0) - floor for number, floor in floors.items()}
    return {number: amount for number, amount in amounts.items() if amount}
