"""Clients of the model: quicker ways to an answer than one circuit over the whole board.

    cover_and_join  for large boards, with `window` for a small circuit problem on a few squares
    local_search    mends and improves a tour by such windows; `combing` gives it a start
    steering        for a few clues
    more_clues      for many clues
    chosen_clues    for other rules on a few steps
    paths           for paths that may leave squares out
    guesses         for easier problems that a rule or a hint offers

A shortcut that fails has proved nothing. `engines.routes` lets them take turns with the circuit.
"""
