"""The steps of a sweep, worked out beforehand: one for each node, in a cheap order.

While a node is in the frontier it holds a slot, which is its place in every state. When it leaves,
a later node can have that slot, so a state is only as long as the frontier is wide.
"""

import heapq
import math
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

from cp_knight.engines.frontier.graph import TooWideError
from cp_knight.engines.frontier.ledger import Ledger
from cp_knight.engines.frontier.notes import Entry
from cp_knight.engines.frontier.order import Order, cheap_order
from cp_knight.engines.frontier.reduction import ReducedGraph
from cp_knight.values.context import Context

# A slot's number has to fit in a byte, with one value to spare.
MOST_SLOTS = 255
# Where nodes may be left out, this slot is no node's. It tells whether a state's loop has closed.
WATCH = 0
BEAM_WIDTHS = (1, 8, 64, 512, 4096)
# The search for an order should cost little beside the sweep that it expects.
EFFORT_FOR_EACH_GUESSED_STATE = 0.05
# An order that costs no more than this is counted in about a second, unless there are notes.
QUICK_COST = 3e7


class Link(NamedTuple):
    """An edge, by its number, to the later node that holds `slot`."""

    slot: int
    edge: int


@dataclass(frozen=True)
class Step:
    """One node takes the edges that it still needs from its links, and leaves the frontier."""

    node: int
    slot: int
    links: list[Link]
    entering: dict[int, int]
    """The slots that new nodes take before that, each with the slot of its mate."""
    edges_ahead: dict[int, int]
    """For each linked slot, how many edges later steps can still give it."""
    frontier: dict[int, int]
    """The slot of each node that is in the frontier afterwards."""
    may_close: bool
    """Whether every node that must be visited has entered, so that a loop could be the tour."""
    optional: frozenset[int]
    """The slots, during the step, whose nodes may be left out."""
    entry: Entry | None = None
    """What the step does to a state's notes."""

    @cached_property
    def choices(self) -> list[tuple[Link, ...]]:
        """Every set of at most two links, the empty one first."""
        return [links for number in (0, 1, 2) for links in combinations(self.links, number)]


@dataclass(frozen=True)
class Plan:
    """All that a sweep needs to know."""

    graph: ReducedGraph
    order: Order
    steps: list[Step]
    ledger: Ledger

    @property
    def slots(self) -> int:
        """How wide the frontier gets."""
        return _slots_in(self.steps)

    @property
    def is_quick(self) -> bool:
        """Whether the exact count is sure to take only a moment."""
        return self.order.cost <= QUICK_COST and not self.ledger.width


def make_plan(graph: ReducedGraph, most_effort: float, context: Context) -> Plan:
    """The cheapest plan from ever wider beams. The narrowest is tried whatever the effort."""
    context.progress.update("choosing an order of the squares")
    best: tuple[Order, list[Step]] | None = None
    cost = math.inf
    for width in BEAM_WIDTHS:
        # A search looks at every edge, for each node and each row of its beam.
        effort = width * graph.size * len(graph.edges)
        if best and effort > min(most_effort, cost * EFFORT_FOR_EACH_GUESSED_STATE):
            break
        order = cheap_order(graph, width, context)
        if order is None:
            break
        steps = _steps(graph, order.nodes)
        if _slots_in(steps) > MOST_SLOTS:
            break
        if order.cost < cost:
            best = order, steps
            cost = order.cost
    if best is None:
        raise TooWideError

    order, steps = best
    ledger = Ledger(graph)
    if graph.ways:
        steps = [_with_its_entry(step, ledger, context) for step in steps]
    return Plan(graph, order, steps, ledger)


def _slots_in(steps: list[Step]) -> int:
    return 1 + max(step.slot for step in steps)


def _with_its_entry(step: Step, ledger: Ledger, context: Context) -> Step:
    context.check()
    edges = [link.edge for link in step.links]
    choices = [frozenset(link.edge for link in choice) for choice in step.choices]
    return replace(step, entry=ledger.entry(step.node, edges, choices))


def _steps(graph: ReducedGraph, nodes: list[int]) -> list[Step]:
    """Follow the frontier through the nodes, and give each newcomer the lowest free slot."""
    edges_ahead = [len(edges) for edges in graph.edges_at]
    first_slot = WATCH + 1 if graph.optional else 0
    free_slots = list(range(first_slot, first_slot + graph.size))
    yet_to_enter = set(range(graph.size)) - graph.optional
    slot_of: dict[int, int] = {}
    done: set[int] = set()
    steps = []
    for node in nodes:
        far_sides = {number: graph.edges[number].other(node) for number in graph.edges_at[node]}
        onward = {number: other for number, other in far_sides.items() if other not in done}
        later = list(onward.values())
        for other in later:
            edges_ahead[other] -= 1

        # The two ends of a forced path enter together, since each names the other.
        newcomers = {node, *later} - slot_of.keys()
        newcomers |= {graph.mates[new] for new in newcomers}
        for new in sorted(newcomers):
            slot_of[new] = heapq.heappop(free_slots)
        entering = {slot_of[new]: slot_of[graph.mates[new]] for new in newcomers}
        yet_to_enter -= newcomers
        optional = {slot for each, slot in slot_of.items() if each in graph.optional}
        if graph.optional:
            optional.add(WATCH)

        slot = slot_of.pop(node)
        heapq.heappush(free_slots, slot)
        done.add(node)
        steps.append(
            Step(
                node=node,
                slot=slot,
                links=[Link(slot_of[other], number) for number, other in onward.items()],
                entering=entering,
                edges_ahead={slot_of[other]: edges_ahead[other] for other in later},
                frontier=dict(slot_of),
                may_close=not yet_to_enter,
                optional=frozenset(optional),
            )
        )
    return steps
