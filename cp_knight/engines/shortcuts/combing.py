"""Combed tours: those whose moves are all parallel, but for a rim round the board.

Local changes never line up the moves right across a board, though that is what saves turns and
crossings. So such a tour is often a far better one to start from.
"""

from collections.abc import Iterator

from cp_knight.engines.shortcuts.guesses import Solving, quick_tour
from cp_knight.rules.derived import KeepsFacts
from cp_knight.values.board import Board
from cp_knight.values.context import Context
from cp_knight.values.facts import AllFacts
from cp_knight.values.problem import Problem
from cp_knight.values.tour import Tour

RIMS_TO_TRY = 3


def combed_tours(
    problem: Problem, context: Context, solving: Solving, symmetric: bool = False
) -> Iterator[Tour]:
    """For each shape of leap a flat one and a steep one; one if a turn makes them `symmetric`."""
    board = problem.board
    one_is_enough = symmetric and board.width == board.height
    leaps = []
    for short, long in board.shapes:
        leaps.append((long, short))
        if not one_is_enough and short != long:
            leaps.append((short, long))
    for leap in leaps:
        thinnest = max(leap) + 1
        too_wide = min(thinnest + RIMS_TO_TRY, board.width // 3, board.height // 3)
        for rim in range(thinnest, too_wide):
            combed = problem.with_rules(KeepsFacts(AllFacts(used=_comb(board, leap, rim, context))))
            if found := quick_tour(combed, context, solving):
                assert found.tour
                yield found.tour
                break


def _comb(board: Board, leap: tuple[int, int], rim: int, context: Context) -> list[tuple[str, str]]:
    """The moves that send a tour straight through every square inside the rim."""

    def is_inside(file: int, rank: int) -> bool:
        return rim <= file < board.width - rim and rim <= rank < board.height - rim

    across, up = leap
    moves = []
    for here in board.squares:
        context.check()
        file, rank = board.coordinates(here)
        if not is_inside(file, rank):
            continue
        ahead = board.square_at(file + across, rank + up)
        behind = board.square_at(file - across, rank - up)
        if ahead:
            moves.append((here, ahead))
        if behind and not is_inside(file - across, rank - up):
            moves.append((behind, here))
    return moves
