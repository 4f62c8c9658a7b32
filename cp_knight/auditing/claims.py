"""What a rule's facts claim, held against one tour."""

from collections.abc import Iterator
from random import Random

from cp_knight.auditing.variants import images, rotated
from cp_knight.values.facts import LAST_STEP, Facts
from cp_knight.values.tour import Tour


def false_fact(facts: Facts, tour: Tour, value: int | None) -> str | None:
    """The first fact that does not hold on a tour, whose measure has this value."""
    for step, square in facts.pins:
        if tour.step(square) != (len(tour) if step == LAST_STEP else step):
            return f"pins={[(step, square)]}"
    for move in facts.used:
        if not tour.uses(*move):
            return f"used={[move]}"
    for move in facts.avoided:
        if tour.uses(*move):
            return f"avoided={[move]}"
    for earlier, later in facts.order:
        if not 0 < tour.step(earlier) < tour.step(later):
            return f"order={[(earlier, later)]}"
    none_such = "no_closed_tour" if tour.closed else "no_open_tour"
    if getattr(facts, none_such) and len(tour) == len(tour.board):
        return f"{none_such}={getattr(facts, none_such)!r}"
    if value is not None and facts.least is not None and value < facts.least:
        return f"least={facts.least}, and this tour has {value}"
    if value is not None and facts.most is not None and value > facts.most:
        return f"most={facts.most}, and this tour has {value}"
    return None


def must_be_alike(facts: Facts, tour: Tour, chance: Random) -> Iterator[tuple[str, Tour]]:
    """Each claim that the rule treats other listings as it does this one, with one of them."""
    if facts.symmetric and (others := images(tour)):
        yield "symmetric=True", chance.choice(others)
    if tour.closed and not facts.reads_steps:
        yield "reads_steps=False", rotated(tour, 1)
