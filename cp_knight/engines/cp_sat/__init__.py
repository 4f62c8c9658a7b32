"""The constraint model, and solving, listing and optimizing with it over the whole board.

Read `circuit`, then `model`, then `whole_board`: the constraint, the model round it, and its
solution.

    variables, objective         what rules and measures post to
    bends                        the ways through a square
    ends, possible_steps         where a listing begins, and where the clues let each step be
    step_numbers, step_booleans  the two encodings of steps
    users_model                  the model that `build_model` returns
    listing                      every tour
    proving, symmetry_breaking   the proof that a tour is the best
"""
