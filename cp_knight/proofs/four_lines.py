"""Pósa's argument, for a knight on a board that is four squares wide.

A knight leaves the outer two of four lines only for the inner two. A tour that went in and out by
turns, as it goes dark and light by turns, would meet outer squares of one colour. So if they have
both, it needs a move from inner to inner, and that takes an inner square to spare, or ends outside.
"""

from dataclasses import dataclass

import numpy as np

from cp_knight.compiled import CompiledProblem
from cp_knight.values.board import Board
from cp_knight.values.context import Context
from cp_knight.values.piece import KNIGHT
from cp_knight.values.squares import Mask


@dataclass(frozen=True)
class OuterLines:
    """The outer two of a board's four lines."""

    squares: Mask
    name: str
    """'ranks' or 'files'."""
    ends_needed: int
    """How many ends of an open tour must lie on them. More than two leaves no tour."""


def outer_lines(board: Board) -> OuterLines | None:
    """None if the argument does not apply to the board."""
    if board.leaper != KNIGHT or board.wrap == "torus" or not board.two_coloured:
        return None
    grid = np.zeros((board.width, board.height), dtype=bool)
    if board.height == 4:
        name = "ranks"
        grid[:, [0, 3]] = True
    elif board.width == 4 and not board.wrap:
        name = "files"
        grid[[0, 3], :] = True
    else:
        return None
    squares = grid.ravel() & board.present
    is_dark = board.dark[squares]
    if is_dark.all() or not is_dark.any():
        return None
    outer = int(np.count_nonzero(squares))
    inner = len(board) - outer
    # With both ends outside, an inner square parts each two outer ones, and one more is needed
    # for the move from inner to inner: as many inner as outer. Each inner end takes another.
    return OuterLines(squares, name, ends_needed=2 - (inner - outer))


def side_of_four(compiled: CompiledProblem, context: Context) -> str | None:
    """On a board four squares wide, tours seldom close or end inside."""
    board = compiled.board
    outer = outer_lines(board)
    if not outer:
        return None
    inner_ends = [end for end in compiled.ends if not outer.squares[end]]
    # A loop can be cut open beside an outer square, which leaves one end outside and one inside.
    ends_outside = 1 if compiled.closed else 2 - len(inner_ends)
    if outer.ends_needed <= ends_outside:
        return None
    tour = "a closed tour" if compiled.closed else "a tour"
    if inner_ends and outer.ends_needed <= 2:
        tour += f" that ends on {board.names(inner_ends)}"
    return (
        f"{np.count_nonzero(outer.squares)} of the {len(board)} squares lie on the two outer"
        f" {outer.name}, and every move from them lands on the two inner ones, so {tour} would"
        " have to alternate outer and inner just as it alternates colours, and reach the outer"
        " squares of one colour only"
    )


def pin_on_wrong_line(compiled: CompiledProblem, context: Context) -> str | None:
    """With half the squares outside, a tour has just one move from inner to inner."""
    board = compiled.board
    outer = outer_lines(board)
    if not outer or outer.ends_needed != 2:
        return None
    # Before that move the tour does the outer squares of its start's colour, whichever that is.
    crossovers = [
        2 * int(np.count_nonzero(outer.squares & colour)) for colour in (board.dark, ~board.dark)
    ]
    for step, square in compiled.pins:
        is_outer = bool(outer.squares[square])
        if all(_is_outer_step(step, crossover) != is_outer for crossover in crossovers):
            return (
                f"a tour begins and ends on the outer {outer.name}, and alternates outer and inner"
                " but for one move, where it has done the outer squares of one colour; so step"
                f" {step} is on an {'inner' if is_outer else 'outer'} one, not {board.name(square)}"
            )
    return None


def _is_outer_step(step: int, crossover: int) -> bool:
    """Odd steps are outer ones up to the move from inner to inner, and even steps after it."""
    if step <= crossover:
        return step % 2 == 1
    return step % 2 == 0
