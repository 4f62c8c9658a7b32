"""The least listing, settled one step at a time with whichever engine."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from cp_knight.checker import is_valid
from cp_knight.engines.engine import Answer
from cp_knight.rules import Begin
from cp_knight.solving.call import Call
from cp_knight.values.tour import Tour


def lesser_tours(call: Call) -> Iterator[Answer]:
    """Find any tour. Then, at each step, try the lesser squares that could stand in its place."""
    answer = call.decide(call.compiled)
    yield answer
    if answer.tour is None:
        return

    tour = answer.tour
    place = 0
    while place < len(tour):
        call.context.progress.update(f"step {place + 1} of {len(tour)}")
        if shorter := _cut_at(place, tour, call):
            yield replace(answer, tour=shorter)
            return
        lesser = _lesser_from(place, tour, call)
        if lesser and lesser.tour:
            tour = lesser.tour
            yield lesser
        place += 1


def _cut_at(place: int, tour: Tour, call: Call) -> Tour | None:
    """The squares before this place, if they are a tour too: it is less than any that goes on."""
    if place == 0 or not call.compiled.skips_squares:
        return None
    shorter = Tour(tour.board, tour.indices[:place], tour.closed)
    return shorter if is_valid(shorter, call.compiled.problem, call.context) else None


def _lesser_from(place: int, tour: Tour, call: Call) -> Answer | None:
    """A tour that begins like this one, and has the least square that it can at this place."""
    board = tour.board
    taken = tour.indices[place]
    if place == 0:
        options = np.flatnonzero(board.present[:taken]).tolist()
    else:
        options = sorted(call.compiled.neighbours(tour.indices[place - 1]))

    for square in options:
        call.context.check()
        came_earlier = 0 < tour.steps[square] <= place
        if square < taken and not came_earlier:
            begun = call.compiled.problem.with_rules(Begin(*tour[:place], board.name(square)))
            answer = call.decide(call.compile(begun.without_goal()))
            if answer.tour:
                return answer
    return None
