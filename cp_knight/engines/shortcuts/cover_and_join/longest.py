"""Long paths on boards that have no full tour: leave out the squares that a cover cannot serve."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from cp_knight.compiled import CompiledProblem
from cp_knight.engines.shortcuts import cover_and_join
from cp_knight.engines.shortcuts.cover_and_join.cheapest import Cheapest
from cp_knight.engines.shortcuts.cover_and_join.cover import Cover
from cp_knight.engines.shortcuts.cover_and_join.free_ends import FreeEnds
from cp_knight.engines.shortcuts.cover_and_join.tiles import tiled_cover
from cp_knight.proofs import refute
from cp_knight.rules.derived import KeepsFacts
from cp_knight.values.board import NOWHERE, Board
from cp_knight.values.context import Context
from cp_knight.values.facts import LAST_STEP
from cp_knight.values.move_table import parts
from cp_knight.values.problem import Problem
from cp_knight.values.squares import Indices
from cp_knight.values.tour import Tour

ROUNDS = 100


def most_moves(compiled: CompiledProblem, context: Context) -> int:
    """No path of the problem has more moves than this."""
    board = compiled.board
    squares = len(_best_part(compiled, context))
    full_tour = CompiledProblem(replace(compiled.problem, goal=None, may_skip=False), context)
    if refute(full_tour, context):
        squares = min(squares, len(board) - 1)
    most = squares if compiled.closed else squares - 1
    if not board.two_coloured:
        return most

    # A path gives no square more than two moves, and no such set of moves beats the flow's.
    cover = tiled_cover(CompiledProblem(Problem(board, closed=True), context), context)
    most = min(most, int(np.count_nonzero(cover.links != NOWHERE)) // 2)
    parity = _parity_of_moves(compiled)
    if parity is not None and most % 2 != parity:
        most -= 1
    return most


def _parity_of_moves(compiled: CompiledProblem) -> int | None:
    """0 if the colours make the number of moves even, 1 if odd, and None if they allow both."""
    if compiled.closed:
        return 0
    board = compiled.board
    is_dark = {step: board.dark[board.index(square)] for step, square in compiled.facts.pins}
    if 1 not in is_dark or LAST_STEP not in is_dark:
        return None
    return 0 if is_dark[1] == is_dark[LAST_STEP] else 1


def long_paths(
    compiled: CompiledProblem, context: Context, cheapest: Cheapest | None = None
) -> Iterator[Tour]:
    """Paths, as more and more squares are left out. They ignore rules that a cover cannot keep.

    Given the `cheapest` cover, they begin from its links, and leave out what it does.
    """
    board = compiled.board
    needed = compiled.named
    fewest_squares = max([3, *compiled.square_at_step])
    out_of_reach = board.present.copy()
    out_of_reach[_best_part(compiled, context)] = False
    left_out = set(np.flatnonzero(out_of_reach).tolist())
    if cheapest:
        left_out |= cheapest.without_links(board) - needed
    for _ in range(ROUNDS):
        if needed & left_out or len(board) - len(left_out) < fewest_squares:
            return
        smaller = _full_tour_without(left_out, compiled, context)
        if smaller is None:
            return
        if cheapest:
            cover = cheapest.as_a_cover(smaller, context, keeps_ends=False)
        else:
            cover = tiled_cover(smaller, context)
        trouble = _unserved(cover)
        if not trouble:
            FreeEnds().choose(cover)
            # The squares of a cheap cover seldom have a tour, but its largest loop will do.
            if cheapest is None and refute(smaller, context):
                suspects = np.flatnonzero(smaller.board.present)
            elif loops := cover_and_join.join(cover):
                path = cover_and_join.tour_along(max(loops.by_label.values(), key=len), cover)
                yield Tour(board, path.indices, compiled.closed)
                if len(loops.by_label) == 1:
                    return
                suspects = loops.smallest()
            else:
                suspects = cover.wanting()
            trouble = _poorest(np.setdiff1d(suspects, [*needed, cover.dummy]), cover)
        leaving = _sparing(needed, trouble, cover)
        if not leaving:
            return
        left_out |= leaving


def _full_tour_without(
    left_out: set[int], compiled: CompiledProblem, context: Context
) -> CompiledProblem | None:
    """The problem of touring all other squares: with its rules, if a cover can keep them."""
    holed = without_squares(compiled.board, left_out, context)
    for rules in ([KeepsFacts(compiled.facts).on(holed)], []):
        smaller = CompiledProblem(Problem(holed, compiled.closed, rules), context)
        if cover_and_join.can_keep(smaller):
            return smaller
    return None


def without_squares(board: Board, squares: Iterable[int], context: Context) -> Board:
    """The board with more holes. They can be millions, and each has to be named."""

    def holes() -> Iterator[str]:
        yield from board.holes
        for square in squares:
            context.check()
            yield board.name(square)

    return Board(board.width, board.height, holes(), board.leaper, board.wrap)


def _best_part(compiled: CompiledProblem, context: Context) -> Indices:
    """Of the parts between which there is no move, the one with a pin, or else the largest."""
    board = compiled.board
    if compiled.facts.pins:
        _, pinned = compiled.facts.pins[0]
        return next(parts(compiled.table, [board.index(pinned)], context))
    largest = np.zeros(0, dtype=int)
    squares_left = len(board)
    for part in parts(compiled.table, np.flatnonzero(board.present).data, context):
        largest = max(largest, part, key=len)
        squares_left -= len(part)
        if squares_left <= len(largest):
            break
    return largest


def _unserved(cover: Cover) -> list[int]:
    """As many squares as the flow is short of, beyond what free ends excuse; the barest first."""
    wanting = cover.wanting()
    is_dark = cover.board.dark[wanting]
    spare_ends = cover.compiled.free_ends
    unserved = []
    for squares in (wanting[is_dark], wanting[~is_dark]):
        lacks = cover.lacks(squares)
        lacking = int(lacks.sum())
        excused = min(lacking, spare_ends)
        spare_ends -= excused
        # Each square that is left out spares two links.
        too_many = (lacking - excused + 1) // 2
        # By most links lacking, and then by fewest moves.
        barest_first = squares[np.lexsort((cover.compiled.degrees[squares], -lacks))]
        unserved += barest_first[:too_many].tolist()
    return unserved


def _poorest(squares: Indices, cover: Cover) -> list[int]:
    """A square with the fewest moves: of each colour for a loop, which must stay balanced."""
    degrees = cover.compiled.degrees
    is_dark = cover.board.dark[squares]
    chosen = []
    for of_a_colour in (squares[is_dark], squares[~is_dark]):
        if of_a_colour.size:
            moves = degrees[of_a_colour]
            poorest = of_a_colour[moves == moves.min()]
            chosen.append(int(cover.context.chance.choice(poorest.tolist())))
    if cover.compiled.closed or not chosen:
        return chosen
    return [min(chosen, key=degrees.item)]


def _sparing(needed: set[int], trouble: list[int], cover: Cover) -> set[int]:
    """The squares in trouble; but for one that has to stay, one of its colour two moves away."""
    neighbours = cover.compiled.neighbours
    leaving = set(trouble) - needed
    for square in needed.intersection(trouble):
        nearby = {far for near in neighbours(square) for far in neighbours(near)}
        leaving.update(_poorest(np.array(sorted(nearby - needed), dtype=int), cover))
    return leaving
