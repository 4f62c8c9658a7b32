"""Questions about all the tours of a problem.

inquiry  what they share, also with counting: no goal, a limit, and an outcome
listing  `tours`
starts   the squares from which there is one
puzzles  `make_puzzle`: clues that leave only one
"""
