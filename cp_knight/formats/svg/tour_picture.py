"""The picture of a tour. It needs nothing but the tour, which shows itself so in a notebook."""

from collections.abc import Collection

from cp_knight.formats.svg.animation import Animation
from cp_knight.formats.svg.canvas import Canvas
from cp_knight.formats.svg.painting import (
    paint_board,
    paint_coordinates,
    paint_frames,
    paint_route,
    paint_steps,
)
from cp_knight.formats.svg.strokes import strokes_by_move
from cp_knight.values.board import Board
from cp_knight.values.errors import LimitError
from cp_knight.values.tour import Tour
from cp_knight.values.words import counted

MAX_PICTURE_SQUARES = 250_000


def draw_solution(tour: Tour, clues: Collection[str], title: str | None, animate: bool) -> str:
    """A tour, with a frame round each square that was a clue."""
    canvas = empty_board(tour.board, title, _caption(tour, clues))
    paint_frames(canvas, [tour.board.index(square) for square in clues])
    _paint_tour(canvas, tour, animate)
    return canvas.text()


def _caption(tour: Tour, clues: Collection[str]) -> list[str]:
    """What it is, and what the marks mean."""
    kind = "Closed tour" if tour.closed else "Open tour"
    if len(tour) < len(tour.board):
        moves = counted(len(tour.walk) - 1, "move")
        kind = f"Loop of {moves}" if tour.closed else f"Path of {moves}"
    ends = f"from {tour[0]}" if tour.closed else f"{tour[0]} to {tour[-1]}"
    lines = [f"{kind} on the {tour.board}, {ends}"]
    if clues:
        lines.append("A frame marks each square that was a clue.")
    return lines


def empty_board(
    board: Board, title: str | None, caption: list[str], *, needs_numbers: bool = False
) -> Canvas:
    """The squares and their coordinates, between a title and a caption."""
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
