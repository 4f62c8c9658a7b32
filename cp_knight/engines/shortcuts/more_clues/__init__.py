"""A route for puzzles: guess more clues, since a puzzle with many is quick to solve.

A puzzle is hardest with a clue in every five to ten steps. The paths between the clues then have
to share out the board, which the solver is poor at. `beliefs` does that well, and gives a walk that
is nearly a tour. Some of its steps, away from its faults, become clues. The model does the rest.
"""

import numpy as np

from cp_knight.compiled import CompiledProblem
from cp_knight.engines import MAX_CIRCUIT_SQUARES
from cp_knight.engines.cp_sat import whole_board
from cp_knight.engines.cp_sat.possible_steps import possible_steps
from cp_knight.engines.engine import Answer, Tries
from cp_knight.engines.shortcuts.more_clues.beliefs import likely_walk
from cp_knight.proofs import refute
from cp_knight.rules import At
from cp_knight.values.context import Context
from cp_knight.values.squares import Indices, Mask

ROUTE = "more clues"
# With fewer clues than one in so many steps, steering does better.
MOST_STEPS_FOR_A_CLUE = 30
MOST_PAIRS = 1_000_000
WALKS = 20
# Many new clues are soon solved or refuted. Fewer are more likely to leave a solution.
SHARES_OF_NEW_CLUES = (0.5, 0.4, 0.35, 0.3)
STEPS_ROUND_A_FAULT = 3
EFFORT = 0.3


def is_a_puzzle(compiled: CompiledProblem) -> bool:
    """Whether there are enough clues for this route, on a board that it suits."""
    if compiled.skips_squares or compiled.pins_form_one_run:
        return False
    has_enough_clues = len(compiled.board) <= MOST_STEPS_FOR_A_CLUE * len(compiled.pins)
    return has_enough_clues and compiled.board.area <= MAX_CIRCUIT_SQUARES


def tries(compiled: CompiledProblem, context: Context) -> Tries:
    """A few guesses from each of several walks. That a guess has no tour is no answer at all."""
    possible = possible_steps(compiled, context)
    every_step_has_a_square = possible[1:].any(axis=1).all()
    if not every_step_has_a_square or np.count_nonzero(possible) > MOST_PAIRS:
        return
    for _ in range(WALKS):
        walk = likely_walk(possible, compiled, context)
        sound_places = np.flatnonzero(~_is_near_a_fault(walk, compiled)).tolist()
        for share in SHARES_OF_NEW_CLUES:
            places = context.chance.sample(sound_places, round(share * len(sound_places)))
            clues = [At(place + 1, compiled.board.name(walk[place])) for place in places]
            yield _solve(CompiledProblem(compiled.problem.with_rules(*clues)), context)


def _is_near_a_fault(walk: Indices, compiled: CompiledProblem) -> Mask:
    """For each place: whether a step near it repeats a square, or is followed by no move."""
    is_faulty = np.bincount(walk)[walk] > 1
    is_faulty[:-1] |= ~(compiled.table[:, walk[:-1]] == walk[1:]).any(axis=0)
    is_near: Mask = is_faulty.copy()
    for distance in range(1, STEPS_ROUND_A_FAULT + 1):
        is_near |= np.roll(is_faulty, distance) | np.roll(is_faulty, -distance)
    return is_near


def _solve(guess: CompiledProblem, context: Context) -> Answer | None:
    if refute(guess, context):
        return None
    tour = whole_board.quick_tour_by_step(guess, context, EFFORT)
    return Answer(ROUTE, tour) if tour else None
