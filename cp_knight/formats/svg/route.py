"""The route in a picture: a line that changes colour, with arrows, step numbers and ends."""

import colorsys
import math
from collections.abc import Mapping
from itertools import pairwise

from cp_knight.formats.svg.animation import Animation
from cp_knight.formats.svg.canvas import INK, PAPER, Canvas, add
from cp_knight.formats.svg.strokes import Stroke

START, END = "#14855b", "#c4283c"
MOST_COLOURS = 150


def paint_route(canvas: Canvas, moves: list[list[Stroke]], animation: Animation | None) -> None:
    """The moves, in bands of one colour each."""
    thickness = max(canvas.cell / 24, 0.9)
    route = add(canvas.layer, "g", fill="none", stroke_width=thickness, stroke_linejoin="round")
    bands = min(len(moves), MOST_COLOURS)
    for first, last in pairwise(len(moves) * band // max(bands, 1) for band in range(bands + 1)):
        band, colour = moves[first:last], _colour(first / len(moves))
        line = add(route, "path", d=canvas.path(band), stroke=colour)
        if animation:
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
    letters = radius * (1.1 if last < 100 else 0.92)
    discs = add(canvas.layer, "g", font_size=letters, stroke_width=1.5)
    marks = {last: END, 1: START}
    for step, index in squares.items():
        x, y = canvas.at(divmod(index, canvas.board.height))
        fill, ring, ink, size = PAPER, _colour((step - 1) / last), INK, radius
        if step in marks:
            fill, ring, ink, size = marks[step], PAPER, PAPER, radius * 1.15
        add(discs, "circle", cx=x, cy=y, r=size, fill=fill, stroke=ring)
        if canvas.numbers_fit:
            add(discs, "text", str(step), x=x, y=y + letters * 0.36, fill=ink)


def _arrowhead(canvas: Canvas, stroke: Stroke) -> str:
    """A triangle just short of where a stroke lands."""
    begin, end = (complex(*canvas.at(point)) for point in stroke)
    backwards = (begin - end) / (abs(begin - end) or 1) * canvas.cell
    tip = 0.24 if canvas.numbers_fit else 0.1
    corners = (end + backwards * (tip + corner) for corner in (0, 0.2 + 0.08j, 0.2 - 0.08j))
    return "M" + "L".join(f"{corner.real:.1f} {corner.imag:.1f}" for corner in corners) + "z"


def _colour(share: float) -> str:
    """From the start's green through blue to the end's red."""
    channels = colorsys.hls_to_rgb(0.44 + 0.53 * share, 0.32 + 0.17 * math.sqrt(share), 0.55)
    return "#" + "".join(f"{round(255 * channel):02x}" for channel in channels)
