"""The contest's own method: backtracking that tries the square with the fewest onward moves first.

It shares only the compiled problem with the CP model, so that their agreement means something.
"""

from cp_knight.compiled import CompiledProblem
from cp_knight.engines.answer import Answer
from cp_knight.engines.warnsdorff.search import Search
from cp_knight.engines.warnsdorff.terrain import Terrain
from cp_knight.values.budget import Budget
from cp_knight.values.tour import Tours


def find(compiled: CompiledProblem, budget: Budget) -> Answer:
    """One tour. An early wrong turn can cost for ever, so restart, with ever more patience."""
    terrain = Terrain(compiled, budget)
    patience = 1.1 * len(compiled.board) + 200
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


def every(compiled: CompiledProblem, budget: Budget, undirected: bool = False) -> Tours:
    """Every listing, once. The search takes no advantage of `undirected`."""
    terrain = Terrain(compiled, budget)
    for ends in terrain.pairs_of_ends():
        yield from Search(terrain, *ends).tours()
