"""What a picture shows: the board, its coordinates, the route, the steps and the clues."""

import colorsys
import math
from collections.abc import Iterable, Mapping
from itertools import pairwise

from cp_knight.formats.svg.animation import Animation
from cp_knight.formats.svg.canvas import INK, PAPER, Canvas, add
from cp_knight.formats.svg.strokes import Point, Stroke
from cp_knight.values.squares import file_name, parse_square

LIGHT = "#f7f3ea"
DARK = "#e6dcc6"
HOLE = "#a9b3bf"
START = "#14855b"
END = "#c4283c"
MOST_COLOURS = 150


def paint_board(canvas: Canvas) -> None:
    """The squares, chequered if they are large enough to show it, with holes and edges."""
    add(canvas.layer, "rect", width=canvas.width, height=canvas.height, fill=LIGHT)
    if canvas.cell >= 10:
        _paint_dark_squares(canvas)
    if canvas.board.holes:
        _paint_holes(canvas)
    _paint_edges(canvas)


def _paint_dark_squares(canvas: Canvas) -> None:
    """A dashed line as thick as a rank paints all its dark squares."""
    cell = canvas.cell
    lines = ""
    for rank in range(canvas.board.height):
        _, y = canvas.at((0, rank))
        lines += f"M{rank % 2 * cell} {y:g}H{canvas.width}"
    add(canvas.layer, "path", d=lines, stroke=DARK, stroke_width=cell, stroke_dasharray=cell)


def _paint_holes(canvas: Canvas) -> None:
    holes = sorted(map(parse_square, canvas.board.holes))
    add(canvas.layer, "path", d=_outlines(canvas, holes, canvas.cell), fill=HOLE)


def paint_frames(canvas: Canvas, squares: list[int]) -> None:
    """A dark frame within each of these squares, which needs no colour to be seen."""
    if squares:
        points = [divmod(index, canvas.board.height) for index in squares]
        outlines = _outlines(canvas, points, 0.8 * canvas.cell)
        thickness = max(canvas.cell / 22, 1.0)
        add(canvas.layer, "path", d=outlines, fill=PAPER, stroke=INK, stroke_width=thickness)


def _outlines(canvas: Canvas, points: Iterable[Point], side: float) -> str:
    """SVG's path data for a square of this side round each point."""
    outlines = []
    for x, y in map(canvas.at, points):
        outlines.append(f"M{x - side / 2:g} {y - side / 2:g}h{side:g}v{side:g}h{-side:g}z")
    return "".join(outlines)


def _paint_edges(canvas: Canvas) -> None:
    """An edge that is joined to the opposite one is dashed."""
    sides = f"M0 0V{canvas.height}M{canvas.width} 0V{canvas.height}"
    top_and_bottom = f"M0 0H{canvas.width}M0 {canvas.height}H{canvas.width}"
    for edges, joined in zip((sides, top_and_bottom), canvas.board.wraps, strict=True):
        add(canvas.layer, "path", d=edges, stroke=INK, stroke_dasharray="5 4" if joined else "none")


def paint_coordinates(canvas: Canvas) -> None:
    """As many files and ranks as have room for a label."""
    every = next(number for number in (1, 2, 5) if number * canvas.cell >= 24)
    labels = add(canvas.layer, "g", font_size=12)
    for file in range(0, canvas.board.width, every):
        add(labels, "text", file_name(file), x=canvas.at((file, 0))[0], y=canvas.height + 17)
    for rank in range(0, canvas.board.height, every):
        add(labels, "text", str(rank + 1), x=-7, y=canvas.at((0, rank))[1] + 4, text_anchor="end")


def paint_route(canvas: Canvas, moves: list[list[Stroke]], animation: Animation | None) -> None:
    """The moves, in bands of one colour each."""
    thickness = max(canvas.cell / 24, 0.9)
    route = add(canvas.layer, "g", fill="none", stroke_width=thickness, stroke_linejoin="round")
    if not moves:
        return
    bands = min(len(moves), MOST_COLOURS)
    borders = [len(moves) * band // bands for band in range(bands + 1)]
    for first, last in pairwise(borders):
        band = moves[first:last]
        colour = _colour(first / len(moves))
        line = add(route, "path", d=canvas.path(band), stroke=colour)
        if animation:
            # A faint copy shows where the knight has yet to go.
            add(route, "path", d=line.get("d"), stroke=colour, opacity=0.15)
            animation.trace(line, first, last)
        if canvas.cell >= 20:
            heads = "".join(_arrowhead(canvas, move[-1]) for move in band)
            arrows = add(route, "path", d=heads, fill=colour)
            if animation:
                animation.fade_in(arrows, (first + last) / 2, last)


def paint_steps(canvas: Canvas, squares: Mapping[int, int], last: int) -> None:
    """A numbered disc on the square of each step; or plain discs, where numbers do not fit."""
    radius = max(canvas.cell * 0.23, 8.0)
    font_size = radius * min(1.1, 2.76 / len(str(last)))
    discs = add(canvas.layer, "g", font_size=font_size, stroke_width=1.5)
    marks = {last: END, 1: START}
    for step, index in squares.items():
        x, y = canvas.at(divmod(index, canvas.board.height))
        if step in marks:
            add(discs, "circle", cx=x, cy=y, r=radius * 1.15, fill=marks[step], stroke=PAPER)
            ink = PAPER
        else:
            ring = _colour((step - 1) / last)
            add(discs, "circle", cx=x, cy=y, r=radius, fill=PAPER, stroke=ring)
            ink = INK
        if canvas.numbers_fit:
            add(discs, "text", str(step), x=x, y=y + font_size * 0.36, fill=ink)


def _arrowhead(canvas: Canvas, stroke: Stroke) -> str:
    """A triangle just short of where a stroke lands."""
    # Points are complex numbers here, so that one product turns and scales the triangle.
    begin, end = (complex(*canvas.at(point)) for point in stroke)
    backwards = (begin - end) / (abs(begin - end) or 1) * canvas.cell
    tip = 0.24 if canvas.numbers_fit else 0.1
    corners = (end + backwards * (tip + corner) for corner in (0, 0.2 + 0.08j, 0.2 - 0.08j))
    return "M" + "L".join(f"{corner.real:.1f} {corner.imag:.1f}" for corner in corners) + "z"


def _colour(share: float) -> str:
    """From the start's green through blue to the end's red."""
    channels = colorsys.hls_to_rgb(0.44 + 0.53 * share, 0.32 + 0.17 * math.sqrt(share), 0.55)
    return "#" + "".join(f"{round(255 * channel):02x}" for channel in channels)
