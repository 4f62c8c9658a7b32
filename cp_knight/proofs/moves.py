"""Arguments from the moves that squares have: too few, or none that lead out."""

from collections import Counter
from itertools import islice, pairwise

import numpy as np

from cp_knight.compiled import CompiledProblem
from cp_knight.proofs.colours import why_no_end
from cp_knight.proofs.forcing import ContradictionError, Forcing
from cp_knight.values.context import Context
from cp_knight.values.move_table import rings
from cp_knight.values.piece import KNIGHT, changes_colour
from cp_knight.values.words import counted


def missing_move(compiled: CompiledProblem, context: Context) -> str | None:
    """A demanded move must exist and be allowed."""
    board = compiled.board
    for a, b in compiled.used:
        context.check()
        if b not in compiled.neighbours(a):
            exists = board.name(b) in board.neighbours(board.name(a))
            why = "that move is forbidden" if exists else f"that is no {board.piece}'s move"
            return f"the tour must move between {board.name(a)} and {board.name(b)}, but {why}"
    return None


def pins_too_far_apart(compiled: CompiledProblem, context: Context) -> str | None:
    """There must be steps enough to get from each numbered square to the next."""
    board = compiled.board
    pins = list(compiled.pins)
    if compiled.closed and pins:
        pins.append(pins[0])
    for (step, square), (next_step, target) in pairwise(pins):
        gap = (next_step - step) % len(board)
        # A gap of one is `missing_move`'s, and a wide one is not worth the walk.
        if not 1 < gap < board.width + board.height:
            continue
        in_reach = islice(rings(compiled.table, square, context), gap + 1)
        if not any(target in ring for ring in in_reach):
            return (
                f"there are {gap} moves from step {step} to step {next_step}, too few to get"
                f" from {board.name(square)} to {board.name(target)}"
            )
    return None


def _squares_with_one_move(compiled: CompiledProblem) -> list[int]:
    found: list[int] = np.flatnonzero(compiled.degrees == 1).tolist()
    return found


def dead_ends(compiled: CompiledProblem, context: Context) -> str | None:
    """Every square needs a way in and a way out, but for the two ends of a path."""
    board = compiled.board
    isolated = np.flatnonzero(board.present & (compiled.degrees == 0))
    stuck = [square for square in _squares_with_one_move(compiled) if square not in compiled.ends]
    if len(board) > 1 and isolated.size:
        reason = f"no move leads to {board.names(isolated)}"
        if compiled.facts.avoided and len(stuck) > compiled.free_ends:
            reason += f", and {board.name(stuck[0])} has only one move"
        return reason
    if not stuck:
        return None
    if len(stuck) <= compiled.free_ends:
        return _barred_end(stuck, compiled)
    have = "has only one move and must be an end"
    if len(stuck) > 1:
        have = "have only one move each and must be ends"
    limit = "a closed tour has no ends" if compiled.closed else "a tour has only two ends"
    given = f", with {board.names(compiled.ends)} given" if compiled.ends else ""
    return f"{board.names(stuck)} {have}, but {limit}{given}"


def _barred_end(needed: list[int], compiled: CompiledProblem) -> str | None:
    """Squares that must be ends, but cannot."""
    pinned = {square: step for step, square in compiled.pins}
    for square in needed:
        must = f"{compiled.board.name(square)} has only one move and must be an end"
        if square in pinned:
            return f"{must}, but it is step {pinned[square]}"
        other_end = next((end for end in compiled.ends + needed if end != square), None)
        if cause := why_no_end(square, compiled.board, other_end):
            return f"{must}, but {cause}"
    return None


def one_way_dead_ends(compiled: CompiledProblem, context: Context) -> str | None:
    """Only the start can do without a way in, and only the end without a way out."""
    bans_out = Counter(a for a, _ in compiled.one_way)
    bans_in = Counter(b for _, b in compiled.one_way)
    sides = [(bans_in, "to", "start", compiled.start), (bans_out, "from", "end", compiled.end)]
    for bans, preposition, end, given in sides:
        stuck = sorted(at for at, number in bans.items() if number == compiled.degrees[at])
        if not stuck:
            continue
        cause = f"every move {preposition} {compiled.board.names(stuck)} is banned"
        if compiled.closed:
            return f"{cause}, but a closed tour has no {end}"
        if len({*stuck, given} - {None}) > 1:
            which = "" if given is None else f", {compiled.board.name(given)}"
            return f"{cause}, but a tour has only one {end}{which}"
    return None


def unreachable_squares(compiled: CompiledProblem, context: Context) -> str | None:
    """A tour cannot leave the part of the board in which it starts."""
    board = compiled.board
    intact = not board.holes and not compiled.facts.avoided
    if intact and board.leaper == KNIGHT and min(board.width, board.height) >= 3:
        # Such a board is in one piece, but for the centre of 3x3: no need to walk over it.
        return None
    first = int(np.argmax(board.present))
    unreached = board.present.copy()
    for ring in rings(compiled.table, first, context):
        unreached[ring] = False
    if not unreached.any():
        return None
    cause = "the board falls apart"
    other_colour = board.present & (board.dark != board.dark[first])
    keeps_colour = not board.wrap and not any(map(changes_colour, board.shapes))
    if keeps_colour and other_colour.any():
        cause = f"a {board.piece} keeps its colour"
        unreached = other_colour
    return (
        f"{cause}: {counted(int(unreached.sum()), 'square')} cannot be reached from"
        f" {board.name(first)}, such as {board.name(int(np.argmax(unreached)))}"
    )


def forced_moves_fail(compiled: CompiledProblem, context: Context) -> str | None:
    """Follow the moves that squares cannot do without, until they contradict each other."""
    if len(compiled.board) < 3:
        return None
    ends = [] if compiled.closed else sorted({*compiled.ends, *_squares_with_one_move(compiled)})
    try:
        Forcing(compiled, ends).propagate(context)
    except ContradictionError as contradiction:
        return str(contradiction)
    return None
