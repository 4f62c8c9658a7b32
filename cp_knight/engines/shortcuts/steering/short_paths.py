"""Random paths of an exact length between pins that are few steps apart."""

from itertools import pairwise

import numpy as np

from cp_knight.compiled import CompiledProblem
from cp_knight.values.context import Context
from cp_knight.values.move_table import distances
from cp_knight.values.squares import Indices

WALKS = 20


def short_paths(compiled: CompiledProblem, context: Context) -> list[dict[int, int]] | None:
    """For each short gap beside a pin, the square at each step. None if a gap defeats the walks."""
    length, pins = len(compiled.board), compiled.pins
    gaps: list[tuple[tuple[int, int], tuple[int, int | None]]] = list(pairwise(pins))
    if pins and compiled.closed:
        gaps.append((pins[-1], (pins[0][0] + length, pins[0][1])))
    elif pins:
        gaps += [(pins[0], (1, None)), (pins[-1], (length, None))]

    paths, taken = [], {square for _, square in pins}
    nowhere = np.full(compiled.board.area, -1)
    longest = min(length // 8, 4 * (compiled.board.width + compiled.board.height))
    for (step, square), (other_step, target) in gaps:
        if (target is not None) < (moves := abs(other_step - step)) <= longest and len(
            taken
        ) < length // 4:
            distance = nowhere if target is None else distances(compiled.table, target)
            walks = (_walk(square, moves, distance, taken, compiled, context) for _ in range(WALKS))
            if (path := next(filter(None, walks), None)) is None:
                return None
            taken.update(path)
            way = 1 if other_step > step else -1
            paths.append({step + way * place: at for place, at in enumerate(path)})
    return paths


def _walk(
    start: int,
    moves: int,
    distance: Indices,
    taken: set[int],
    compiled: CompiledProblem,
    context: Context,
) -> list[int] | None:
    """Keep the target, at `distance` 0, in reach; else go where the squares have most to spare."""
    context.check()
    path, blocked = [start], set(taken)

    def room(square: int) -> float:
        around = [near for near in compiled.neighbours(square) if near not in blocked]
        spare = (sum(at not in blocked for at in compiled.neighbours(near)) for near in around)
        return min(spare, default=0) + 3 * context.chance.random()

    for left in reversed(range(moves)):
        options = [
            near
            for near in compiled.neighbours(path[-1])
            if distance[near] <= left and (near not in blocked or distance[near] == left == 0)
        ]
        if not options:
            return None
        path.append(max(options, key=room))
        blocked.add(path[-1])
    return path
