"""Reading tours and boards, however people and their programs have written them.

No text says what notation it is in. So a tour is read in every way that fits, and the moves
decide: by the right reading they are legal, and by a wrong one they hardly ever are.

If the user names a format of ours, `exact` reads it just as it is written, or `saved` if it is
JSON. Valid tours in those formats go the same way unasked. `tours` takes any other text through
these stages:

1. `characters` undoes typography and markup.
2. `prose` marks the titles, notes and labels, which leaves the data. Digits in a word go with it.
3. `blocks` cuts the data into tours, keeping a cut if the parts read better than the whole.
   `paths` goes by the layout instead: paragraphs, the items of a list, or lines. It is asked first
   if squares may be left out, and otherwise only if some block is no valid tour.
4. `notations` reads one block as names; or, if it has none, as a `grid`, as pairs and as one of the
   `lists` of numbers, with the help of `records`. Each way gives a `Reading`, and the one with the
   highest `Standing` wins (see `candidates`).
5. `doubts` refuses the text if something in it was not understood and may matter: a stray word, a
   line that is written like the tours beside it, or lines that may be one path or several.

`drawings` reads a board. It shares the first two stages, takes off the `frames`, and then gives
each symbol a role, by custom or by the user's `legend`. `understood` says what came of it.

Grids and drawings are both a `table` of cells, into which `rows` splits the text. Either may have
one of the `margins` that comments and logs put before every line.
"""
