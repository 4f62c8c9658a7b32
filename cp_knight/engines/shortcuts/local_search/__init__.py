"""Local search: improve a tour window by window, against what its rules and measure have posted.

1. `demands`: the rules and the measure are read back by `cp_knight.posting`, and `index` files
   their constraints by variable.
2. `assignment`: on a given tour every variable has a value. That shows which constraints are
   broken, and what the measure costs.
3. `places` picks a few squares round something that is broken or costly.
4. `subproblem` makes a window of them, `ties` binds the posted variables to its circuit, and
   `excerpt` copies in the constraints that those touch.
5. `walk` solves one such subproblem after another, and keeps what is no worse.

`repair` uses that to make a tour keep a user's rules, once it has chosen `first_ends` for them.
`best_tour` uses it to optimize a measure.
"""
