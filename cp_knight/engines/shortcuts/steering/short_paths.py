"""Random paths of an exact length between pins that are few steps apart."""

from dataclasses import dataclass
from itertools import pairwise

from cp_knight.compiled import CompiledProblem
from cp_knight.values.context import Context
from cp_knight.values.move_table import distances
from cp_knight.values.squares import Indices

WALKS = 20
# A walk prefers room, which is counted in exits. Chance adds up to this many.
RANDOMNESS = 3

Path = dict[int, int]
"""The square at each step, in the order in which they were walked."""


@dataclass(frozen=True)
class Gap:
    """The steps from a pin to the next pin, or to an end of the tour."""

    step: int
    square: int
    last_step: int
    target: int | None
    """The square at the last step; None if any will do."""

    @property
    def moves(self) -> int:
        """How many moves cross it."""
        return abs(self.last_step - self.step)

    @property
    def is_empty(self) -> bool:
        """Whether it leaves no square to be chosen."""
        if self.target is None:
            return self.moves == 0
        return self.moves <= 1

    @property
    def steps(self) -> range:
        """From the pin on: downwards, if the gap leads to the start."""
        if self.last_step < self.step:
            return range(self.step, self.last_step - 1, -1)
        return range(self.step, self.last_step + 1)


def short_paths(compiled: CompiledProblem, context: Context) -> list[Path] | None:
    """A path across each short gap. None if some gap defeats the walks."""
    board = compiled.board
    # The paths must leave most of the board free for the rest of the tour.
    most_moves = min(len(board) // 8, 4 * (board.width + board.height))
    most_taken = len(board) // 4

    paths = []
    taken = {square for _, square in compiled.pins}
    for gap in _gaps(compiled):
        if gap.is_empty or gap.moves > most_moves or len(taken) >= most_taken:
            continue
        squares = _cross(gap, taken, compiled, context)
        if squares is None:
            return None
        taken.update(squares)
        paths.append(dict(zip(gap.steps, squares, strict=True)))
    return paths


def _gaps(compiled: CompiledProblem) -> list[Gap]:
    """The gaps between the pins; then the one round a loop's join, or the two at the ends."""
    if not compiled.pins:
        return []
    length = len(compiled.board)
    first_step, first_square = compiled.pins[0]
    last_step, last_square = compiled.pins[-1]
    gaps = [Gap(*pin, *next_pin) for pin, next_pin in pairwise(compiled.pins)]
    if compiled.closed:
        gaps.append(Gap(last_step, last_square, first_step + length, first_square))
    else:
        gaps.append(Gap(first_step, first_square, 1, target=None))
        gaps.append(Gap(last_step, last_square, length, target=None))
    return gaps


def _cross(
    gap: Gap, taken: set[int], compiled: CompiledProblem, context: Context
) -> list[int] | None:
    """The squares of the first walk that gets across."""
    to_target = None if gap.target is None else distances(compiled.table, gap.target, context)
    for _ in range(WALKS):
        if squares := _walk(gap, to_target, taken, compiled, context):
            return squares
    return None


def _walk(
    gap: Gap,
    to_target: Indices | None,
    taken: set[int],
    compiled: CompiledProblem,
    context: Context,
) -> list[int] | None:
    """Keep the target in reach, and go where the most hemmed-in neighbour has most exits."""
    squares = [gap.square]
    blocked = set(taken)

    def may_enter(square: int, moves_left: int) -> bool:
        if square == gap.target and moves_left == 0:
            return True
        in_reach = to_target is None or to_target[square] <= moves_left
        return in_reach and square not in blocked

    def exits(square: int) -> list[int]:
        return [near for near in compiled.neighbours(square) if near not in blocked]

    def room(square: int) -> float:
        context.check()
        fewest_exits = min((len(exits(near)) for near in exits(square)), default=0)
        return fewest_exits + RANDOMNESS * context.chance.random()

    for moves_left in reversed(range(gap.moves)):
        options = [near for near in compiled.neighbours(squares[-1]) if may_enter(near, moves_left)]
        if not options:
            return None
        squares.append(max(options, key=room))
        blocked.add(squares[-1])
    return squares
