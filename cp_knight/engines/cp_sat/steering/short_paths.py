"""Random paths of an exact length between pins that are few steps apart."""

from itertools import pairwise

import numpy as np

from cp_knight.compiled import CompiledProblem
from cp_knight.values.budget import Budget
from cp_knight.values.move_table import distances

WALKS = 20


def short_paths(compiled: CompiledProblem, budget: Budget) -> list[dict[int, int]] | None:
    """For each short gap beside a pin, the square at each step. None if a gap defeats the walks."""
    length, pins = len(compiled.board), compiled.pins
    gaps: list[tuple[tuple[int, int], tuple[int, int | None]]] = list(pairwise(pins))
    if pins and compiled.closed:
        gaps.append((pins[-1], (pins[0][0] + length, pins[0][1])))
    elif pins:
        gaps += [(pins[0], (1, None)), (pins[-1], (length, None))]

    paths, taken = [], {square for _, square in pins}
    longest = min(length // 8, 4 * (compiled.board.width + compiled.board.height))
    for (step, square), (other_step, target) in gaps:
        if (target is not None) < (moves := abs(other_step - step)) <= longest:
            walks = (_walk(square, target, moves, taken, compiled, budget) for _ in range(WALKS))
            if (path := next(filter(None, walks), None)) is None:
                return None
            taken.update(path)
            way = 1 if other_step > step else -1
            paths.append({step + way * place: at for place, at in enumerate(path)})
    return paths


def _walk(
    start: int,
    target: int | None,
    moves: int,
    taken: set[int],
    compiled: CompiledProblem,
    budget: Budget,
) -> list[int] | None:
    """Keep the target in reach, and otherwise go where the squares around have most to spare."""
    budget.check()
    distance = (
        np.zeros(compiled.board.area) if target is None else distances(compiled.table, target)
    )
    path, blocked = [start], set(taken)

    def room(square: int) -> float:
        around = [near for near in compiled.neighbours(square) if near not in blocked]
        spare = (sum(at not in blocked for at in compiled.neighbours(near)) for near in around)
        return min(spare, default=0) + 3 * budget.random.random()

    for left in reversed(range(moves)):
        options = [
            near
            for near in compiled.neighbours(path[-1])
            if distance[near] <= left and (near not in blocked or (near == target and not left))
        ]
        if not options:
            return None
        path.append(max(options, key=room))
        blocked.add(path[-1])
    return path
