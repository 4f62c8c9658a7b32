"""The steps of a sweep, worked out beforehand: one for each node, in a cheap order.

While a node is in the frontier it holds a slot, which is its place in every state. When it leaves,
a later node can have that slot, so a state is only as long as the frontier is wide.
"""

import heapq
from dataclasses import dataclass
from typing import NamedTuple

from cp_knight.engines.frontier.order import Order, search_order
from cp_knight.engines.frontier.reduction import ReducedGraph
from cp_knight.values.context import Context
from cp_knight.values.errors import GaveUpError

# A slot's number has to fit in a byte, with one value to spare.
MOST_SLOTS = 255
BEAM_WIDTHS = (1, 8, 64, 512, 4096)
# The search for an order should cost little beside the sweep that it expects.
EFFORT_FOR_EACH_GUESSED_STATE = 0.05


class TooWideError(GaveUpError):
    """No order keeps the frontier narrow enough even to sample."""


class Link(NamedTuple):
    """An edge to the later node that holds `slot`."""

    slot: int
    sign: int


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
    """Whether every node has entered, so that a loop could be the whole tour."""


@dataclass(frozen=True)
class Plan:
    """All that a sweep needs to know."""

    graph: ReducedGraph
    order: Order
    steps: list[Step]

    @property
    def slots(self) -> int:
        """How wide the frontier gets."""
        return 1 + max(step.slot for step in self.steps)


def make_plan(graph: ReducedGraph, most_effort: float, context: Context) -> Plan:
    """The cheapest plan from ever wider beams. The narrowest is tried whatever the effort."""
    context.progress.update("choosing an order of the squares")
    best: Plan | None = None
    for width in BEAM_WIDTHS:
        # A search looks at every edge, for each node and each row of its beam.
        effort = width * graph.size * len(graph.edges)
        if best and effort > min(most_effort, best.order.cost * EFFORT_FOR_EACH_GUESSED_STATE):
            break
        order = search_order(graph, width, context)
        if order is None:
            break
        plan = Plan(graph, order, _steps(graph, order.nodes))
        if plan.slots > MOST_SLOTS:
            break
        if best is None or order.cost < best.order.cost:
            best = plan
    if best is None:
        raise TooWideError("the board is too wide to count or to estimate")
    return best


def _steps(graph: ReducedGraph, nodes: list[int]) -> list[Step]:
    """Follow the frontier through the nodes, and give each newcomer the lowest free slot."""
    edges_ahead = [len(edges) for edges in graph.edges_at]
    free_slots = list(range(graph.size))
    slot_of: dict[int, int] = {}
    done: set[int] = set()
    steps = []
    for node in nodes:
        edges = [graph.edges[number] for number in graph.edges_at[node]]
        onward = [edge for edge in edges if edge.other(node) not in done]
        later = [edge.other(node) for edge in onward]
        for other in later:
            edges_ahead[other] -= 1

        # The two ends of a forced path enter together, since each names the other.
        newcomers = {node, *later} - slot_of.keys()
        newcomers |= {graph.mates[new] for new in newcomers}
        for new in sorted(newcomers):
            slot_of[new] = heapq.heappop(free_slots)
        entering = {slot_of[new]: slot_of[graph.mates[new]] for new in newcomers}

        slot = slot_of.pop(node)
        heapq.heappush(free_slots, slot)
        done.add(node)
        steps.append(
            Step(
                node=node,
                slot=slot,
                links=[Link(slot_of[edge.other(node)], edge.sign) for edge in onward],
                entering=entering,
                edges_ahead={slot_of[other]: edges_ahead[other] for other in later},
                frontier=dict(slot_of),
                may_close=len(done) + len(slot_of) == graph.size,
            )
        )
    return steps
