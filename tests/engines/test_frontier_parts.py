"""Corners of the frontier that random problems seldom reach."""

from collections import Counter

import pytest
from random_sums import by_the_frontier
from support import PRISM, OwnMeasure

from cp_knight import Board, InputError, Problem, RuleError, census, estimate
from cp_knight.rules import Symmetry, Use


def test_a_required_move_whose_images_close_a_short_loop_leaves_no_symmetric_tour():
    symmetric = Problem(Board(6), True, [Symmetry("quarter-turn")])
    assert by_the_frontier(symmetric, None, True, False) == Counter({0: 10})
    # Turning e4-c5 gives the loop e4 c5 b3 d2.
    assert by_the_frontier(symmetric.with_rules(Use("e4", "c5")), None, True, False).total() == 0


def test_the_halves_of_a_census_measure_are_compared_before_a_sweep():
    one_out = OwnMeasure(lambda model: model.edge("a1", "a2"), lambda tour: 0)
    with pytest.raises(RuleError, match="my measure disagree"):
        census(Problem(PRISM), one_out, engine="frontier")


def test_a_constraint_in_the_way_is_numbered_within_its_own_rule():
    def first(model):
        model.cp.add(model.edge("a1", "a2") == 1)

    def second(model):
        model.cp.add(model.edge("b1", "b2") == 1)
        model.cp.add_allowed_assignments([model.edge("c1", "c2")], [[0], [1]])

    with pytest.raises(InputError, match="second, whose constraint 2 is of the kind table"):
        estimate(Problem(PRISM, rules=[first, second]))
