"""Two proofs from the flow. Every tour is a cover, so what no cover does, no tour does."""

import numpy as np

from cp_knight.engines.shortcuts.cover_and_join.cover import UNSEEN, Cover
from cp_knight.engines.shortcuts.cover_and_join.loops import Loops
from cp_knight.values.board import NOWHERE
from cp_knight.values.squares import Indices, Mask
from cp_knight.values.words import counted

ROUTE = "flow"
# Each may cross the whole board, so their number is capped to keep the work linear.
MOST_SEARCHES = 100


def too_few_moves(cover: Cover) -> str | None:
    """If a filled cover lacks more links than free ends excuse, name the squares that go short."""
    board, wanting, free_ends = cover.board, cover.wanting(), cover.compiled.free_ends
    if not board.two_coloured or np.count_nonzero(cover.links[wanting] == NOWHERE) <= free_ends:
        return None
    reasons = []
    for is_dark, surplus in ((True, cover.surplus()), (False, -cover.surplus())):
        excused = (free_ends + surplus) // 2
        parent, _ = cover.search(wanting[board.dark[wanting] == is_dark][: excused + 1])
        squares = np.flatnonzero((parent[: cover.dummy] != UNSEEN) & (board.dark == is_dark))
        need, room = _need_and_room(cover, squares)
        # Counted afresh, so the proof does not rest on the flow being right.
        if need - excused > room:
            these = "this square" if len(squares) == 1 else f"these {len(squares)} squares"
            needs, their = ("needs", "its") if len(squares) == 1 else ("need", "their")
            proviso = " besides those that are fixed" if cover.compiled.used else ""
            proviso += ", even with an end among them" if excused else ""
            reason = (
                f"{these} ({board.names(squares)}) {needs} {counted(need - excused, 'move')}"
                f"{proviso}, but {their} neighbours can take only {room}"
            )
            reasons.append((len(squares), reason))
    return min(reasons)[1] if reasons else None


def _need_and_room(cover: Cover, squares: Indices) -> tuple[int, int]:
    """The unlocked moves that squares of one colour need, and that their neighbours can take."""
    free = 2 - np.count_nonzero(cover.locked, axis=1)
    moves = cover.table[:, squares].T
    fixed = np.where(cover.locked[squares], cover.links[squares], NOWHERE)
    usable = moves[(moves != NOWHERE) & (moves != fixed[:, :1]) & (moves != fixed[:, 1:])]
    offered = np.bincount(usable, minlength=len(free))
    return int(free[squares].sum()), int(np.minimum(offered, free).sum())


def no_way_out(cover: Cover, loops: Loops) -> str | None:
    """Whether the smallest loop lies in a region that no move of any cover leads out of."""
    board, label = cover.board, loops.label[: cover.dummy]
    if not board.two_coloured or cover.compiled.free_ends:
        return None
    inside = label == loops.label[loops.smallest()[0]]
    settled = np.zeros_like(inside)
    for _ in range(MOST_SEARCHES):
        squares = np.flatnonzero(inside)
        if len(squares) == len(board):
            break
        moves = cover.table[:, squares]
        doubtful = squares[((moves != NOWHERE) & ~inside[moves]).any(axis=0) & ~settled[squares]]
        if not doubtful.size:
            return (
                f"however the squares share out their moves, none leads from these {len(squares)}"
                f" squares ({board.names(squares)}) to the other {len(board) - len(squares)}"
            )
        reached = _on_cycles_with(int(doubtful[0]), cover)
        settled |= reached
        inside |= np.isin(label, label[reached])
    return None


def _on_cycles_with(square: int, cover: Cover) -> Mask:
    """The strong component of a square, along unused moves and links in turn.

    Any two covers differ by such cycles, so no cover takes an unused move that leaves it.
    """
    ahead, _ = cover.search(np.array([square]))
    behind, _ = cover.search(cover.links[square, ~cover.locked[square]])
    component: Mask = (ahead != UNSEEN) & (behind != UNSEEN)
    component[square] = True
    return component[: cover.dummy]
