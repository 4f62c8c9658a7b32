"""The bound that is known before a measure has posted itself."""

import math

from cp_knight.compiled import CompiledProblem
from cp_knight.engines.shortcuts import paths
from cp_knight.engines.shortcuts.cover_and_join.longest import most_moves
from cp_knight.values.context import Context
from cp_knight.values.goals import Objective
from cp_knight.values.move_table import distances


def known_bound(compiled: CompiledProblem, goal: Objective, context: Context) -> float:
    """No tour has less than this of `sign * value`."""
    if compiled.measure_facts.counts_moves:
        if goal.sign > 0:
            return _fewest_moves(compiled, context)
        if compiled.skips_squares:
            return -most_moves(compiled, context)
        # Every full tour has the same number, so the fewest are the most.
        return -_fewest_moves(compiled, context)
    facts = compiled.measure_facts
    stated = facts.least if goal.sign > 0 else facts.most
    return -math.inf if stated is None else goal.sign * stated


def _fewest_moves(compiled: CompiledProblem, context: Context) -> int:
    if not compiled.skips_squares:
        return len(compiled.board) if compiled.closed else len(compiled.board) - 1
    if compiled.closed:
        return 4 if compiled.board.two_coloured else 3
    start, end = paths.given_ends(compiled)
    if start is None or end is None:
        return 0
    return int(distances(compiled.table, start, context)[end])
