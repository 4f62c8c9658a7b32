"""The board in a picture: its squares, holes, edges and coordinates."""

from cp_knight.formats.svg.canvas import INK, Canvas, add
from cp_knight.values.squares import file_name, parse_square

LIGHT, DARK, HOLE = "#f7f3ea", "#e6dcc6", "#a9b3bf"


def paint_board(canvas: Canvas) -> None:
    """The squares, chequered if they are large enough to show it."""
    board, cell, layer = canvas.board, canvas.cell, canvas.layer
    width, height = canvas.width, canvas.height
    add(layer, "rect", width=width, height=height, fill=LIGHT)
    if cell >= 10:
        # A dashed line as thick as a rank paints all its dark squares.
        ranks = (f"M{y % 2 * cell} {canvas.at((0, y))[1]:g}H{width}" for y in range(board.height))
        add(layer, "path", d="".join(ranks), stroke=DARK, stroke_width=cell, stroke_dasharray=cell)
    if board.holes:
        corners = (canvas.at((x - 0.5, y + 0.5)) for x, y in sorted(map(parse_square, board.holes)))
        holes = (f"M{x:g} {y:g}h{cell}v{cell}h{-cell}z" for x, y in corners)
        add(layer, "path", d="".join(holes), fill=HOLE)
    # An edge that is joined to the opposite one is dashed.
    sides, ends = f"M0 0V{height}M{width} 0V{height}", f"M0 0H{width}M0 {height}H{width}"
    for edges, joined in zip((sides, ends), board.wraps, strict=True):
        add(layer, "path", d=edges, stroke=INK, stroke_dasharray="5 4" if joined else "none")


def paint_coordinates(canvas: Canvas) -> None:
    """As many files and ranks as have room for a label."""
    every = next(number for number in (1, 2, 5) if number * canvas.cell >= 24)
    labels = add(canvas.layer, "g", font_size=12)
    for file in range(0, canvas.board.width, every):
        add(labels, "text", file_name(file), x=canvas.at((file, 0))[0], y=canvas.height + 17)
    for rank in range(0, canvas.board.height, every):
        add(labels, "text", str(rank + 1), x=-7, y=canvas.at((0, rank))[1] + 4, text_anchor="end")
