"""Arguments from colouring: where every move changes colour, a tour alternates."""

import numpy as np

from cp_knight.compiled import CompiledProblem
from cp_knight.proofs.four_lines import outer_lines
from cp_knight.values.board import Board
from cp_knight.values.context import Context
from cp_knight.values.squares import Mask


def _colour_counts(board: Board) -> tuple[int, int]:
    """How many squares are dark, like a1, and how many light."""
    dark = int(np.count_nonzero(board.dark & board.present))
    return dark, len(board) - dark


def _colour(is_dark: bool) -> str:
    return "dark" if is_dark else "light"


def unequal_colours(compiled: CompiledProblem, context: Context) -> str | None:
    """A loop has as many of one colour as of the other; a path has at most one more."""
    dark, light = _colour_counts(compiled.board)
    most_to_spare = 0 if compiled.closed else 1
    if compiled.board.two_coloured and abs(dark - light) > most_to_spare:
        return (
            f"{'a closed' if compiled.closed else 'a'} tour alternates colours, and the board has"
            f" {max(dark, light)} of one and {min(dark, light)} of the other"
        )
    return None


def pin_on_wrong_colour(compiled: CompiledProblem, context: Context) -> str | None:
    """All odd steps have one colour: the larger, if there is one."""
    board = compiled.board
    if not board.two_coloured or not compiled.pins:
        return None
    dark, light = _colour_counts(board)
    first_step, first = compiled.pins[0]
    if dark != light:
        odd_is_dark = dark > light
        cause = f"the board has {dark} dark squares and {light} light"
    else:
        first_is_dark = bool(board.dark[first])
        odd_is_dark = first_is_dark if first_step % 2 == 1 else not first_is_dark
        cause = f"step {first_step}, {board.name(first)}, is {_colour(first_is_dark)}"
    for step, square in compiled.pins:
        needs_dark = odd_is_dark if step % 2 == 1 else not odd_is_dark
        if board.dark[square] == needs_dark:
            continue
        example = np.flatnonzero(board.present & (board.dark == needs_dark))[0]
        return (
            f"a tour alternates colours and {cause}, so step {step} must be on a"
            f" {_colour(needs_dark)} square, the colour of {board.name(example)};"
            f" {board.name(square)} is {_colour(not needs_dark)}"
        )
    return None


def possible_ends(board: Board, other_end: int | None = None) -> Mask:
    """The squares that colours, and four lines, leave as ends of an open tour of every square."""
    return _ends_by_colour(board, other_end) & _ends_by_line(board)


def why_no_end(square: int, board: Board, other_end: int | None) -> str | None:
    """The argument that rules out an end on a square, if one does."""
    if not _ends_by_colour(board, other_end)[square]:
        return "a tour alternates colours, which rules out an end there"
    outer = outer_lines(board)
    if outer and not _ends_by_line(board)[square]:
        return f"it is on an inner one of four {outer.name}, and a tour ends on the outer two"
    return None


def _ends_by_colour(board: Board, other_end: int | None) -> Mask:
    """Both ends have the larger colour; if there is none, they have one each."""
    if not board.two_coloured:
        return board.present
    dark, light = _colour_counts(board)
    if dark != light:
        return board.present & np.equal(board.dark, dark > light)
    if other_end is not None:
        return board.present & np.not_equal(board.dark, bool(board.dark[other_end]))
    return board.present


def _ends_by_line(board: Board) -> Mask:
    outer = outer_lines(board)
    if outer and outer.ends_needed >= 2:
        return outer.squares
    return board.present
