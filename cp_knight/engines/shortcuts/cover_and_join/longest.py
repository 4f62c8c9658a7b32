"""Long paths on boards that have no full tour: leave out the squares that a cover cannot serve."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from cp_knight.compiled import CompiledProblem
from cp_knight.engines.shortcuts import cover_and_join
from cp_knight.engines.shortcuts.cover_and_join.cover import Cover
from cp_knight.engines.shortcuts.cover_and_join.ends import FreeEnds
from cp_knight.engines.shortcuts.cover_and_join.swaps import join_by_swaps
from cp_knight.engines.shortcuts.cover_and_join.tiles import lay_tiles
from cp_knight.engines.shortcuts.cover_and_join.windows import join_in_windows
from cp_knight.proofs import refute
from cp_knight.values.board import NOWHERE
from cp_knight.values.context import Context
from cp_knight.values.facts import LAST_STEP
from cp_knight.values.move_table import parts
from cp_knight.values.problem import Problem
from cp_knight.values.squares import Indices
from cp_knight.values.tour import Tour

ROUNDS = 100


def most_moves(compiled: CompiledProblem, context: Context) -> int:
    """No path of the problem has more moves than this."""
    board, closed = compiled.board, compiled.closed
    squares = len(_best_part(compiled))
    if refute(CompiledProblem(replace(compiled.problem, goal=None)), context):
        squares = min(squares, len(board) - 1)
    most = squares if closed else squares - 1
    if board.two_coloured:
        # A path gives no square more than two moves, and no such set of moves beats the flow's.
        bare = CompiledProblem(Problem(board, closed=True))
        cover = Cover(bare, lay_tiles(bare, context), context)
        cover.fill()
        most = min(most, int(np.count_nonzero(cover.links != NOWHERE)) // 2)
        ends = {step: board.dark[board.index(square)] for step, square in compiled.facts.pins}
        if closed or {1, LAST_STEP} <= ends.keys():
            # The colours of the ends say whether the number of moves is odd.
            most -= (most - int(not closed and ends[1] != ends[LAST_STEP])) % 2
    return most


def long_paths(compiled: CompiledProblem, context: Context) -> Iterator[Tour]:
    """Paths, as more and more squares are left out. They ignore rules that a cover cannot keep."""
    board, named = compiled.board, _named(compiled)
    left_out = set(np.flatnonzero(board.present).tolist()) - set(_best_part(compiled))
    for _ in range(ROUNDS):
        squares = len(board) - len(left_out)
        if named & left_out or squares < max([3, *compiled.square_at_step]):
            return
        holed = replace(board, holes=board.holes | set(map(board.name, left_out)))
        smaller = CompiledProblem(Problem(holed, compiled.closed, compiled.problem.rules))
        if not cover_and_join.can_keep(smaller):
            smaller = CompiledProblem(Problem(holed, compiled.closed))
        if not cover_and_join.can_keep(smaller):
            return
        cover = Cover(smaller, lay_tiles(smaller, context), context)
        cover.fill()
        if not (trouble := _unserved(cover)):
            FreeEnds().choose(cover)
            cover.fill()
            suspects = cover.wanting()
            if refute(smaller, context):
                suspects = np.flatnonzero(holed.present)
            elif not suspects.size and len(cover.ends) == (0 if compiled.closed else 2):
                loops = join_by_swaps(cover)
                joined = join_in_windows(loops, cover)
                loop = max(loops.by_label.values(), key=len)
                yield Tour(board, cover_and_join.listing_of(loop, cover), compiled.closed)
                if joined:
                    return
                suspects = loops.smallest()
            trouble = _poorest(np.setdiff1d(suspects, [*named, cover.dummy]), cover)
        for square in named.intersection(trouble):
            # It has to stay, so one of its colour nearby makes room for it.
            near = {far for one in smaller.neighbours(square) for far in smaller.neighbours(one)}
            trouble += _poorest(np.array(sorted(near - named), dtype=int), cover)
        if not (trouble := [square for square in trouble if square not in named]):
            return
        left_out.update(trouble)


def _named(compiled: CompiledProblem) -> set[int]:
    """The squares that the facts need."""
    facts = compiled.facts
    pairs = (*facts.used, *facts.avoided, *facts.order)
    names = [square for _, square in facts.pins] + [square for pair in pairs for square in pair]
    return set(map(compiled.board.index, names))


def _best_part(compiled: CompiledProblem) -> list[int]:
    """Of the parts between which there is no move, the one with a pin, or else the largest."""
    pinned = [compiled.board.index(square) for _, square in compiled.facts.pins[:1]]
    return max(
        parts(compiled.table, pinned or np.flatnonzero(compiled.board.present).tolist()), key=len
    )


def _unserved(cover: Cover) -> list[int]:
    """As many squares as the flow is short of, beyond what free ends excuse; the barest first."""
    wanting, unserved = cover.wanting(), []
    lacks = np.count_nonzero(cover.links[wanting] == NOWHERE, axis=1)
    spare = cover.compiled.free_ends
    for own in (cover.board.dark[wanting], ~cover.board.dark[wanting]):
        short = int(lacks[own].sum())
        excused = min(short, spare)
        spare -= excused
        barest = np.lexsort((cover.compiled.degrees[wanting[own]], -lacks[own]))
        unserved += wanting[own][barest[: (short - excused + 1) // 2]].tolist()
    return unserved


def _poorest(squares: Indices, cover: Cover) -> list[int]:
    """A square with the fewest moves: of each colour for a loop, which must stay balanced."""
    degrees, dark, random = cover.compiled.degrees, cover.board.dark, cover.context.chance
    colours = [squares[dark[squares]], squares[~dark[squares]]]
    chosen = [
        int(random.choice(own[degrees[own] == degrees[own].min()].tolist()))
        for own in colours
        if own.size
    ]
    return chosen if cover.compiled.closed else sorted(chosen, key=degrees.item)[:1]
