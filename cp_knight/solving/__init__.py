"""The public functions that take a problem. Each makes a `Call`, which checks its tours.

call, keywords  the way from a problem and its keywords to a checked answer
clash           why there is no tour
one_tour        `solve`
every_tour      `tours`, `starts` and `make_puzzle`
compare         each engine at one problem
building        the model for a user's own solver
"""
