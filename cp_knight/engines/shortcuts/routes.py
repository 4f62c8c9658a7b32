"""Which way to one tour. A route is a series of tries, each of which gives an answer or None.

The whole-board circuit is the complete route. The others are shortcuts: they may find a tour, but
when they fail that proves nothing.
"""

import logging
from dataclasses import dataclass

from cp_knight.compiled import CompiledProblem
from cp_knight.engines import MAX_CIRCUIT_SQUARES, MAX_WINDOWS_SQUARES
from cp_knight.engines.cp_sat import whole_board
from cp_knight.engines.cp_sat.model import refuse_if_too_large
from cp_knight.engines.cp_sat.step_booleans import StepBooleans, number_worth_making
from cp_knight.engines.cp_sat.whole_board import SMALL_BOARD
from cp_knight.engines.engine import Answer, Tries
from cp_knight.engines.shortcuts import cover_and_join, guesses, more_clues, paths, steering
from cp_knight.engines.shortcuts.local_search import repair
from cp_knight.values.context import Context
from cp_knight.values.errors import GaveUpError, LimitError

BOOLEANS_FOR_AN_EFFORT_OF_1 = 20_000
FEW_SQUARES_FOR_A_STEP = 16
SHARE_OF_BOOLEANS = 8
SHARE_OF_MORE_CLUES = 4
# With fewer clues than one in so many steps, steering is likelier to succeed than more clues are.
STEPS_FOR_A_CLUE = 30
TURNS_OF_A_HEAD_START = 12
log = logging.getLogger(__name__)


@dataclass
class Route:
    """A series of tries, and the effort that it has had so far."""

    tries: Tries
    spent: float = 0.0
    share: float = 1.0
    """How much effort it gets, against another route's."""

    def take_a_turn(self, compiled: CompiledProblem, context: Context) -> Answer | None:
        """The next try. Raises StopIteration if there is none."""
        before = context.statistics.deterministic_time
        answer = next(self.tries)
        effort = context.statistics.deterministic_time - before + _cost_of_a_turn(compiled)
        self.spent += effort / self.share
        return answer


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
    circuit = Route(whole_board.attempts(compiled, context))
    if area <= SMALL_BOARD:
        # A small board, such as the default 9x9, usually ends here.
        yield circuit.take_a_turn(compiled, context)
    else:
        # The larger the board, the less hope there is in the circuit, and the longer it waits.
        circuit.spent = (area / SMALL_BOARD) ** 2 / 4

    joins = cover_and_join.can_keep(compiled)
    if joins:
        log.info("covering the board with loops, to join them")
        yield cover_and_join.find(compiled, context)

    routes = _for_steps(compiled, context)
    if compiled.skips_squares:
        routes.append(Route(paths.tries(compiled, context, for_first_tours(context))))
    if not as_guess:
        routes += _for_other_rules(compiled, context)
    is_worth_a_circuit = area <= SMALL_BOARD or not (as_guess and joins)
    if area <= MAX_CIRCUIT_SQUARES and is_worth_a_circuit:
        routes.append(circuit)

    tried = joins or as_guess
    for answer in _in_turns(routes, compiled, context):
        tried = True
        yield answer
    if not tried:
        _refuse(compiled)


def _for_steps(compiled: CompiledProblem, context: Context) -> list[Route]:
    """For clues and other rules on steps."""
    routes = []
    if booleans := number_worth_making(compiled, context):
        # With few squares for a step this is the quickest way. With more, it waits.
        excess = max(booleans - FEW_SQUARES_FOR_A_STEP * len(compiled.board), 0)
        wait = excess / BOOLEANS_FOR_AN_EFFORT_OF_1
        by_step = whole_board.attempts(compiled, context, StepBooleans)
        routes.append(Route(by_step, wait, SHARE_OF_BOOLEANS))

    has_many_clues = len(compiled.board) <= STEPS_FOR_A_CLUE * len(compiled.pins)
    head_start = TURNS_OF_A_HEAD_START * _cost_of_a_turn(compiled)
    if more_clues.is_a_puzzle(compiled):
        wait = 0 if has_many_clues else head_start
        routes.append(Route(more_clues.tries(compiled, context), wait, SHARE_OF_MORE_CLUES))
    if steering.can_steer(compiled) and not cover_and_join.can_keep(compiled):
        wait = head_start if has_many_clues else 0
        routes.append(Route(steering.tries(compiled, context, for_guesses(context)), wait))
    return routes


def _for_other_rules(compiled: CompiledProblem, context: Context) -> list[Route]:
    """For rules that say more than their facts do: their guesses, and windows."""
    routes = [Route(each) for each in guesses.routes(compiled, context, for_guesses(context))]
    if repair.can_repair(compiled, context):
        # A guess comes from knowing the rule, so each gets a few turns first.
        wait = len(routes) * _cost_of_a_turn(compiled)
        routes.append(Route(repair.tries(compiled, context, for_first_tours(context)), wait))
    return routes


def _refuse(compiled: CompiledProblem) -> None:
    """No route has taken the problem on, so it is past the limit of the one that would."""
    if compiled.to_mend and compiled.board.area > MAX_WINDOWS_SQUARES:
        raise LimitError(
            f"a rule of your own can be kept up to a limit of {MAX_WINDOWS_SQUARES:,} squares,"
            f" not {compiled.board.area:,}, unless its facts are complete or it has guesses"
        )
    refuse_if_too_large(compiled.board)


def _in_turns(routes: list[Route], compiled: CompiledProblem, context: Context) -> Tries:
    """Each turn goes to the route that has spent least: by effort, so that a seed repeats."""
    while routes:
        route = min(routes, key=lambda route: route.spent)
        try:
            answer = route.take_a_turn(compiled, context)
        except StopIteration:
            routes.remove(route)
        else:
            yield answer


def _cost_of_a_turn(compiled: CompiledProblem) -> float:
    """What a try costs besides its solving, as if that were deterministic time too."""
    return 0.01 + len(compiled.board) / 20_000
