"""`starts`: the squares from which a tour exists."""

from collections import deque
from collections.abc import Generator, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Unpack

import numpy as np

from cp_knight.checker import is_valid
from cp_knight.rules import Start
from cp_knight.solving.call import Call, Limits
from cp_knight.solving.streams import call_without_goal, tallied
from cp_knight.values.errors import GaveUpError
from cp_knight.values.problem import Problem
from cp_knight.values.squares import Indices
from cp_knight.values.tour import Tour

# Below this, solving and varying tours for each start is as quick as looking for a loop.
LEAST_SQUARES_FOR_A_LOOP = 400
SHARE_OF_TIME_FOR_A_LOOP = 1 / 10


def starts(
    problem: Problem, *, engine: str = "auto", **limits: Unpack[Limits]
) -> Generator[str, None, None]:
    """Each square from which a tour exists, in order. The time limit raises GaveUpError."""
    call = call_without_goal(problem, engine, limits)
    return tallied(_starts(call), "start", None, call)


def _starts(call: Call) -> Generator[str, None, None]:
    problem = call.compiled.problem
    board, any_tour = problem.board, call.decide(call.compiled).tour
    if any_tour is None:
        return
    known = board.present & _starts_anywhere(call)

    def note(tour: Tour) -> None:
        """Mark its start, and those of the valid tours that are a few easy changes away."""
        known[tour.indices[0]] = True
        pending = deque([tour], maxlen=64)
        while pending:
            call.budget.check()
            for variant in _variants(pending.pop()):
                if not known[variant[0]] and is_valid(
                    changed := Tour(board, variant, problem.closed), problem
                ):
                    known[variant[0]] = True
                    pending.append(changed)

    if not known.any():
        note(any_tour)
    for index in map(int, np.flatnonzero(board.present)):
        call.budget.check()
        square = board.name(index)
        if not known[index]:
            from_here = call.compile(problem.with_rules(Start(square)))
            if tour := call.decide(from_here).tour:
                note(tour)
        if known[index]:
            yield square


def _starts_anywhere(call: Call) -> bool:
    """Whether there is a loop that may be begun, or cut open, at any square."""
    compiled, facts, budget = call.compiled, call.compiled.facts, call.budget
    if compiled.closed:
        return not compiled.rotates
    unruly = compiled.unstated or facts.reads_steps or facts.used
    if not unruly and len(compiled.board) >= LEAST_SQUARES_FOR_A_LOOP:
        with suppress(GaveUpError), budget.at_most(budget.remaining * SHARE_OF_TIME_FOR_A_LOOP):
            return bool(call.decide(call.compile(replace(compiled.problem, closed=True))).tour)
    return False


def _variants(tour: Tour) -> Iterator[Indices]:
    """Listings with another start that are often tours too, and far cheaper than solving."""
    indices = tour.indices
    yield np.roll(indices, -1)
    yield indices[::-1]
    # If the start can move to a later square, the stretch before that square can be reversed.
    for neighbour in tour.board.neighbours(tour[0]):
        place = tour.step(neighbour) - 1
        yield np.concatenate([indices[:place][::-1], indices[place:]])
