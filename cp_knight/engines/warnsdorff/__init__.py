"""The contest's own method: backtracking that tries the square with the fewest onward moves first.

It shares only the compiled problem with the CP model, so that their agreement means something.

    search         one depth-first search from one start
    skipping       the same, where squares may be left out
    search_space   the moves and the rules' facts as it reads them, and the ends to try
    beginning      the steps so far, as a rule's `allows` is asked about them
    running_sums   the sums of rules that are written once, which can refuse them too
    restarts       short searches in many styles, for rules that mislead the count of moves

This file decides which searches to run, and for how long.
"""

import math
from collections.abc import Iterator
from itertools import chain, pairwise

import numpy as np

from cp_knight.checker.rules import objective_of
from cp_knight.compiled import CompiledProblem
from cp_knight.engines.engine import Answer
from cp_knight.engines.warnsdorff.restarts import Restarts
from cp_knight.engines.warnsdorff.search import Search, Style, TieBreak
from cp_knight.engines.warnsdorff.search_space import SearchSpace
from cp_knight.engines.warnsdorff.skipping import new_search
from cp_knight.values.context import Context
from cp_knight.values.goals import Objective
from cp_knight.values.tour import Tour, Tours

# On a larger board a search from a corner, towards the centre, is much the surer.
MOST_SQUARES_TO_GAMBLE = 10_000
GAMBLES = 3
GROWTH_OF_PATIENCE = 1.2


def find(compiled: CompiledProblem, context: Context) -> Answer:
    """One tour. An early wrong turn can cost for ever, so restart, with ever more patience."""
    space = SearchSpace(compiled, context)
    # Enough moves for a tour, and for a little backtracking.
    patience = 1.1 * len(compiled.board) + 200
    for search in _first_tries(space):
        tour = search.first_tour(patience)
        if tour is not None:
            return Answer("search", tour)

    restarts = Restarts(space)
    needs_restarts = space.prunes or compiled.skips_squares
    undecided = space.all_ends()
    while True:
        cut_short = []
        for ends in undecided:
            search = new_search(space, ends, Style())
            tour = search.first_tour(patience)
            if tour is None and not search.exhausted:
                cut_short.append(ends)
                if needs_restarts:
                    tour = restarts.first_tour(patience)
            if tour is not None:
                return Answer("search", tour)
        if not cut_short:
            # Every search has run to its end, which proves that there is no tour.
            return Answer("search")
        undecided = iter(cut_short)
        patience *= GROWTH_OF_PATIENCE


def every(compiled: CompiledProblem, context: Context) -> Tours:
    """Every listing, once."""
    space = SearchSpace(compiled, context)
    for ends in space.all_ends():
        yield from new_search(space, ends, Style()).tours()


def improve(compiled: CompiledProblem, context: Context) -> Iterator[Answer]:
    """Each tour that beats those before it. Only having seen them all proves the last the best."""
    problem = compiled.problem
    goal = problem.goal
    assert isinstance(goal, Objective)
    first = find(compiled, context)
    if first.tour is None:
        yield first
        return
    best = math.inf
    for tour in chain([first.tour], every(compiled, context)):
        value = objective_of(goal, tour, problem, context)
        if goal.sign * value < best:
            best = goal.sign * value
            yield Answer("search", tour, objective=value)
        if compiled.measure_facts.counts_moves and goal.sign < 0 and len(tour) == len(tour.board):
            return  # No path is longer than one through every square.


def _first_tries(space: SearchSpace) -> Iterator[Search]:
    """Along the hint, and then between random places, so that seeds differ."""
    hint = space.context.options.hint
    if hint:
        yield from _along(hint, space)
    if len(space.board) <= MOST_SQUARES_TO_GAMBLE:
        yield from _from_random_starts(space, GAMBLES, TieBreak.TOWARDS_ANY_SQUARE)
    elif not space.compiled.closed and space.compiled.start is None:
        yield from _from_random_starts(space, 1, TieBreak.OUTSIDE_FIRST)


def _along(hint: Tour, space: SearchSpace) -> Iterator[Search]:
    """Searches from the hint's first square, and first of all to its last."""
    squares = hint.indices.tolist()
    successors = dict(pairwise(squares))
    possible = space.ends_from(np.array([squares[0]]))
    for ends in sorted(possible, key=lambda ends: ends.end != squares[-1]):
        yield new_search(space, ends, Style(keeps_start=True), successors)


def _from_random_starts(space: SearchSpace, tries: int, ties: TieBreak) -> Iterator[Search]:
    for _ in range(tries):
        if ends := space.random_ends(among=2):
            yield new_search(space, ends, Style(ties))
