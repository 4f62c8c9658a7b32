"""Reading tours and boards, however people and their programs have written them.

No text says what notation it is in. So a tour is read in every way that fits, and the moves
decide: by the right reading they are legal, and by a wrong one they hardly ever are.

`tours` takes a text through these stages:

1. `characters` undoes typography and markup.
2. `prose` marks the titles, notes and labels, which leaves the data.
3. `blocks` cuts the data into tours, keeping a cut if the parts read better than the whole.
   If squares may be left out, `paths` is asked first, and goes by the layout.
4. `notations` reads one block as names, as a grid (see `grid`), as pairs and as a list of numbers.
   Each way gives a `Reading`, and the one with the highest `Standing` wins (see `candidates`).
5. `doubts` refuses the text if something in it was not understood and may matter.

`drawings` reads a board. It shares the first two stages, and then gives each symbol a role, by
custom or by the user's `legend`.

Grids and drawings are both a `table` of cells, into which `rows` splits the text. Either may have
one of the `margins` that comments and logs put before every line.
"""
