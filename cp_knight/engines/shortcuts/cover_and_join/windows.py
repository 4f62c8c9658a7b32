"""The sure way to join loops: one circuit through a window where they meet."""

from itertools import groupby

import numpy as np
from ortools.sat.python.cp_model import LinearExpr

from cp_knight.engines.shortcuts.cover_and_join.costs import Costs
from cp_knight.engines.shortcuts.cover_and_join.cover import Cover
from cp_knight.engines.shortcuts.cover_and_join.loops import Loops
from cp_knight.engines.shortcuts.window import Stretch, Window, moves_among, stretches_of
from cp_knight.or_tools.parameters import BRIEF, CIRCUIT_CUTS, QUIET
from cp_knight.or_tools.runner import attempt
from cp_knight.values.board import NOWHERE
from cp_knight.values.move_table import neighbours_in
from cp_knight.values.squares import Indices

# Small windows are quick and usually enough; a loop that resists gets larger ones.
WINDOW_SIZES = [30, 40, 60, 80, 100, 120, 150, 200, 250, 300, 400]
# For a loop that has resisted smaller windows, any join will do.
MOST_SQUARES_TO_MINIMIZE = 90


def join_in_windows(loops: Loops, cover: Cover) -> bool:
    """Join the smallest loop to its neighbours until one is left. False if some loop resists."""
    while len(loops.by_label) > 1:
        cover.context.progress.update(f"{len(loops.by_label)} loops to join")
        smallest = loops.smallest()
        windows = (_squares_for_a_window(smallest, size, loops, cover) for size in WINDOW_SIZES)
        if not any(_join(window, loops, cover) for window in windows):
            return False
    return True


def _squares_for_a_window(loop: Indices, size: int, loops: Loops, cover: Cover) -> list[int]:
    """The squares fewest moves from a random place where the loop meets another.

    A square with both its links locked could not change, so it is not worth a place.
    """
    squares = loop[loop != cover.dummy]
    squares = squares[~cover.locked[squares].all(axis=1)]
    on_the_border = np.zeros(len(squares), dtype=bool)
    for landings in cover.table:
        cover.context.check()
        near = landings[squares]
        is_foreign = (near != NOWHERE) & (loops.label[near] != loops.label[squares])
        on_the_border |= is_foreign & ~cover.locked[near].all(axis=1)
    border = squares[on_the_border]
    if not border.size:
        return []
    window = [int(border[cover.context.chance.randrange(border.size)])]
    for square in window:
        if len(window) >= size:
            break
        for other in neighbours_in(cover.table, square):
            if other not in window and not cover.locked[other].all():
                window.append(other)
    return window


def _join(near: list[int], loops: Loops, cover: Cover) -> bool:
    """Try to make one loop of those that pass through some squares."""

    def is_locked(a: int, b: int) -> bool:
        return b in cover.links[a, cover.locked[a]]

    labels = []
    squares = []
    stretches = list[Stretch]()
    in_order = sorted(near, key=lambda square: (loops.label[square], loops.place[square]))
    for label, group in groupby(in_order, key=lambda square: int(loops.label[square])):
        inside = list(group)
        # A loop with one square in the window has no move there to give up.
        if len(inside) > 1:
            labels.append(label)
            squares += inside
            stretches += stretches_of(
                loops.by_label[label], loops.place[inside].tolist(), is_locked
            )
    if len(labels) < 2:
        return False

    moves = moves_among(squares, cover.table)
    window = Window(squares, moves, stretches)
    parameters = {**BRIEF, **QUIET}
    effort = len(squares) / 10_000
    if cover.costs and cover.costs.are_directed:
        window.cp.add_bool_and(map(window.forwards, window.stretches))
    if cover.costs and len(squares) <= MOST_SQUARES_TO_MINIMIZE:
        _minimize(window, moves, cover.costs)
        parameters |= CIRCUIT_CUTS
        effort *= 10
    solution, _ = attempt(window.cp, cover.context, parameters, effort)
    if not solution:
        return False
    loops.replace(labels, window.loop_in(solution.values))
    return True


def _minimize(window: Window, moves: list[tuple[int, int]], costs: Costs) -> None:
    """Ask for the cheapest moves. The stretches cost what they did."""
    prices = costs.of(*np.array(moves, dtype=int).reshape(-1, 2).T).tolist()
    taken = [window.circuit.takes[move] for move in moves]
    window.cp.minimize(LinearExpr.weighted_sum(taken, prices))
