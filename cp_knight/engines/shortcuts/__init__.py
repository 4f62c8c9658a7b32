"""Clients of the model: ways to a tour that are quicker than one circuit over the whole board.

`routes` lets them take turns with that circuit. A shortcut that fails has proved nothing.
"""
