"""What a measure charges for moves and visits, as far as its posted terms tell."""

from collections import Counter

import numpy as np

from cp_knight.engines.shortcuts.cover_and_join.costs import Costs
from cp_knight.engines.shortcuts.local_search.demands import Demands
from cp_knight.posting.constraints import Sum
from cp_knight.posting.ranges import range_of
from cp_knight.values.limits import LARGEST_BOUND
from cp_knight.values.squares import Indices


def costs_in(demands: Demands) -> Costs | None:
    """Any other term counts as the least that it can be. None if there are only others."""
    posted, table = demands.posted, demands.compiled.table
    moves = {move: variable for move, variable in posted.moves.items() if posted.dummy not in move}
    known = {*posted.edges.values(), *moves.values(), *posted.visits.values()}
    weights, constant = _with_totals_spelled_out(demands, known)
    if not any(weights[variable] for variable in known):
        return None
    if sum(abs(weights[variable]) for variable in known) >= LARGEST_BOUND:
        return None

    of_moves = np.zeros(table.shape, dtype=np.int64)
    for variables, both_ways in ((posted.edges, True), (moves, False)):
        tails, heads = np.array(list(variables), dtype=int).reshape(-1, 2).T
        prices = np.array([weights[variable] for variable in variables.values()], dtype=np.int64)
        _charge(of_moves, table, tails, heads, prices)
        if both_ways:
            _charge(of_moves, table, heads, tails, prices)

    of_visits = np.zeros(posted.dummy, dtype=np.int64)
    for square, variable in posted.visits.items():
        of_visits[square] = weights[variable]

    others = {each: weights[each] for each in weights.keys() - known if weights[each]}
    least_rest, _ = range_of(others, constant, posted.domains)
    return Costs(table, of_moves, of_visits, least_rest, are_exact=not others)


def _charge(
    of_moves: Indices, table: Indices, tails: Indices, heads: Indices, prices: Indices
) -> None:
    """Add to the cost of each of these moves, unless it is avoided and so not in the table."""
    leaps, places = np.nonzero(table[:, tails] == heads)
    of_moves[leaps, tails[places]] += prices[places]


def _with_totals_spelled_out(demands: Demands, known: set[int]) -> tuple[Counter[int], int]:
    """The score's weights and constant. After `add(total == sum(...))`, the sum replaces it."""
    weights = Counter(demands.objective)
    constant = demands.constant
    for constraint in demands.posted.constraints:
        if not isinstance(constraint, Sum) or not constraint.is_an_equation:
            continue
        others = [each for each in constraint.terms.keys() - known if constraint.terms[each]]
        if len(others) != 1:
            continue
        [total] = others
        # Both sides are equal, so any multiple of their difference may be taken off the score.
        times = weights[total] // constraint.terms[total]
        if times:
            weights.subtract({each: times * weight for each, weight in constraint.terms.items()})
            constant += times * constraint.domain[0]
    return weights, constant
