"""What a run that gives up suggests. A clock that jumps stands in for the wait."""

import time

import pytest
from support import OwnRule

from cp_knight import Board, Problem, solve
from cp_knight.rules import At, Magic, Start

CORNERS_LAST = OwnRule(
    lambda model: [model.cp.add(model.step(at) > 50) for at in ("a1", "a8", "h1", "h8")],
    lambda path: False,
)


def fifty_pigeons_in_49_holes(model):
    """Too hard to refute, and it asks for the start alone."""
    sits = [[model.cp.new_bool_var("") for _ in range(49)] for _ in range(50)]
    for pigeon in sits:
        model.cp.add_bool_or(pigeon)
    for hole in zip(*sits, strict=True):
        model.cp.add_at_most_one(hole)
    model.cp.add(model.starts_at("a1") == 1)


ON_THE_START_ALONE = OwnRule(fifty_pigeons_in_49_holes, lambda path: False)


@pytest.mark.parametrize(
    ("problem", "engine", "words"),
    [
        (
            Problem(Board(8), rules=[CORNERS_LAST]),
            "cp-sat",
            "my rule asks for step numbers, and a rule on moves",
        ),
        (Problem(Board(8), rules=[ON_THE_START_ALONE]), "cp-sat", None),
        (Problem(Board(12), rules=[Magic()]), "cp-sat", "clues"),
        (
            Problem(Board(8), rules=[Magic()]),
            "warnsdorff",
            "only on finished tours, so try the cp-sat",
        ),
        (
            Problem(Board(50), rules=[Start("a1"), At(999, "m13")]),
            "warnsdorff",
            "the cp-sat engine",
        ),
        (Problem(Board(200), rules=[Magic()]), "warnsdorff", None),
        (Problem(Board(300), closed=True), "cp-sat", None),
    ],
)
def test_advice_is_given_only_where_it_is_true(problem, engine, words, monkeypatch):
    calls, clock = iter(range(10**9)), time.monotonic

    def let_an_hour_pass(state):
        if next(calls) == 2:
            monkeypatch.setattr(time, "monotonic", lambda: clock() + 3600)

    result = solve(problem, engine=engine, time_limit=3000, progress=let_an_hour_pass)
    cause, _, advice = result.reason.partition("; ")
    assert (result.status, cause) == ("unknown", "the time limit of 3000 s ran out")
    assert words in advice if words else not advice
