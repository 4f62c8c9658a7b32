"""Reading tours and boards, however people and their programs have written them.

No text says what notation it is in. So a tour is read in every way that fits, and the moves
decide: by the right reading they are legal, and by a wrong one they hardly ever are. But the moves
never decide what to leave out or where to cut, for then every list would hold a valid tour.

If the user names a format of ours, `exact` reads it just as it is written, or `saved` if it is
JSON. `tours` sends valid tours in those formats the same way unasked. `foreign` takes any other
text through these stages:

1. `characters` undoes typography and markup.
2. `prose` marks the titles, notes and labels, which leaves the data. Digits in a word go with it.
3. `layout` has the separators that may cut the text into `parts`. `parting` finds which of them
   stand between tours, and not where one list is `running_on`.
4. `notations` reads each block as names; or, if it has none, as a `grid`, as pairs and as one of
   the `lists` of numbers, with the help of `records`. Of these `candidates`, the best is kept.
   A first or last square may be among the `steps_in_words` beside it.
5. `strays` passes over a block that is no tour only if it cannot be steps of one.
6. `doubts` refuses a block that is not evidently one list, or has something not understood.

`drawings` reads a board. It shares the first two stages, flattens tall `boxes`, refuses a
`second_drawing`, takes off the `frames`, and then gives each symbol a role, by custom or by the
user's `legend`. `understood` says what came of it.

Grids and drawings are both a `table` of cells. `tabulating` makes one: `rows` splits the text, and
the `labels` come off. Either may have one of the `margins` that comments and logs put before lines.
"""
