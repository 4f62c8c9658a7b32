"""The guess for rules on the steps of a few squares."""

from dataclasses import replace
from itertools import islice

import pytest
from support import ROOT

from cp_knight import Board, Problem, check, load_model, solve
from cp_knight.compiled import CompiledProblem
from cp_knight.engines import routes
from cp_knight.engines.shortcuts import chosen_clues
from cp_knight.rules import Before, Start
from cp_knight.values.context import Context


def figured(rule, side, *more_rules, closed=False):
    problem = load_model(ROOT / "tests" / "exercises" / "figured.py", rule=rule)
    return replace(problem, board=Board(side), closed=closed).with_rules(*more_rules)


def squares_on_the_first_rank(model):
    for root in range(2, 6):
        model.cp.add_bool_or(model.at(root * root, f"{file}1") for file in "abcdefghij")


def guesses_at(problem):
    context = Context()
    compiled = CompiledProblem(problem, context)
    assert chosen_clues.applies(compiled, context)
    return chosen_clues.tries(compiled, context, routes.for_guesses(context))


@pytest.mark.parametrize(
    "problem",
    [
        figured("primes", 9),
        figured("deadlines", 10, Start("e4"), Before("a1", "j10"), closed=True),
        Problem(Board(10), rules=[squares_on_the_first_rank]),
    ],
)
def test_chosen_clues_give_a_tour(problem):
    answer = next(filter(None, islice(guesses_at(problem), 40)))
    assert check(answer.tour, problem)


def test_that_none_can_be_chosen_proves_nothing():
    def too_near(model):
        model.cp.add(model.step("a1") + model.step("f6") <= 4)

    problem = Problem(Board(6), rules=[too_near])
    assert set(guesses_at(problem)) == {None}
    assert (solve(problem).status, solve(problem).route) == ("impossible", "circuit")


@pytest.mark.parametrize(
    "rule",
    [
        lambda model: model.cp.add(sum(map(model.step, model.board.squares[:30])) <= 900),
        lambda model: model.cp.add(model.step("a1") + model.edge("a1", "b3") <= 20),
    ],
)
def test_it_leaves_alone_rules_on_many_squares_or_on_moves(rule):
    context = Context()
    assert not chosen_clues.applies(
        CompiledProblem(Problem(Board(8), rules=[rule]), context), context
    )
