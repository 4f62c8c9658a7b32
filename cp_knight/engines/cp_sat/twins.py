"""Symmetry breaking: of a tour, its reverse and its mirror images, a search need see only one."""

from collections.abc import Iterator

import numpy as np
from ortools.sat.python.cp_model import CpModel

from cp_knight.engines.cp_sat.circuit import DUMMY
from cp_knight.engines.cp_sat.variables import TourModel
from cp_knight.values.board import Board
from cp_knight.values.protocols import is_built_in
from cp_knight.values.squares import Indices

# Comparing a prefix is just as sound, and later edges hardly ever decide.
EDGES_COMPARED = 40


def keep_one_direction(model: TourModel, cp: CpModel) -> None:
    """Where no rule can tell a tour from its reverse, keep only the lesser listing of the two."""
    # A user's rule may have reached the arcs through the proto, unseen.
    parts = (part for part, _ in model.compiled.problem.facts_by_part)
    if model.reads.direction or not all(map(is_built_in, parts)):
        return
    origin, takes = min(model.names) if model.closed else DUMMY, model.circuit.takes
    leaving = [(b, taken) for (a, b), taken in takes.items() if a == origin]
    successor = sum(square * taken for square, taken in leaving)
    predecessor = sum(square * takes[square, origin] for square, _ in leaving)
    cp.add(successor <= predecessor)


def keep_one_image(model: TourModel, cp: CpModel) -> None:
    """If no rule tells images apart, keep those whose edges are greatest in dictionary order."""
    if not model.compiled.facts.symmetric:
        return
    board = model.board

    def from_centre(edge: tuple[str, str]) -> float:
        places = np.array([board.coordinates(square) for square in edge])
        return float(np.abs(places - ((board.width - 1) / 2, (board.height - 1) / 2)).sum())

    # Outer edges come first, as the search decides those early.
    edges = sorted(board.edges(), key=from_centre, reverse=True)[:EDGES_COMPARED]
    for image in _symmetries(board):
        equal_so_far = cp.new_constant(1)
        for edge in edges:
            ours = model.edge(*edge)
            theirs = model.edge(*(board.name(image[board.index(square)]) for square in edge))
            still_equal = cp.new_bool_var("")
            cp.add_bool_or(~equal_so_far, ours, ~theirs)
            cp.add_bool_or(~equal_so_far, ours, still_equal)
            cp.add_bool_or(~equal_so_far, ~theirs, still_equal)
            equal_so_far = still_equal


def _symmetries(board: Board) -> Iterator[Indices]:
    """Where each square goes, under each flip or turn that takes the board onto itself."""
    cells = np.arange(board.area).reshape(board.width, board.height)
    images = [cells[::-1], cells[:, ::-1], cells[::-1, ::-1]]
    if board.width == board.height and board.wrap != "cylinder":
        images += [image.T for image in (cells, *images)]
    for image in images:
        if np.array_equal(board.present[image.ravel()], board.present):
            yield image.ravel()
