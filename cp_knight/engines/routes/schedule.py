"""How routes share the effort: each turn goes to the one that has spent least.

Effort is CP-SAT's deterministic time, so that a seed repeats. A unit takes two or three seconds. A
route *waits* by beginning as if it had spent something, and its *share* divides what it spends.
"""

from dataclasses import dataclass

from cp_knight.compiled import CompiledProblem
from cp_knight.engines.cp_sat.whole_board import SMALL_BOARD
from cp_knight.engines.engine import Answer, Tries
from cp_knight.values.context import Context

# What the solver's own count leaves out, as effort.
COST_OF_A_TURN = 0.01
SQUARES_FOR_A_UNIT_IN_A_TURN = 20_000  # A turn goes over the whole tour at least once.
COST_OF_BUILDING_A_WINDOW = 0.02  # That is Python's work, and more than solving it takes.

WAIT_OF_A_CIRCUIT = 0.25  # Just past a small board. It grows with the square of the area.
LEAST_TWO_WAY = 1 / 8
SHARE_BY_STEP = 8
SHARE_OF_MORE_CLUES = 4
SHARE_OF_CHOSEN_CLUES = 8
FEW_SQUARES_FOR_A_STEP = 16
BOOLEANS_FOR_A_UNIT = 20_000
# With fewer clues than one in so many steps, steering is likelier to succeed than more clues are.
STEPS_FOR_A_CLUE = 30
TURNS_OF_A_HEAD_START = 12


@dataclass
class Route:
    """A series of tries, and the effort that it has had so far."""

    tries: Tries
    spent: float
    share: float = 1.0
    cost_of_a_solve: float = 0.0


class Schedule:
    """The table. Each method is one row: a route's terms, and why."""

    def __init__(self, compiled: CompiledProblem) -> None:
        self._board = compiled.board
        self._turn = _cost_of_a_turn(compiled)
        self._head_start = TURNS_OF_A_HEAD_START * self._turn
        self._has_many_clues = len(self._board) <= STEPS_FOR_A_CLUE * len(compiled.pins)
        self._two_way = _share_of_two_way_moves(compiled)

    def circuit(self, tries: Tries) -> Route:
        """The larger the board, the less hope there is in it, and the longer it waits.

        One-way moves turn that round: they leave it less to choose, and windows less to reverse.
        """
        if self._board.area <= SMALL_BOARD:
            return Route(tries, spent=0)
        wait = WAIT_OF_A_CIRCUIT * (self._two_way * self._board.area / SMALL_BOARD) ** 2
        return Route(tries, spent=wait, share=1 / max(self._two_way, LEAST_TWO_WAY))

    def circuit_by_step(self, tries: Tries, booleans: int) -> Route:
        """With few squares for each step nothing is quicker. With more, it waits."""
        excess = max(booleans - FEW_SQUARES_FOR_A_STEP * len(self._board), 0)
        return Route(tries, spent=excess / BOOLEANS_FOR_A_UNIT, share=SHARE_BY_STEP)

    def more_clues(self, tries: Tries) -> Route:
        """It is the best hope for a hard puzzle, but lets steering begin where clues are few."""
        wait = 0 if self._has_many_clues else self._head_start
        return Route(tries, spent=wait, share=SHARE_OF_MORE_CLUES)

    def steering(self, tries: Tries) -> Route:
        """Each clue makes it less likely to succeed, so where they are many, it waits."""
        return Route(tries, spent=self._head_start if self._has_many_clues else 0)

    def paths(self, tries: Tries) -> Route:
        """It has only a few tries, which are cheap."""
        return Route(tries, spent=0)

    def guess(self, tries: Tries) -> Route:
        """It comes from knowing the rule, so it goes at once."""
        return Route(tries, spent=0)

    def chosen_clues(self, tries: Tries) -> Route:
        """Windows soon mend a few steps, so they begin. If they do not, this is the best hope."""
        return Route(tries, spent=self._turn, share=SHARE_OF_CHOSEN_CLUES)

    def windows(self, tries: Tries, guesses: int) -> Route:
        """They know nothing of the rule, so each guess has a turn first. They pay for building."""
        wait = (guesses + 1 - self._two_way) * self._turn
        return Route(tries, spent=wait, cost_of_a_solve=COST_OF_BUILDING_A_WINDOW)


def take_a_turn(route: Route, compiled: CompiledProblem, context: Context) -> Answer | None:
    """A route's next try. Raises StopIteration if there is none."""
    statistics = context.statistics
    effort_before, solves_before = statistics.deterministic_time, statistics.solves
    answer = next(route.tries)
    effort = _cost_of_a_turn(compiled) + statistics.deterministic_time - effort_before
    effort += route.cost_of_a_solve * (statistics.solves - solves_before)
    route.spent += effort / route.share
    return answer


def in_turns(routes: list[Route], compiled: CompiledProblem, context: Context) -> Tries:
    """The tries of all the routes, until each has run out."""
    while routes:
        route = min(routes, key=lambda route: route.spent)
        try:
            answer = take_a_turn(route, compiled, context)
        except StopIteration:
            routes.remove(route)
        else:
            yield answer


def _share_of_two_way_moves(compiled: CompiledProblem) -> float:
    if not compiled.one_way:
        return 1
    edges = int(compiled.degrees.sum()) // 2
    return 1 - len(compiled.one_way) / edges


def _cost_of_a_turn(compiled: CompiledProblem) -> float:
    return COST_OF_A_TURN + len(compiled.board) / SQUARES_FOR_A_UNIT_IN_A_TURN
