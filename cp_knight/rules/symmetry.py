"""Tours that look the same when the board is turned."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from cp_knight.rules.sectors import sector_tours
from cp_knight.values.board import Board
from cp_knight.values.errors import InputError
from cp_knight.values.facts import Facts
from cp_knight.values.problem import Guess, Problem
from cp_knight.values.protocols import Model, trusted
from cp_knight.values.tour import Tour
from cp_knight.values.words import suggestion

QUARTERS = {"half-turn": 2, "quarter-turn": 1}


@trusted
@dataclass(frozen=True)
class Symmetry:
    """The drawn moves look the same after a 'half-turn' or a 'quarter-turn' of the board."""

    turn: str

    def constrain(self, model: Model) -> None:
        board = model.board

        def image(square: str) -> str | None:
            x, y = board.coordinates(square)
            if self.turn == "half-turn":
                return board.square_at(board.width - 1 - x, board.height - 1 - y)
            return board.square_at(y, board.width - 1 - x)

        for a, b in board.edges():
            c, d = image(a), image(b)
            model.cp.add(model.edge(a, b) == (model.edge(c, d) if c and d else 0))

    def violations(self, tour: Tour) -> Iterator[str]:
        board, walk = tour.board, tour.walk
        cells = np.arange(board.area).reshape(board.width, board.height)
        turned = np.rot90(cells, QUARTERS[self.turn]).ravel()[walk]
        steps = tour.steps[turned]
        gaps = np.abs(np.diff(steps))
        joined = (gaps == 1) | (tour.closed & (gaps == len(tour) - 1))
        for move in np.flatnonzero(~joined | (steps[:-1] == 0) | (steps[1:] == 0)):
            a, b, c, d = map(board.name, [*walk[move : move + 2], *turned[move : move + 2]])
            yield f"the tour has {a}-{b} at step {move + 1}, but not its image {c}-{d}"

    def facts(self, board: Board) -> Facts:
        if self.turn not in list(QUARTERS):
            raise InputError(f"there is no such symmetry; {suggestion(self.turn, QUARTERS)}")
        if self.turn == "quarter-turn" and (
            board.width != board.height or board.wrap == "cylinder"
        ):
            raise InputError(f"a quarter turn does not take the {board} onto itself")
        if len(board) == 1:
            return Facts(symmetric=True)
        present = board.present.reshape(board.width, board.height)
        if not np.array_equal(present, np.rot90(present, QUARTERS[self.turn])):
            reason = "the holes themselves do not have that symmetry"
            return Facts(symmetric=True, no_open_tour=reason, no_closed_tour=reason)
        if self.turn == "quarter-turn":
            no_open_tour = "the turns would take an end to four places, and a tour has two ends"
            return Facts(
                symmetric=True, no_open_tour=no_open_tour, no_closed_tour=_no_fourfold_loop(board)
            )
        if board.two_coloured and len(board) % 2 == 0 and (board.width + board.height) % 2 == 0:
            return Facts(
                symmetric=True,
                no_open_tour="a half turn would swap the two ends, but it keeps colours, and"
                f" steps 1 and {len(board)} differ in colour",
            )
        return Facts(symmetric=True)

    def guesses(self, problem: Problem) -> Iterator[Guess]:
        return sector_tours(problem, QUARTERS[self.turn])

    def __str__(self) -> str:
        return f"--symmetry {self.turn}"


def _no_fourfold_loop(board: Board) -> str | None:
    """A quarter turn of the board takes a symmetric loop a quarter of the way round."""
    steps, rest = divmod(len(board), 4)
    if rest:
        return "the loop would have four equal parts, with no place for the centre"
    if board.two_coloured and steps % 2 == board.width % 2:
        by_steps, by_turn = ("changes", "keeps") if steps % 2 else ("keeps", "changes")
        return (
            f"a quarter turn would take each square {steps} steps along the loop, which"
            f" {by_steps} its colour, but on this board the turn {by_turn} it"
        )
    return None
