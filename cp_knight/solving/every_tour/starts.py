"""`starts`: the squares from which a tour exists."""

from collections import deque
from collections.abc import Generator, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Unpack

import numpy as np

from cp_knight.checker import is_valid
from cp_knight.rules import Start
from cp_knight.solving.call import Call
from cp_knight.solving.every_tour.inquiry import Inquiry, Stream
from cp_knight.solving.keywords import Keywords
from cp_knight.values.errors import GaveUpError
from cp_knight.values.problem import Problem
from cp_knight.values.squares import Indices, Mask
from cp_knight.values.tour import Tour

# Below this, solving and varying tours for each start is as quick as looking for a loop.
LEAST_SQUARES_FOR_A_LOOP = 400
SHARE_OF_TIME_FOR_A_LOOP = 1 / 10
MOST_TOURS_TO_VARY = 64


def starts(
    problem: Problem, *, engine: str = "auto", **keywords: Unpack[Keywords]
) -> Generator[str, None, None]:
    """Each square from which a tour exists, in order. The time limit raises GaveUpError."""
    return stream_of_starts(problem, engine, keywords).items()


def stream_of_starts(problem: Problem, engine: str, keywords: Keywords) -> Stream[str]:
    """The same, with an outcome at the end."""
    inquiry = Inquiry("find", problem, engine, keywords)
    return Stream(_starts(inquiry), "start", inquiry)


def _starts(inquiry: Inquiry) -> Generator[str, None, None]:
    problem = inquiry.compiled.problem
    board = problem.board
    answer = inquiry.decide(inquiry.compiled)
    if answer.tour is None:
        inquiry.proof = answer
        return

    if _starts_anywhere(inquiry):
        known = board.present.copy()
    else:
        known = np.zeros(board.area, dtype=bool)
        _mark_starts(answer.tour, known, inquiry)

    for index in map(int, np.flatnonzero(board.present)):
        inquiry.context.check()
        square = board.name(index)
        if not known[index]:
            from_here = inquiry.compile(problem.with_rules(Start(square)))
            if tour := inquiry.decide(from_here).tour:
                _mark_starts(tour, known, inquiry)
        if known[index]:
            yield square


def _starts_anywhere(call: Call) -> bool:
    """Whether there is a loop that may be begun, or cut open, at any square."""
    compiled = call.compiled
    if compiled.skips_squares:
        # A loop may miss squares. But where nothing is asked, each square is a path by itself.
        return not compiled.closed and not compiled.problem.rules
    if compiled.closed:
        return not compiled.rotates
    a_cut_could_break_a_rule = (
        not compiled.facts.complete or compiled.facts.reads_steps or compiled.used
    )
    if a_cut_could_break_a_rule or len(compiled.board) < LEAST_SQUARES_FOR_A_LOOP:
        return False

    deadline = call.context.deadline
    with suppress(GaveUpError), deadline.at_most(deadline.remaining * SHARE_OF_TIME_FOR_A_LOOP):
        loop = call.decide(call.compile(replace(compiled.problem, closed=True))).tour
        return loop is not None
    return False


def _mark_starts(tour: Tour, known: Mask, call: Call) -> None:
    """Mark a tour's start, and those of the valid tours that are a few easy changes away."""
    if tour.closed and not call.compiled.rotates:
        known[tour.indices] = True
        return
    known[tour.indices[0]] = True
    pending = deque([tour], maxlen=MOST_TOURS_TO_VARY)
    while pending:
        for listing in _variants(pending.pop(), call.compiled.skips_squares):
            call.context.check()
            if known[listing[0]]:
                continue
            variant = Tour(tour.board, listing, tour.closed)
            if is_valid(variant, call.compiled.problem, call.context):
                known[listing[0]] = True
                pending.append(variant)


def _variants(tour: Tour, may_skip: bool) -> Iterator[Indices]:
    """Listings with another start that are often tours too, and far cheaper than solving."""
    yield tour.rotated(1).indices
    yield tour.backwards().indices
    if may_skip and len(tour) > 1:
        yield tour.indices[1:]
    for neighbour in tour.board.neighbours(tour[0]):
        if step := tour.step(neighbour):
            # The start can move to a later square, so the stretch before that can be reversed.
            yield np.concatenate([tour.indices[: step - 1][::-1], tour.indices[step - 1 :]])
        else:
            yield np.insert(tour.indices, 0, tour.board.index(neighbour))
