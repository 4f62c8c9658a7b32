"""Pictures: each is one SVG with no script, font file or id, so that it fits anywhere.

`picture` makes a `tour_picture` or a `puzzle_picture`. Both are `painting` on a `canvas`. A tour's
moves are `strokes`, which an `animation` may walk.
"""
