"""The least listing, settled one step at a time with whichever engine."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from cp_knight.engines.answer import Answer
from cp_knight.rules.steps import Begin
from cp_knight.solving.call import Call


def lesser_tours(call: Call) -> Iterator[Answer]:
    """Find any tour. Then, at each step, try the lesser squares that could stand in its place."""
    board, problem = call.compiled.board, replace(call.compiled.problem, goal=None)
    yield (best := call.decide(call.compiled))
    for place in range(len(board)):
        if (tour := best.tour) is None:
            return
        call.budget.state = f"step {place + 1} of {len(board)}"
        taken = tour.indices[place]
        options = np.flatnonzero(board.present[:taken]).tolist()
        if place:
            options = sorted(call.compiled.neighbours(tour.indices[place - 1]))
        for square in options:
            call.budget.check()
            if square < taken and tour.steps[square] > place:
                begun = problem.with_rules(Begin(*tour[:place], board.name(square)))
                if (answer := call.decide(call.compile(begun))).tour:
                    yield (best := answer)
                    break
