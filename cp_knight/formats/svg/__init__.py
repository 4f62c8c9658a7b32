"""A picture of a tour: one SVG with no script, font file or id, so it can be put anywhere."""

from cp_knight.formats.svg.animation import Animation
from cp_knight.formats.svg.canvas import Canvas
from cp_knight.formats.svg.painting import paint_board, paint_coordinates, paint_route, paint_steps
from cp_knight.formats.svg.strokes import strokes_by_move
from cp_knight.values.board import Board
from cp_knight.values.errors import InputError, LimitError, true_or_false
from cp_knight.values.problem import Problem
from cp_knight.values.tour import Tour
from cp_knight.values.words import counted, quoted

MAX_PICTURE_SQUARES = 250_000


def draw(tour: Tour | Problem, *, title: str | None = None, animate: bool = False) -> str:
    """An SVG of a tour, which a knight walks if `animate`; or of a problem's board and clues."""
    if not isinstance(tour, Tour | Problem):
        raise InputError(f"draw takes a Tour or a Problem, not {quoted(tour)}")
    if not isinstance(title, str | None):
        raise InputError(f"a title is a string, not {quoted(title)}")
    animate = true_or_false(animate, "animate")
    refuse_large_picture(tour.board)
    canvas = Canvas(tour.board, title or "", _caption(tour))
    paint_board(canvas)
    paint_coordinates(canvas)
    if isinstance(tour, Problem):
        paint_steps(canvas, _clues(tour), len(tour.board))
    else:
        _paint_tour(canvas, tour, animate)
    return canvas.text()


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


def _clues(problem: Problem) -> dict[int, int]:
    """The index of the square at each step that a rule pins."""
    board = problem.board
    pins = problem.facts.pins
    return {step if step > 0 else len(board): board.index(square) for step, square in pins}


def _caption(tour: Tour | Problem) -> str:
    if isinstance(tour, Problem):
        clues = len(_clues(tour))
        return f"{counted(clues, 'clue')} on the {tour.board}" if clues else f"The {tour.board}"
    kind = "Closed tour" if tour.closed else "Open tour"
    if len(tour) < len(tour.board):
        moves = counted(len(tour.walk) - 1, "move")
        kind = f"Loop of {moves}" if tour.closed else f"Path of {moves}"
    ends = f"from {tour[0]}" if tour.closed else f"{tour[0]} to {tour[-1]}"
    return f"{kind} on the {tour.board}, {ends}"
