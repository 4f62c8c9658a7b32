"""Rules and measures at the edge of what they allow."""

import pytest
from support import PRISM

from cp_knight import InputError, Problem, Tour, census, check

TOUR = Tour(PRISM, ["a1", "b1", "c1", "c2", "b2", "a2"], closed=False)


def test_a_measure_that_is_open_by_just_one_is_refused():
    def undecided(model):
        return model.cp.new_bool_var("")

    with pytest.raises(InputError, match="undecided can be anything from 0 to 1"):
        census(Problem(PRISM), undecided)


def test_an_empty_string_is_no_violation():
    class FromA1:
        def constrain(self, model):
            model.cp.add(model.starts_at("a1") == 1)

        def violations(self, tour):
            return "" if tour[0] == "a1" else "it starts elsewhere"

    problem = Problem(PRISM, rules=[FromA1()])
    assert check(TOUR, problem).valid
    assert not check(Tour(PRISM, list(TOUR)[::-1], closed=False), problem).valid
