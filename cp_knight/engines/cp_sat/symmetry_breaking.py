"""Symmetry breaking: of a tour, its reverse and its mirror images, a search need see only one."""

import numpy as np
from ortools.sat.python.cp_model import CpModel

from cp_knight.engines.cp_sat.circuit import DUMMY
from cp_knight.engines.cp_sat.variables import TourModel

# Comparing a prefix is just as sound, and later edges hardly ever decide.
EDGES_COMPARED = 40


def keep_one_direction(model: TourModel, cp: CpModel) -> None:
    """Where no rule can tell a tour from its reverse, keep only the lesser listing of the two."""
    if model.reads.direction:
        return
    takes = model.circuit.takes
    origin = min(model.names) if model.closed else DUMMY
    leaving = [(b, taken) for (a, b), taken in takes.items() if a == origin]
    successor = sum(square * taken for square, taken in leaving)
    predecessor = sum(square * takes[square, origin] for square, _ in leaving)
    cp.add(successor <= predecessor)


def keep_one_image(model: TourModel, cp: CpModel) -> None:
    """If no rule tells images apart, keep those whose edges are greatest in dictionary order."""
    if not model.compiled.is_symmetric:
        return
    board = model.board

    def from_centre(edge: tuple[str, str]) -> float:
        places = np.array([board.coordinates(square) for square in edge])
        return float(np.abs(places - ((board.width - 1) / 2, (board.height - 1) / 2)).sum())

    # Outer edges come first, as the search decides those early.
    edges = sorted(board.edges(), key=from_centre, reverse=True)[:EDGES_COMPARED]
    for image in board.symmetries()[1:]:
        equal_so_far = cp.new_constant(1)
        for edge in edges:
            ours = model.edge(*edge)
            theirs = model.edge(*(board.name(image[board.index(square)]) for square in edge))
            still_equal = cp.new_bool_var("")
            cp.add_bool_or(~equal_so_far, ours, ~theirs)
            cp.add_bool_or(~equal_so_far, ours, still_equal)
            cp.add_bool_or(~equal_so_far, ~theirs, still_equal)
            equal_so_far = still_equal
