"""Tours that look the same when the board is turned."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from cp_knight.rules.sectors import sector_tours
from cp_knight.values.board import Board
from cp_knight.values.errors import InputError
from cp_knight.values.facts import Facts
from cp_knight.values.problem import Guess, Problem
from cp_knight.values.protocols import Model
from cp_knight.values.record import built_in
from cp_knight.values.tour import Tour
from cp_knight.values.words import suggestion

QUARTERS = {"half-turn": 2, "quarter-turn": 1}


@built_in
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
            if c and d:
                model.cp.add(model.edge(a, b) == model.edge(c, d))
            else:
                model.cp.add(model.edge(a, b) == 0)

    def violations(self, tour: Tour) -> Iterator[str]:
        name = tour.board.name
        walk = tour.walk
        turned = tour.board.turned(QUARTERS[self.turn])[walk]
        # The image of a move is a move of the tour if its squares have steps in a row.
        steps = tour.steps[turned]
        gaps = np.abs(np.diff(steps))
        in_a_row = gaps == 1
        if tour.closed:
            in_a_row |= gaps == len(tour) - 1
        both_visited = (steps[:-1] > 0) & (steps[1:] > 0)
        for place in np.flatnonzero(~(in_a_row & both_visited)):
            move = f"{name(walk[place])}-{name(walk[place + 1])}"
            image = f"{name(turned[place])}-{name(turned[place + 1])}"
            yield f"the tour has {move} at step {place + 1}, but not its image {image}"

    def allows(self, beginning: Tour) -> bool:
        """The moves so far and their images must give no square more than two moves."""
        quarters = QUARTERS[self.turn]
        turned = beginning.board.turned(quarters)
        for end_of_last_move in beginning.indices[-2:].tolist():
            square = end_of_last_move
            partners = set[int]()
            # Carry the square once round the board, with the partners that it gathers.
            for _ in range(4 // quarters):
                if step := beginning.steps.item(square):
                    partners.update(beginning.indices[max(step - 2, 0) : step + 1].tolist())
                partners = {turned.item(partner) for partner in partners - {square}}
                square = turned.item(square)
            if len(partners) > 2:
                return False
        return True

    def facts(self, board: Board) -> Facts:
        if self.turn not in list(QUARTERS):
            raise InputError(f"there is no such symmetry; {suggestion(self.turn, QUARTERS)}")
        sides_are_alike = board.width == board.height and board.wrap != "cylinder"
        if self.turn == "quarter-turn" and not sides_are_alike:
            raise InputError(f"a quarter turn does not take the {board} onto itself")
        if len(board) == 1:
            return Facts(symmetric=True)
        if not np.array_equal(board.present[board.turned(QUARTERS[self.turn])], board.present):
            reason = "the holes themselves do not have that symmetry"
            return Facts(symmetric=True, no_open_tour=reason, no_closed_tour=reason)
        if self.turn == "quarter-turn":
            no_open_tour = "the turns would take an end to four places, and a tour has two ends"
            return Facts(
                symmetric=True, no_open_tour=no_open_tour, no_closed_tour=_no_fourfold_loop(board)
            )
        return Facts(symmetric=True, no_open_tour=_no_twofold_path(board))

    def guesses(self, problem: Problem) -> Iterator[Guess]:
        return sector_tours(problem, QUARTERS[self.turn])

    def __str__(self) -> str:
        return f"--symmetry {self.turn}"


def _no_twofold_path(board: Board) -> str | None:
    """A half turn of the board reverses a symmetric path."""
    ends_differ_in_colour = board.two_coloured and len(board) % 2 == 0
    turn_keeps_colours = (board.width + board.height) % 2 == 0
    if ends_differ_in_colour and turn_keeps_colours:
        return (
            "a half turn would swap the two ends, but it keeps colours, and"
            f" steps 1 and {len(board)} differ in colour"
        )
    return None


def _no_fourfold_loop(board: Board) -> str | None:
    """A quarter turn of the board takes a symmetric loop a quarter of the way round."""
    steps, rest = divmod(len(board), 4)
    if rest:
        return "the loop would have four equal parts, with no place for the centre"
    by_steps = "keeps" if steps % 2 == 0 else "changes"
    by_turn = "changes" if board.width % 2 == 0 else "keeps"
    if board.two_coloured and by_steps != by_turn:
        return (
            f"a quarter turn would take each square {steps} steps along the loop, which"
            f" {by_steps} its colour, but on this board the turn {by_turn} it"
        )
    return None
