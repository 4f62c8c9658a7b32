"""Prices: a way to restate a total so that a sweep sees early that it cannot be kept.

Give an edge a price, which one of its nodes pays and the other earns. A loop takes an edge at both
ends or at neither, so its total stays the same. But each node's cheapest way changes. Say that A
has a cost of 2 if it takes the edge A-B, and B a cost of 2 if it does not:

                       A takes it   A does not     B takes it   B does not     the least of both
    without prices     2            0              0            2              0 + 0
    B pays A 2         0            0              2            2              0 + 2

With the price, the sweep knows of that 2 from the start. What the least costs leave of a total's
limit is a budget, and a state that has overspent it is dropped. The best prices are the dual values
of a linear programme, in which every node takes one way and the two ends of each edge agree.

Any whole prices leave the count exact, so a poor solution of the programme can only cost time.
"""

from dataclasses import replace
from typing import NamedTuple

from cp_knight.engines.frontier.graph import Graph, Total, Ways
from cp_knight.engines.frontier.tightening import ranges_at
from cp_knight.values.context import Context

# A limit is near an extreme if it is within this share of the way from there to the other.
NEAR = 0.25
# Prices are in these parts of a unit, which most small denominators divide.
PARTS = 240
MOST_PRICED_TOTALS = 3
# A total on fewer nodes is soon closed, and is not worth a programme.
FEWEST_NODES = 8
LARGEST_PRICED_SPAN = 2**40
MOST_ITERATIONS = 5000


class _Prices(NamedTuple):
    """In parts. An edge's first node earns its price, and the second pays it."""

    of_edges: dict[int, int]
    of_hubs: dict[int, int]
    """A node without a table, such as the dummy, has one price for all its edges."""
    least: float
    """The programme's bound on what the nodes add to the total, in whole units."""


def priced(graph: Graph, nearness: float, context: Context) -> Graph:
    """The same loops, with prices in the widest totals whose limits are near an extreme."""
    spans = _spans(graph)
    limited = [number for number in spans if graph.totals[number].is_a_range]
    widest = sorted(limited, key=lambda number: -len(spans[number]))[:MOST_PRICED_TOTALS]
    for number in widest:
        is_wide = len(spans[number]) >= FEWEST_NODES or nearness >= 1
        if is_wide and sum(spans[number]) <= LARGEST_PRICED_SPAN:
            graph = _priced_if_near(graph, number, nearness, context)
    return graph


def _spans(graph: Graph) -> dict[int, list[int]]:
    """For each total, how much difference each of its nodes can make."""
    spans: dict[int, list[int]] = {}
    for ways in graph.ways.values():
        for number, (least, most) in ranges_at(ways).items():
            spans.setdefault(number, []).append(most - least)
    return spans


def _priced_if_near(graph: Graph, number: int, nearness: float, context: Context) -> Graph:
    """Prices bound a total from below. To bound it from above, negate it."""
    context.progress.update("pricing the edges")
    negated = _scaled(graph, number, -1)
    from_below = _best_prices(graph, number, context)
    from_above = _best_prices(negated, number, context)
    if from_below is None or from_above is None:
        return graph

    whole_range = -from_above.least - from_below.least
    budget_from_below = graph.totals[number].most_to_add - from_below.least
    budget_from_above = negated.totals[number].most_to_add - from_above.least
    if min(budget_from_below, budget_from_above) > nearness * max(whole_range, 1):
        return graph
    if budget_from_below <= budget_from_above:
        return _with_prices(graph, number, from_below)
    return _with_prices(negated, number, from_above)


def _best_prices(graph: Graph, number: int, context: Context) -> _Prices | None:
    """The dual values of the programme that minimizes a total. None if it was not solved."""
    from ortools.linear_solver import pywraplp  # type: ignore[import-untyped]  # noqa: PLC0415

    # This solver sets out from the middle, so a symmetric problem gets symmetric prices. Those
    # prune far better than the lopsided ones at which the simplex method stops.
    solver = pywraplp.Solver.CreateSolver("PDLP")
    edge_rows = {}
    hub_rows = {}
    for node in range(graph.size):
        if node not in graph.ways:
            need = _need_from_tables(node, graph)
            hub_rows[node] = solver.Constraint(need, need)
    for edge_number, edge in enumerate(graph.edges):
        if edge.a in graph.ways and edge.b in graph.ways:
            edge_rows[edge_number] = solver.Constraint(0, 0)

    for node, ways in graph.ways.items():
        context.deadline.check()
        one_way = solver.Constraint(1, 1)
        for way, effect in ways.items():
            share = solver.NumVar(0, solver.infinity(), "")
            one_way.SetCoefficient(share, 1)
            solver.Objective().SetCoefficient(share, effect.get(number, 0))
            for edge_number in way:
                edge = graph.edges[edge_number]
                if edge_number in edge_rows:
                    edge_rows[edge_number].SetCoefficient(share, 1 if node == edge.a else -1)
                else:
                    row = hub_rows[edge.other(node)]
                    row.SetCoefficient(share, row.GetCoefficient(share) + 1)

    seconds = min(context.deadline.remaining, 1e6)
    solver.SetSolverSpecificParametersAsString(
        f"termination_criteria {{ iteration_limit: {MOST_ITERATIONS} time_sec_limit: {seconds}"
        " simple_optimality_criteria { eps_optimal_absolute: 1e-4 eps_optimal_relative: 1e-4 } }"
    )
    if solver.Solve() != solver.OPTIMAL:
        return None
    return _Prices(
        {edge: round(PARTS * row.dual_value()) for edge, row in edge_rows.items()},
        {hub: round(PARTS * row.dual_value()) for hub, row in hub_rows.items()},
        solver.Objective().Value(),
    )


def _need_from_tables(hub: int, graph: Graph) -> int:
    """How many edges a hub takes to nodes with a table. An edge to another hub is required."""
    return 2 - sum(other not in graph.ways for other in graph.neighbours(hub))


def _with_prices(graph: Graph, number: int, prices: _Prices) -> Graph:
    """The total in parts, less what each way earns. The hubs pay their share in advance."""
    graph = _scaled(graph, number, PARTS)

    def earned(node: int, edge_number: int) -> int:
        edge = graph.edges[edge_number]
        if edge_number not in prices.of_edges:
            return prices.of_hubs[edge.other(node)]
        return prices.of_edges[edge_number] if node == edge.a else -prices.of_edges[edge_number]

    ways: dict[int, Ways] = {}
    for node, table in graph.ways.items():
        ways[node] = {}
        for way, effect in table.items():
            cost = effect.get(number, 0) - sum(earned(node, edge_number) for edge_number in way)
            ways[node][way] = effect | {number: cost}
    paid = sum(price * _need_from_tables(hub, graph) for hub, price in prices.of_hubs.items())
    total = graph.totals[number]
    total = replace(total, start=total.start + paid, has_prices=True)
    return replace(graph, ways=ways, totals=graph.totals | {number: total})


def _scaled(graph: Graph, number: int, factor: int) -> Graph:
    """The same loops, with everything about one total multiplied."""
    ways: dict[int, Ways] = {}
    for node, table in graph.ways.items():
        ways[node] = {
            way: effect | {number: factor * effect.get(number, 0)} for way, effect in table.items()
        }
    total = graph.totals[number]
    ends = [sorted((factor * low, factor * high)) for low, high in total.allowed or []]
    scaled = Total(sorted((low, high) for low, high in ends), factor * total.start)
    return replace(graph, ways=ways, totals=graph.totals | {number: scaled})
