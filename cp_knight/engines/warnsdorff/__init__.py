"""The contest's own method: backtracking that tries the square with the fewest onward moves first.

It shares only the compiled problem with the CP model, so that their agreement means something.
"""

from collections.abc import Iterator
from itertools import islice, pairwise

import numpy as np

from cp_knight.compiled import CompiledProblem
from cp_knight.engines.engine import Answer
from cp_knight.engines.warnsdorff.search import Search
from cp_knight.engines.warnsdorff.terrain import Terrain
from cp_knight.values.context import Context
from cp_knight.values.tour import Tours

# On a larger board a search from a corner, towards the centre, is much the surer.
MOST_SQUARES_TO_GAMBLE = 10_000


def find(compiled: CompiledProblem, context: Context) -> Answer:
    """One tour. An early wrong turn can cost for ever, so restart, with ever more patience."""
    terrain = Terrain(compiled, context)
    patience = 1.1 * len(compiled.board) + 200
    for search in _first_tries(terrain):
        for tour in search.tours(patience):
            return Answer("search", tour)
    undecided = terrain.pairs_of_ends()
    while True:
        unfinished = []
        for ends in undecided:
            search = Search(terrain, *ends)
            for tour in search.tours(patience):
                return Answer("search", tour)
            if not search.exhausted:
                unfinished.append(ends)
        if not unfinished:
            return Answer("search")
        undecided, patience = iter(unfinished), 1.2 * patience


def _first_tries(terrain: Terrain) -> Iterator[Search]:
    """Along the hint, and then between random places, so that seeds differ."""
    board, context = terrain.board, terrain.context
    if hint := context.options.hint:
        first, last = hint.indices[[0, -1]].tolist()
        pairs = list(terrain.pairs_of_ends(np.array([first])))
        for ends in sorted(pairs, key=lambda ends: ends[1] != last):
            yield Search(terrain, *ends, hint=dict(pairwise(hint.indices.tolist())))
    small = len(board) <= MOST_SQUARES_TO_GAMBLE
    tries = 3 if small else not terrain.compiled.closed and terrain.compiled.start is None
    for _ in range(tries):
        chance = np.random.default_rng(context.chance.randrange(2**32))
        starts = chance.permutation(np.flatnonzero(board.present))
        if pairs := list(islice(terrain.pairs_of_ends(starts), 2)):
            focus = context.chance.randrange(board.area) if small else None
            yield Search(terrain, *context.chance.choice(pairs), focus=focus)


def every(compiled: CompiledProblem, context: Context) -> Tours:
    """Every listing, once."""
    terrain = Terrain(compiled, context)
    for ends in terrain.pairs_of_ends():
        yield from Search(terrain, *ends).tours()
