"""The contest's own method: backtracking that tries the square with the fewest onward moves first.

It shares only the compiled problem with the CP model, so that their agreement means something.

    search         one depth-first search from one start
    search_space   the moves and the rules' facts as it reads them, and the ends to try

This file decides which searches to run, and for how long.
"""

from collections.abc import Iterator
from itertools import islice, pairwise

import numpy as np

from cp_knight.compiled import CompiledProblem
from cp_knight.engines.engine import Answer
from cp_knight.engines.warnsdorff.search import Search
from cp_knight.engines.warnsdorff.search_space import SearchSpace
from cp_knight.values.context import Context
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

    undecided = space.all_ends()
    while True:
        cut_short = []
        for ends in undecided:
            search = Search(space, ends)
            tour = search.first_tour(patience)
            if tour is not None:
                return Answer("search", tour)
            if not search.exhausted:
                cut_short.append(ends)
        if not cut_short:
            # Every search has run to its end, which proves that there is no tour.
            return Answer("search")
        undecided = iter(cut_short)
        patience *= GROWTH_OF_PATIENCE


def every(compiled: CompiledProblem, context: Context) -> Tours:
    """Every listing, once."""
    space = SearchSpace(compiled, context)
    for ends in space.all_ends():
        yield from Search(space, ends).tours()


def _first_tries(space: SearchSpace) -> Iterator[Search]:
    """Along the hint, and then between random places, so that seeds differ."""
    hint = space.context.options.hint
    if hint:
        yield from _along(hint, space)
    if len(space.board) <= MOST_SQUARES_TO_GAMBLE:
        yield from _from_random_starts(space, GAMBLES, random_focus=True)
    elif not space.compiled.closed and space.compiled.start is None:
        yield from _from_random_starts(space, 1, random_focus=False)


def _along(hint: Tour, space: SearchSpace) -> Iterator[Search]:
    """Searches from the hint's first square, and first of all to its last."""
    squares = hint.indices.tolist()
    successors = dict(pairwise(squares))
    possible = space.ends_from(np.array([squares[0]]))
    for ends in sorted(possible, key=lambda ends: ends.end != squares[-1]):
        yield Search(space, ends, hint=successors)


def _from_random_starts(space: SearchSpace, tries: int, random_focus: bool) -> Iterator[Search]:
    chance = space.context.chance
    for _ in range(tries):
        shuffler = np.random.default_rng(chance.randrange(2**32))
        starts = shuffler.permutation(np.flatnonzero(space.board.present))
        possible = list(islice(space.ends_from(starts), 2))
        if possible:
            focus = chance.randrange(space.board.area) if random_focus else None
            yield Search(space, chance.choice(possible), focus=focus)
