"""Two proofs from the flow. Every tour is a cover, so what no cover does, no tour does."""

from typing import NamedTuple

import numpy as np

from cp_knight.engines.shortcuts.cover_and_join.cover import Cover
from cp_knight.engines.shortcuts.cover_and_join.loops import Loops
from cp_knight.values.board import NOWHERE
from cp_knight.values.squares import Indices, Mask
from cp_knight.values.words import counted

ROUTE = "flow"
# Each may cross the whole board, so their number is capped to keep the work linear.
MOST_SEARCHES = 100


class Shortage(NamedTuple):
    """Squares of one colour that need more moves than their neighbours can take."""

    size: int
    reason: str


def too_few_moves(cover: Cover) -> str | None:
    """If a filled cover lacks more links than free ends excuse, name the squares that go short."""
    board = cover.board
    wanting = cover.wanting()
    free_ends = cover.compiled.free_ends
    if not board.two_coloured or cover.lacks(wanting).sum() <= free_ends:
        return None
    shortages = []
    for colour, surplus in ((board.dark, cover.surplus()), (~board.dark, -cover.surplus())):
        # The balance of the colours says how many of the free ends are of this one.
        ends = (free_ends + surplus) // 2
        sources = wanting[colour[wanting]][: ends + 1]
        rivals = np.flatnonzero(cover.search(sources).reached & colour)
        if shortage := _shortage(cover, rivals, ends):
            shortages.append(shortage)
    if not shortages:
        return None
    return min(shortages).reason


def _shortage(cover: Cover, squares: Indices, ends: int) -> Shortage | None:
    """Count the squares' moves afresh, so that the proof does not rest on the flow being right."""
    unlocked = 2 - np.count_nonzero(cover.locked, axis=1)
    need = int(unlocked[squares].sum()) - ends

    moves = cover.table[:, squares]
    fixed = np.where(cover.locked[squares], cover.links[squares], NOWHERE)
    usable = (moves != NOWHERE) & (moves != fixed[:, 0]) & (moves != fixed[:, 1])
    offered = np.bincount(moves[usable], minlength=len(unlocked))
    room = int(np.minimum(offered, unlocked).sum())
    if need <= room:
        return None

    wanted = counted(need, "move")
    if cover.compiled.used:
        wanted += " besides those that are fixed"
    if ends:
        wanted += ", even with an end among them"
    names = cover.board.names(squares)
    if len(squares) == 1:
        subject = f"this square ({names}) needs {wanted}, but its"
    else:
        subject = f"these {len(squares)} squares ({names}) need {wanted}, but their"
    return Shortage(len(squares), f"{subject} neighbours can take only {room}")


def no_way_out(cover: Cover, loops: Loops) -> str | None:
    """The reason, if the smallest loop lies in a region that no move of any cover leads out of.

    The region begins as that loop, and takes in each loop that some other cover might link it to.
    """
    board = cover.board
    if not board.two_coloured or cover.compiled.free_ends:
        return None
    label = loops.label[: cover.dummy]
    inside = label == loops.label[loops.smallest()[0]]
    searched = np.zeros_like(inside)
    for _ in range(MOST_SEARCHES):
        squares = np.flatnonzero(inside)
        if len(squares) == len(board):
            return None
        moves = cover.table[:, squares]
        has_a_move_out = ((moves != NOWHERE) & ~inside[moves]).any(axis=0)
        doubtful = squares[has_a_move_out & ~searched[squares]]
        if not doubtful.size:
            return (
                f"however the squares share out their moves, none leads from these {len(squares)}"
                f" squares ({board.names(squares)}) to the other {len(board) - len(squares)}"
            )
        reached = _on_cycles_with(int(doubtful[0]), cover)
        searched |= reached
        inside |= np.isin(label, label[reached])
    return None


def _on_cycles_with(square: int, cover: Cover) -> Mask:
    """The strong component of a square, along unused moves and links in turn.

    Any two covers differ by such cycles, so no cover takes an unused move that leaves it.
    """
    ahead = cover.search(np.array([square]))
    behind = cover.search(cover.links[square, ~cover.locked[square]])
    component = ahead.reached & behind.reached
    component[square] = True
    return component
