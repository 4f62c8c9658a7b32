"""Clients of the model: quicker ways to an answer than one circuit over the whole board.

`routes` lets them take turns with that circuit, and `best_tour` does the same for a measure.
A shortcut that fails has proved nothing.
"""
