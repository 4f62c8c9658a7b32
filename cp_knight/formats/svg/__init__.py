"""A picture of a tour or puzzle: one SVG with no script, font file or id, so it fits anywhere."""

from cp_knight.formats.svg.animation import Animation
from cp_knight.formats.svg.canvas import Canvas
from cp_knight.formats.svg.captions import caption_of_puzzle, caption_of_tour
from cp_knight.formats.svg.painting import (
    paint_board,
    paint_coordinates,
    paint_frames,
    paint_route,
    paint_steps,
)
from cp_knight.formats.svg.strokes import strokes_by_move
from cp_knight.values.board import Board
from cp_knight.values.clues import Clues, clues_of, last_step
from cp_knight.values.errors import InputError, LimitError, true_or_false
from cp_knight.values.problem import Problem
from cp_knight.values.tour import Tour
from cp_knight.values.words import quoted

MAX_PICTURE_SQUARES = 250_000


def draw(tour: Tour | Problem, *, title: str | None = None, animate: bool = False) -> str:
    """An SVG of a tour, which a knight walks if `animate`; or of a problem's board and clues."""
    if not isinstance(tour, Tour | Problem):
        raise InputError(f"draw takes a Tour or a Problem, not {quoted(tour)}")
    if not isinstance(title, str | None):
        raise InputError(f"a title is a string, not {quoted(title)}")
    animate = true_or_false(animate, "animate")
    if isinstance(tour, Problem):
        return _draw_puzzle(tour, title)
    return draw_solution(tour, {}, title, animate)


def draw_solution(tour: Tour, clues: Clues, title: str | None, animate: bool) -> str:
    """A tour, with a frame round each square that was a clue."""
    canvas = _empty_board(tour.board, title, caption_of_tour(tour, clues))
    paint_frames(canvas, [tour.board.index(square) for square in clues.values()])
    _paint_tour(canvas, tour, animate)
    return canvas.text()


def _draw_puzzle(problem: Problem, title: str | None) -> str:
    board = problem.board
    clues = clues_of(problem)
    canvas = _empty_board(
        board, title, caption_of_puzzle(problem, clues), needs_numbers=bool(clues)
    )
    squares = {step: board.index(square) for step, square in clues.items()}
    paint_steps(canvas, squares, last_step(problem))
    return canvas.text()


def _empty_board(
    board: Board, title: str | None, caption: list[str], *, needs_numbers: bool = False
) -> Canvas:
    refuse_large_picture(board)
    canvas = Canvas(board, title or "", caption, needs_numbers=needs_numbers)
    paint_board(canvas)
    paint_coordinates(canvas)
    return canvas


def _paint_tour(canvas: Canvas, tour: Tour, animate: bool) -> None:
    moves = strokes_by_move(tour)
    animation = Animation(moves) if animate and moves else None
    paint_route(canvas, moves, animation)
    # Where numbers do not fit, only the ends are marked, and the start lies on top.
    shown = range(1, len(tour) + 1) if canvas.numbers_fit else (len(tour), 1)
    paint_steps(canvas, {step: int(tour.indices[step - 1]) for step in shown}, len(tour))
    if animation:
        animation.add_knight(canvas)


def refuse_large_picture(board: Board) -> None:
    """Beyond this a move is finer than a pixel, and the file too much for a browser."""
    if board.area > MAX_PICTURE_SQUARES:
        raise LimitError(
            f"a picture of the {board} is past the limit of {MAX_PICTURE_SQUARES:,} squares"
        )
