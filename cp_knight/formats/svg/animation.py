"""A knight that walks the route, in SVG's own animation. A viewer without that shows the whole."""

from xml.etree.ElementTree import Element

from cp_knight.formats.svg.canvas import PAPER, Canvas, add
from cp_knight.formats.svg.strokes import Stroke

KNIGHT = (
    "M-9 12H10C11 3 10-8 1-11L0-15L-3-11L-6-13L-6-9C-8-6-10-2-13 2C-13 5-10 6-8 4"
    "C-6 2-3 2-1-1C-1 4-8 5-9 12Z"
)
SECONDS_A_MOVE = 0.4
MOST_SECONDS_OF_WALK = 60
SECONDS_OF_REST = 2


class Animation:
    """One round is a walk and then a rest, repeated for ever. Times are given in moves."""

    def __init__(self, moves: list[list[Stroke]]) -> None:
        self._moves = moves
        self._walk = min(SECONDS_A_MOVE * len(moves), MOST_SECONDS_OF_WALK)

    def trace(self, line: Element, first: float, last: float) -> None:
        """Draw a line as the knight goes along it."""
        line.set("pathLength", "1")
        # What only makes sense in motion is `set`, which a viewer without animation passes over.
        add(line, "set", attributeName="stroke-dasharray", to="1 2")
        timing = self._timing(first, last)
        add(line, "animate", attributeName="stroke-dashoffset", values="1;1;0;0", **timing)

    def fade_in(self, element: Element, first: float, last: float) -> None:
        """Let an element appear."""
        timing = self._timing(first, last)
        add(element, "animate", attributeName="opacity", values="0;0;1;1", **timing)

    def add_knight(self, canvas: Canvas) -> None:
        """The piece itself, on top of everything."""
        walker = add(canvas.layer, "g", opacity=0)
        scale = max(canvas.cell / 38, 0.7)
        add(walker, "set", attributeName="opacity", to=1)
        add(walker, "path", d=KNIGHT, fill="#1d232b", stroke=PAPER, transform=f"scale({scale:.3g})")
        path = canvas.path(self._moves)
        timing = self._timing(len(self._moves))
        add(walker, "animateMotion", path=path, keyPoints="0;1;1", calcMode="linear", **timing)

    def _timing(self, *moves: float) -> dict[str, str]:
        """The attributes by which an animation takes its next value at each of these moves."""
        seconds = self._walk + SECONDS_OF_REST
        shares = (f"{move / len(self._moves) * self._walk / seconds:.5f}" for move in moves)
        times = ";".join(["0", *shares, "1"])
        return {"keyTimes": times, "dur": f"{seconds:g}s", "repeatCount": "indefinite"}
