"""The sure way to join loops: solve a small circuit problem on a window where they meet.

Inside the window every move is free again. Each stretch of a loop that runs outside it becomes
one node, with moves to the two squares at which it leaves and returns. A circuit through all
of that is one loop in place of those that touched the window.
"""

from itertools import groupby, pairwise

import numpy as np

from cp_knight.engines.cp_sat.circuit import Circuit
from cp_knight.engines.cp_sat.parameters import BRIEF, QUIET
from cp_knight.engines.cp_sat.runner import attempt
from cp_knight.engines.shortcuts.cover_and_join.cover import Cover
from cp_knight.engines.shortcuts.cover_and_join.loops import Loops
from cp_knight.values.move_table import neighbours_in
from cp_knight.values.squares import Indices

# Small windows are quick and usually enough; a loop that resists gets larger ones.
WINDOW_SIZES = [30, 40, 60, 80, 100, 120, 150, 200, 250, 300, 400]


def join_in_windows(loops: Loops, cover: Cover) -> bool:
    """Join the smallest loop to its neighbours until one is left. False if some loop resists."""
    while len(loops.by_label) > 1:
        cover.context.progress.update(f"{len(loops.by_label)} loops to join")
        smallest = loops.smallest()
        windows = (_window(smallest, size, loops, cover) for size in WINDOW_SIZES)
        if not any(_join(window, loops, cover) for window in windows):
            return False
    return True


def _window(loop: Indices, size: int, loops: Loops, cover: Cover) -> list[int]:
    """The squares fewest moves from a random place where the loop meets another."""
    squares = loop[loop != cover.dummy]
    near = cover.table[:, squares]
    border = squares[((near >= 0) & (loops.label[near] != loops.label[squares])).any(axis=0)]
    if not border.size:
        return []
    window = [int(border[cover.context.chance.randrange(border.size)])]
    for square in window:
        if len(window) >= size:
            break
        window += [other for other in neighbours_in(cover.table, square) if other not in window]
    return window


def _join(window: list[int], loops: Loops, cover: Cover) -> bool:
    """Try to make one loop of those that pass through the window."""
    labels, squares, stretches = [], [], []
    in_order = sorted(window, key=lambda square: (loops.label[square], loops.place[square]))
    for label, group in groupby(in_order, key=lambda square: int(loops.label[square])):
        # A loop with one square in the window has no move there to give up.
        if len(inside := list(group)) > 1:
            labels.append(label)
            squares += inside
            stretches += _stretches(inside, loops.by_label[label], loops, cover)
    if len(labels) < 2:
        return False

    nodes = dict(enumerate(stretches, start=cover.dummy + 1))
    within = set(squares)
    moves = [(a, b) for a in squares for b in neighbours_in(cover.table, a) if b in within]
    for node, (leaves, _, returns) in nodes.items():
        moves += [(leaves, node), (node, leaves), (returns, node), (node, returns)]
    circuit = Circuit(dict.fromkeys([*squares, *nodes], ""), moves)
    solution, _ = attempt(circuit.cp, cover.context, {**BRIEF, **QUIET}, len(squares) / 10000)
    if not solution:
        return False

    listing = circuit.decode(solution.values)
    pieces = [np.array(listing[:1], dtype=np.int32)]
    for previous, node in pairwise(listing):
        if node in nodes:
            leaves, between, _ = nodes[node]
            pieces.append(between if previous == leaves else between[::-1])
        else:
            pieces.append(np.array([node], dtype=np.int32))
    loops.replace(labels, np.concatenate(pieces))
    return True


def _stretches(
    inside: list[int], loop: Indices, loops: Loops, cover: Cover
) -> list[tuple[int, Indices, int]]:
    """The parts of a loop that must stay: (a square of the window, what lies between, the next)."""
    found = []
    for a, b in pairwise([*inside, inside[0]]):
        begin, end = int(loops.place[a]) + 1, int(loops.place[b])
        between = loop[begin:end] if begin <= end else np.concatenate([loop[begin:], loop[:end]])
        if between.size or b in cover.links[a, cover.locked[a]]:
            found.append((a, between, b))
    return found
