"""A route for puzzles: guess more clues, since a puzzle with many is quick to solve.

A puzzle is hardest with a clue in every five to ten steps. The paths between the clues then have
to share out the board, which the solver is poor at. `beliefs` does that well, and gives a walk that
is nearly a tour. Some of its steps, away from its faults, become clues. The model does the rest.
"""

import numpy as np

from cp_knight.compiled import CompiledProblem
from cp_knight.engines.cp_sat import whole_board
from cp_knight.engines.cp_sat.possible_steps import possible_steps
from cp_knight.engines.engine import Answer, Tries
from cp_knight.engines.shortcuts.more_clues.beliefs import likely_walk
from cp_knight.proofs import refute
from cp_knight.rules import At
from cp_knight.values.context import Context
from cp_knight.values.limits import MAX_CIRCUIT_SQUARES
from cp_knight.values.squares import Indices, Mask

ROUTE = "more clues"
MOST_STEPS_FOR_A_CLUE = 100
MOST_LINKS = 8_000_000
WALKS = 60
# Of the steps, old clues included. With more, a guess is soon solved or refuted. With fewer it is
# likelier to have a solution, but below two in five that is hard to find.
SHARES_OF_CLUES = (0.52, 0.44, 0.44, 0.44)
EFFORT = 0.3


def is_a_puzzle(compiled: CompiledProblem) -> bool:
    """Whether there are enough clues for this route, on a board that it suits."""
    if compiled.skips_squares or compiled.pins_form_one_run:
        return False
    has_enough_clues = len(compiled.board) <= MOST_STEPS_FOR_A_CLUE * len(compiled.pins)
    return has_enough_clues and compiled.board.area <= MAX_CIRCUIT_SQUARES


def tries(compiled: CompiledProblem, context: Context) -> Tries:
    """A few guesses from each of several walks. That a guess has no tour is no answer at all."""
    for _ in range(WALKS):
        walk = _likely_walk(compiled, context)
        if walk is None:
            return
        for share in SHARES_OF_CLUES:
            yield _solve(_with_clues_from(walk, share, compiled, context), context)


def _likely_walk(compiled: CompiledProblem, context: Context) -> Indices | None:
    possible = possible_steps(compiled, context)
    every_step_has_a_square = possible[1:].any(axis=1).all()
    links = np.count_nonzero(possible) * len(compiled.board.leaps)
    if not every_step_has_a_square or links > MOST_LINKS:
        return None
    return likely_walk(possible, compiled, context)


def _faults(walk: Indices, compiled: CompiledProblem) -> Mask:
    """For each place: whether its square comes twice, or is no move from the one before."""
    comes_twice = np.bincount(walk)[walk] > 1
    is_a_move = (compiled.table[:, np.roll(walk, 1)] == walk).any(axis=0)
    if not compiled.closed:
        is_a_move[0] = True
    faults: Mask = comes_twice | ~is_a_move
    return faults


def _with_clues_from(
    walk: Indices, share: float, compiled: CompiledProblem, context: Context
) -> CompiledProblem:
    """Leave room round each fault, and wherever the walk could take in a square that it misses."""
    board = compiled.board
    missed = np.setdiff1d(np.flatnonzero(board.present), walk)
    has_to_change = _faults(walk, compiled) | np.isin(walk, compiled.table[:, missed])
    stays_free = has_to_change | np.roll(has_to_change, 1) | np.roll(has_to_change, -1)

    sound = np.flatnonzero(~stays_free).tolist()
    without_a_clue = [place for place in sound if place + 1 not in compiled.square_at_step]
    wanted = round(share * len(sound)) - (len(sound) - len(without_a_clue))
    places = context.chance.sample(without_a_clue, max(wanted, 0))
    clues = [At(place + 1, board.name(walk[place])) for place in places]
    return CompiledProblem(compiled.problem.with_rules(*clues), context)


def _solve(guess: CompiledProblem, context: Context) -> Answer | None:
    if refute(guess, context):
        return None
    tour = whole_board.quick_tour_by_step(guess, context, EFFORT)
    return Answer(ROUTE, tour) if tour else None
