"""Which way to one tour. A route is a series of tries, each of which gives an answer or None.

The whole-board circuit is the complete route. The others are shortcuts: they may find a tour, but
when they fail that proves nothing.
"""

import logging

from cp_knight.compiled import CompiledProblem
from cp_knight.engines import MAX_CIRCUIT_SQUARES
from cp_knight.engines.answer import Answer, Tries
from cp_knight.engines.cp_sat import guessing, large, steering, whole_board
from cp_knight.engines.cp_sat.whole_board import SMALL_BOARD
from cp_knight.values.budget import Budget
from cp_knight.values.errors import GaveUpError

log = logging.getLogger(__name__)


def find(compiled: CompiledProblem, budget: Budget) -> Answer:
    """A tour, or the proof that there is none."""
    for answer in filter(None, tries(compiled, budget)):
        return answer
    raise GaveUpError(
        "no shortcut found a tour, and the board is too large for one circuit; another seed may"
        " do better"
    )


def tries(compiled: CompiledProblem, budget: Budget, *, as_guess: bool = False) -> Tries:
    """The routes, from the quickest to the surest. A guess is not worth guesses of its own."""

    def for_guess(guess: CompiledProblem) -> Tries:
        return tries(guess, budget, as_guess=True)

    area, circuit = compiled.board.area, whole_board.attempts(compiled, budget)
    if not as_guess:
        yield from guessing.along_hint(compiled, budget, for_guess)
    if area <= SMALL_BOARD:
        yield next(circuit)

    routes: dict[Tries, float] = {}
    if joins := large.can_keep(compiled):
        log.info("covering the board with loops, to join them")
        yield large.find(compiled, budget)
    elif steering.can_steer(compiled, budget):
        routes[steering.tries(compiled, budget, for_guess)] = 0
    if not as_guess:
        routes |= dict.fromkeys(guessing.routes(compiled, budget, for_guess), 0)
    if area <= (SMALL_BOARD if as_guess and joins else MAX_CIRCUIT_SQUARES):
        # The larger the board, the less hope there is in the circuit, and the longer it waits.
        routes[circuit] = (area / SMALL_BOARD) ** 2 / 4 if area > SMALL_BOARD else 0

    tried = joins or as_guess
    for answer in _in_turns(routes, compiled, budget):
        tried = True
        yield answer
    if not tried:
        yield next(circuit)  # Refuses the board.


def _in_turns(spent: dict[Tries, float], compiled: CompiledProblem, budget: Budget) -> Tries:
    """Each turn goes to the route that has spent least: by effort, so that a seed repeats."""
    while spent:
        route = min(spent, key=spent.__getitem__)
        before = budget.statistics.deterministic_time
        try:
            yield next(route)
        except StopIteration:
            del spent[route]
        else:
            besides_solving = 0.01 + len(compiled.board) / 20_000
            spent[route] += budget.statistics.deterministic_time - before + besides_solving
