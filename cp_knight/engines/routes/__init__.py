"""Which way to one tour. A route is a series of tries, each of which gives an answer or None.

The whole-board circuit is the complete route. The others are shortcuts: they may find a tour, but
when they fail that proves nothing. This file says which routes apply, and `schedule` when each has
a turn.
"""

import logging

from cp_knight.compiled import CompiledProblem
from cp_knight.engines.cp_sat import whole_board
from cp_knight.engines.cp_sat.model import refuse_if_too_large
from cp_knight.engines.cp_sat.step_booleans import StepBooleans, number_worth_making
from cp_knight.engines.cp_sat.whole_board import SMALL_BOARD
from cp_knight.engines.engine import Answer, Tries
from cp_knight.engines.routes.schedule import Route, Schedule, in_turns, take_a_turn
from cp_knight.engines.shortcuts import (
    chosen_clues,
    cover_and_join,
    guesses,
    more_clues,
    paths,
    steering,
)
from cp_knight.engines.shortcuts.local_search import repair
from cp_knight.values.context import Context
from cp_knight.values.errors import GaveUpError, TooLargeToKeepError
from cp_knight.values.limits import MAX_CIRCUIT_SQUARES, MAX_WINDOWS_SQUARES

log = logging.getLogger(__name__)


def find(compiled: CompiledProblem, context: Context) -> Answer:
    """A tour, or the proof that there is none."""
    for answer in tries(compiled, context):
        if answer:
            return answer
    raise GaveUpError(
        "no shortcut found a tour, and the board is too large for one circuit; another seed may"
        " do better"
    )


def for_guesses(context: Context) -> guesses.Solving:
    """The routes for a guess, which is not worth guesses of its own."""
    return lambda guess: tries(guess, context, as_guess=True)


def for_first_tours(context: Context) -> guesses.Solving:
    """All the routes, for a tour that is only the beginning of the work."""
    return lambda easier: tries(easier, context)


def tries(compiled: CompiledProblem, context: Context, *, as_guess: bool = False) -> Tries:
    """The routes, from the quickest to the surest."""
    area = compiled.board.area
    if not as_guess:
        yield from guesses.along_hint(compiled, context, for_guesses(context))
    schedule = Schedule(compiled)
    circuit = schedule.circuit(whole_board.attempts(compiled, context))
    is_a_guessed_puzzle = as_guess and more_clues.is_a_puzzle(compiled)
    if area <= SMALL_BOARD and not is_a_guessed_puzzle:
        # A small board, such as the default 9x9, usually ends here.
        yield take_a_turn(circuit, compiled, context)

    joins = cover_and_join.can_keep(compiled)
    if joins:
        log.info("covering the board with loops, to join them")
        yield cover_and_join.find(compiled, context)

    routes = _for_steps(compiled, context, schedule)
    if compiled.skips_squares:
        routes.append(schedule.paths(paths.tries(compiled, context, for_first_tours(context))))
    if not as_guess:
        routes += _for_other_rules(compiled, context, schedule)
    # A guess needs no proof, so on a large board it is left to the route that suits it.
    has_a_better_route = is_a_guessed_puzzle or (as_guess and joins)
    is_worth_a_circuit = area <= SMALL_BOARD or not has_a_better_route
    if area <= MAX_CIRCUIT_SQUARES and is_worth_a_circuit:
        routes.append(circuit)

    tried = joins or as_guess
    for answer in in_turns(routes, compiled, context):
        tried = True
        yield answer
    if not tried:
        _refuse(compiled)


def _for_steps(compiled: CompiledProblem, context: Context, schedule: Schedule) -> list[Route]:
    """For clues and other rules on steps."""
    routes = []
    if booleans := number_worth_making(compiled, context):
        by_step = whole_board.attempts(compiled, context, StepBooleans)
        routes.append(schedule.circuit_by_step(by_step, booleans))
    if more_clues.is_a_puzzle(compiled):
        routes.append(schedule.more_clues(more_clues.tries(compiled, context)))
    if steering.can_steer(compiled) and not cover_and_join.can_keep(compiled):
        routes.append(schedule.steering(steering.tries(compiled, context, for_guesses(context))))
    return routes


def _for_other_rules(
    compiled: CompiledProblem, context: Context, schedule: Schedule
) -> list[Route]:
    """For rules that say more than their facts do: their guesses, and windows."""
    routes = list(map(schedule.guess, guesses.routes(compiled, context, for_guesses(context))))
    rules_guesses = len(routes)
    if chosen_clues.applies(compiled, context):
        choosing = chosen_clues.tries(compiled, context, for_guesses(context))
        routes.append(schedule.chosen_clues(choosing))
    if repair.can_repair(compiled, context):
        mending = repair.tries(compiled, context, for_first_tours(context))
        routes.append(schedule.windows(mending, guesses=rules_guesses))
    return routes


def _refuse(compiled: CompiledProblem) -> None:
    """No route has taken the problem on, so it is past the limit of the one that would."""
    if compiled.needs_mending and compiled.board.area > MAX_WINDOWS_SQUARES:
        raise TooLargeToKeepError(compiled.board.area)
    refuse_if_too_large(compiled.board)
