"""An order as instructions for the sweep. A node holds a slot while it is in the frontier."""

import heapq
from dataclasses import dataclass
from typing import NamedTuple

from cp_knight.engines.frontier.choices import Choices


class Link(NamedTuple):
    """An edge to a later node."""

    slot: int
    sign: int


@dataclass(frozen=True)
class Step:
    """One node takes the edges that it still needs, and leaves the frontier."""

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


def steps_for(choices: Choices, order: list[int]) -> list[Step]:
    """A step for each node."""
    ahead = [len(edges) for edges in choices.edges_at]
    free, slots, done, steps = list(range(choices.size)), dict[int, int](), set[int](), []
    for node in order:
        edges = [choices.edges[number] for number in choices.edges_at[node]]
        later = [(edge.other(node), edge.sign) for edge in edges if edge.other(node) not in done]
        new = {node, *(other for other, _ in later)} - slots.keys()
        new |= {choices.mates[other] for other in new}
        slots.update((other, heapq.heappop(free)) for other in sorted(new))
        entering = {slots[other]: slots[choices.mates[other]] for other in new}
        for other, _ in later:
            ahead[other] -= 1
        done.add(node)
        heapq.heappush(free, slot := slots.pop(node))
        steps.append(
            Step(
                node=node,
                slot=slot,
                links=[Link(slots[other], sign) for other, sign in later],
                entering=entering,
                edges_ahead={slots[other]: ahead[other] for other, _ in later},
                frontier=dict(slots),
                may_close=len(done) + len(slots) == choices.size,
            )
        )
    return steps


def slots_in(steps: list[Step]) -> int:
    """How wide the frontier gets."""
    return 1 + max(step.slot for step in steps)
