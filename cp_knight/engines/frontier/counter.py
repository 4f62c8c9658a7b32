"""The listings of a problem, as a sum of numbers of loops.

Mostly that is one number, times the listings that a loop stands for. Under a rule on `move`, the
reverse of a tour may keep the rules or not. An undirected count is then all the tours, less one of
each pair in which both do.
"""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from fractions import Fraction
from functools import cached_property

from cp_knight.engines.frontier.budget import Budget
from cp_knight.engines.frontier.graph import Graph, Total
from cp_knight.engines.frontier.plan import make_plan
from cp_knight.engines.frontier.prices import NEAR
from cp_knight.engines.frontier.reduction import ReducedGraph, reduced
from cp_knight.engines.frontier.requirements import Requirements
from cp_knight.engines.frontier.sampling import Sampler
from cp_knight.engines.frontier.sums import Limit, Permutation
from cp_knight.engines.frontier.sweep import count_loops
from cp_knight.engines.frontier.translation import Translation
from cp_knight.values.context import Context
from cp_knight.values.errors import InputError
from cp_knight.values.result import Estimate

# How hard to search for an order. It matters far less to a sweep whose states are capped, or
# pruned by prices.
EFFORT_TO_COUNT = 5e7
EFFORT_TO_ESTIMATE = 1e6
# To prepare a graph takes about as long as to list so many tours.
COST_OF_A_GRAPH = 20

Summands = list[tuple[Requirements, Fraction]]
"""Sets of loops, each with what one of its loops adds to the count."""


class LoopCounter:
    """The whole method: lay down what is forced, plan a sweep of the rest, and run it."""

    def __init__(
        self,
        translation: Translation,
        context: Context,
        is_thrifty: bool = False,
        nearness: float = NEAR,
    ) -> None:
        self.translation = translation
        self.budget = Budget(len(translation.compiled.board), is_thrifty)
        self._context = context
        self._nearness = nearness

    @cached_property
    def own_graphs(self) -> list[ReducedGraph]:
        """Those of the problem as it is stated."""
        return self._reduced(self.translation.graphs(self.translation.requirements))

    def loops(
        self, requirements: Requirements, unchanged_by: Permutation | None = None
    ) -> Counter[int]:
        """Those that meet the requirements, by their value in the census."""
        loops = Counter[int]()
        for graph in self._graphs(requirements, unchanged_by):
            effort = EFFORT_TO_ESTIMATE if graph.has_prices else EFFORT_TO_COUNT
            plan = make_plan(graph, min(effort, self.budget.effort_for_an_order), self._context)
            loops += count_loops(plan, self._context, budget=self.budget)
        return loops

    def count(self, undirected: bool) -> Counter[int]:
        """The number of listings with each value of the census."""
        if undirected:
            self._refuse_a_measure_that_tells_reverses_apart()
        listings: dict[int, Fraction] = {}
        for requirements, weight in self._summands(undirected):
            for value, number in self.loops(requirements).items():
                listings[value] = listings.get(value, 0) + weight * number
        whole = Counter({value: int(number) for value, number in listings.items()})
        return whole + self.translation.lone_squares()

    def estimate(self, undirected: bool) -> Estimate:
        """Their number with a 95% interval, or exactly where that is as quick."""
        value = low = high = Fraction(self.translation.lone_squares().total())
        for requirements, weight in self._summands(undirected):
            for graph in self._graphs(requirements):
                loops = self._estimate_of(graph)
                value += weight * loops.value
                low += min(weight * loops.low, weight * loops.high)
                high += max(weight * loops.low, weight * loops.high)
        return Estimate(max(round(value), 0), max(math.floor(low), 0), math.ceil(high))

    def listings_per_loop(self, undirected: bool) -> Fraction:
        """If undirected, this takes it that the reverse of a tour keeps the rules too."""
        steps = self.translation.steps
        listings = Fraction(steps.rotations)
        if steps.run_both_ways and not self.translation.is_directed:
            listings *= 2
        if steps.run_both_ways and undirected:
            listings /= 2
        return listings

    def _summands(self, undirected: bool) -> Summands:
        requirements = self.translation.requirements
        each = self.listings_per_loop(undirected)
        if not undirected or not self._has_pairs_of_loops():
            return [(requirements, each)]
        both_ways = requirements & requirements.backwards()
        if both_ways.form == requirements.form:
            return [(requirements, each)]
        return [(requirements, 2 * each), (both_ways, -each)]

    def _has_pairs_of_loops(self) -> bool:
        """Whether a tour and its reverse could both be among the loops."""
        return self.translation.is_directed and self.translation.steps.run_both_ways

    def _refuse_a_measure_that_tells_reverses_apart(self) -> None:
        """Take a census of the pairs, by how far the measure differs between the two."""
        requirements = self.translation.requirements
        measure = requirements.measure
        if measure is None or not measure.is_directed or not self._has_pairs_of_loops():
            return
        differences = Counter(measure.terms)
        differences.subtract(measure.backwards().terms)
        pairs = requirements & requirements.backwards()
        found = self.loops(replace(pairs, measure=Limit(differences, Total(None))))
        if largest := max(found, default=0):
            raise InputError(
                f"{self.translation.compiled.census} differs by {largest} between one"
                " tour and its reverse, so a census by it cannot take the two as one"
            )

    def _estimate_of(self, graph: ReducedGraph) -> Estimate:
        plan = make_plan(graph, EFFORT_TO_ESTIMATE, self._context)
        if not plan.is_quick:
            return Sampler(plan, self._context).estimate()
        exact = count_loops(plan, self._context).total()
        return Estimate(exact, exact, exact)

    def _graphs(
        self, requirements: Requirements, unchanged_by: Permutation | None = None
    ) -> list[ReducedGraph]:
        if requirements is self.translation.requirements and unchanged_by is None:
            return self.own_graphs
        return self._reduced(self.translation.graphs(requirements, unchanged_by))

    def _reduced(self, graphs: Iterable[Graph]) -> list[ReducedGraph]:
        """What is left of those that may have a loop."""
        left = []
        for graph in graphs:
            self.budget.spend(COST_OF_A_GRAPH)
            if rest := reduced(graph, self._context, self._nearness):
                left.append(rest)
        return left
