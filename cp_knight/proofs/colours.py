"""Arguments from colouring: where every move changes colour, a tour alternates."""

import numpy as np

from cp_knight.compiled import CompiledProblem
from cp_knight.values.board import KNIGHT, Board
from cp_knight.values.context import Context
from cp_knight.values.squares import Mask


def colour_counts(board: Board) -> tuple[int, int]:
    """How many squares are dark, like a1, and how many light."""
    dark = int(np.count_nonzero(board.dark & board.present))
    return dark, len(board) - dark


def _colour(is_dark: object) -> str:
    return "dark" if is_dark else "light"


def unequal_colours(compiled: CompiledProblem, context: Context) -> str | None:
    """A loop has as many of one colour as of the other; a path has at most one more."""
    dark, light = colour_counts(compiled.board)
    if compiled.board.two_coloured and abs(dark - light) > (0 if compiled.closed else 1):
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
    dark, light = colour_counts(board)
    first_step, first = compiled.pins[0]
    odd_is_dark = dark > light if dark != light else board.dark[first] == first_step % 2
    for step, square in compiled.pins:
        needs_dark = odd_is_dark == step % 2
        if board.dark[square] == needs_dark:
            continue
        if dark != light:
            cause = f"the board has {dark} dark squares and {light} light"
        else:
            cause = f"step {first_step}, {board.name(first)}, is {_colour(board.dark[first])}"
        example = np.flatnonzero(board.present & (board.dark == needs_dark))[0]
        return (
            f"a tour alternates colours and {cause}, so step {step} must be on a"
            f" {_colour(needs_dark)} square, the colour of {board.name(example)};"
            f" {board.name(square)} is {_colour(not needs_dark)}"
        )
    return None


def _outer_lines(board: Board) -> tuple[Mask, str, int] | None:
    """The outer two of four lines, their name, and how many ends of a tour must lie on them.

    A knight leaves them only for the inner two. A tour that went in and out by turns, as it goes
    dark and light by turns, would meet outer squares of one colour. So if they have both, it needs
    a move from inner to inner, and that takes an inner square to spare, or ends outside.
    """
    if board.leaper != KNIGHT or board.wrap == "torus" or not board.two_coloured:
        return None
    outer = np.zeros((board.width, board.height), dtype=bool)
    if board.height == 4:
        outer[:, [0, 3]], lines = True, "ranks"
    elif board.width == 4 and not board.wrap:
        outer[[0, 3], :], lines = True, "files"
    else:
        return None
    squares = outer.ravel() & board.present
    colours = board.dark[squares]
    outer_ends = 2 * len(colours) - len(board) + 2
    return (squares, lines, outer_ends) if colours.any() and not colours.all() else None


def side_of_four(compiled: CompiledProblem, context: Context) -> str | None:
    """On a board four squares wide, tours seldom close or end inside (Pósa's argument)."""
    if not (found := _outer_lines(board := compiled.board)):
        return None
    outer, lines, outer_ends = found
    inner_ends = [end for end in compiled.ends if not outer[end]]
    if outer_ends <= (1 if compiled.closed else 2 - len(inner_ends)):
        return None
    tour = "a closed tour" if compiled.closed else "a tour"
    tour += f" that ends on {board.names(inner_ends)}" if inner_ends and outer_ends <= 2 else ""
    return (
        f"{np.count_nonzero(outer)} of the {len(board)} squares lie on the two outer {lines}, and"
        f" every move from them lands on the two inner ones, so {tour} would have to alternate"
        " outer and inner just as it alternates colours, and reach the outer squares of one colour"
        " only"
    )


def pin_on_wrong_line(compiled: CompiledProblem, context: Context) -> str | None:
    """With half the squares outside, a tour has just one move from inner to inner."""
    found, board = _outer_lines(compiled.board), compiled.board
    if not found or found[2] != 2:
        return None
    outer, lines, _ = found
    for step, square in compiled.pins:
        # The first half takes the outer squares of the start's colour, and the second the others.
        halves = [2 * np.count_nonzero(outer & (board.dark == dark)) for dark in (True, False)]
        if all(outer[square] != (step % 2 == (step <= half)) for half in halves):
            return (
                f"a tour begins and ends on the outer {lines}, and alternates outer and inner but"
                f" for one move, where it has done the outer squares of one colour; so step {step}"
                f" is on an {'inner' if outer[square] else 'outer'} one, not {board.name(square)}"
            )
    return None


def possible_ends(board: Board, other_end: int | None = None) -> Mask:
    """The squares that these arguments leave as ends of an open tour of the whole board."""
    return _ends_by_colour(board, other_end) & _ends_by_line(board)


def why_no_end(square: int, board: Board, other_end: int | None) -> str | None:
    """The argument that rules out an end on a square, if one does."""
    if not _ends_by_colour(board, other_end)[square]:
        return "a tour alternates colours, which rules out an end there"
    found = _outer_lines(board)
    if found and not _ends_by_line(board)[square]:
        return f"it is on an inner one of four {found[1]}, and a tour ends on the outer two"
    return None


def _ends_by_colour(board: Board, other_end: int | None) -> Mask:
    if not board.two_coloured:
        return board.present
    dark, light = colour_counts(board)
    if dark != light:
        return board.present & np.equal(board.dark, dark > light)
    if other_end is not None:
        return board.present & np.not_equal(board.dark, bool(board.dark[other_end]))
    return board.present


def _ends_by_line(board: Board) -> Mask:
    found = _outer_lines(board)
    if found and found[2] >= 2:
        return found[0]
    return board.present
