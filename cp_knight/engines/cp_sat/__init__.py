"""The constraint model, and solving, listing and optimizing with it over the whole board.

Read `circuit`, then `model`, then `whole_board`: the constraint, the model round it, and its
solution. `variables`, `steps` and `objective` are what rules and measures post to. `listing`,
`proving` and `symmetry_breaking` serve the other two questions, and `runner` runs each search
with its `parameters` and the `user_parameters`.
"""
