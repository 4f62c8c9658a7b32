"""From the cheapest cover by loops to a tour that keeps the rules."""

from collections.abc import Iterator
from itertools import islice

from cp_knight.compiled import CompiledProblem
from cp_knight.engines.best_tour.first_tours import mended
from cp_knight.engines.cp_sat.whole_board import SMALL_BOARD
from cp_knight.engines.engine import Answer, Tries
from cp_knight.engines.shortcuts import cover_and_join, steering
from cp_knight.engines.shortcuts.cover_and_join.cheapest import Cheapest, cheapest_covers
from cp_knight.engines.shortcuts.cover_and_join.costs import Costs
from cp_knight.engines.shortcuts.cover_and_join.longest import long_paths
from cp_knight.engines.shortcuts.guesses import admits
from cp_knight.values.context import Context

TRIES_AT_STEERING = 8


def cheap_tours(
    compiled: CompiledProblem, cheapest: Cheapest, context: Context
) -> Iterator[Answer]:
    """At most one, as the joins or the mending may fail."""
    if len(compiled.board) < 3:
        return
    plain = CompiledProblem(compiled.problem.without_goal(), context)
    if compiled.skips_squares:
        path = next(long_paths(plain, context, cheapest), None)
        if path and admits(plain, path, context):
            yield Answer(cover_and_join.ROUTE, path)
        return

    joined = cover_and_join.find(plain, context, cheapest)
    if joined is None or joined.tour is None:
        return

    if admits(plain, joined.tour, context):
        yield joined
    elif compiled.board.area <= SMALL_BOARD:
        return  # To make it keep the rules could take longer than the whole proof.
    elif steering.can_steer(plain):
        yield from _steered(plain, cheapest.costs, context)
    else:
        yield from mended(joined.tour, plain, context)


def _steered(plain: CompiledProblem, costs: Costs, context: Context) -> Iterator[Answer]:
    """Steering changes only a few moves, so a cheap tour stays cheap."""

    def joining(easier: CompiledProblem) -> Tries:
        for cheapest in cheapest_covers(easier, costs, context):
            yield cover_and_join.find(easier, context, cheapest)

    for answer in islice(steering.tries(plain, context, joining), TRIES_AT_STEERING):
        if answer:
            yield answer
            return
