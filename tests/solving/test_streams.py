"""`tours`, `count` and `starts` against the oracle: directions, rotations and starts."""

import oracle
import pytest
from random_problems import by_tours, random_problems, sample
from support import ENGINES, PRISM, OwnRule, listings

from cp_knight import Board, Facts, Problem, count, starts, tours
from cp_knight.rules import At, Before, Begin, End, Start


def assert_one_of_each_pair(problem):
    every = oracle.listings(problem)
    expected = sorted(set(oracle.undirected(problem, every)))
    for engine in ENGINES:
        found = listings(tours(problem, undirected=True, engine=engine))
        assert set(found) <= set(every)
        assert oracle.undirected(problem, found) == expected, (engine, problem)
    assert count(problem, undirected=True) == len(expected)


def reverses_allowed(problem):
    """A kind for `sample`."""
    every = oracle.listings(problem)
    if not 0 < len(every) <= 60:
        return None
    pairs = len(every) - len(set(oracle.undirected(problem, every)))
    return problem.closed, "none" if not pairs else "all" if 2 * pairs == len(every) else "some"


def test_undirected_with_built_in_rules():
    wanted = {(closed, share): 2 for closed in (False, True) for share in ("none", "some", "all")}
    del wanted[False, "some"]  # A built-in rule allows an open tour's reverse always or never.
    for problem in sample(random_problems(0), reverses_allowed, wanted):
        assert_one_of_each_pair(problem)


def early(square):
    def constrain(model):
        model.cp.add(model.step(square) <= 4)

    return OwnRule(constrain, lambda path: square in path[:4], reads_steps=True)


def pinned(step, square):
    rule = OwnRule(At(step, square).constrain, lambda path: path[step - 1] == square, True, [step])
    rule.facts = lambda board: Facts(pins=[(step, square)])
    return rule


RULES = {
    "an order": [Before("a1", "c2")],
    "an order and a start": [Before("a1", "c2"), Start("b1")],
    "an order and an end": [Before("a1", "c2"), End("b1")],
    "an order and a clue": [Before("a1", "c2"), At(3, "b1")],
    "a beginning": [Begin("b1", "b2")],
    "two clues": [At(5, "b2"), At(2, "a1")],
    "a rule on steps": [early("b2")],
    "a rule on steps and a clue": [early("b2"), At(2, "a1")],
    "a rule that pins": [pinned(3, "b1")],
}


@pytest.mark.parametrize("closed", [False, True], ids=["open", "closed"])
@pytest.mark.parametrize("rules", RULES.values(), ids=list(RULES))
def test_undirected_where_rules_read_steps(rules, closed):
    problem = Problem(PRISM, closed, rules)
    assert oracle.listings(problem)
    assert_one_of_each_pair(problem)


def test_undirected_with_an_order_on_a_knights_board(cli):
    assert cli("count --size 5x6 --closed --before a1,c3 --undirected").out == "232\n"


ONE_WAY_FIRST = {
    "closed": Problem(Board(8), closed=True),
    "from a start": Problem(Board(8), True, [Start("a1")]),
    "with a clue": Problem(Board(8), True, [At(3, "b3")]),
    "open, from a dead end": Problem(Board(8, holes=["g6"])),
    "skipping": Problem(Board(8), closed=True, may_skip=True),
}


@pytest.mark.parametrize("problem", ONE_WAY_FIRST.values(), ids=list(ONE_WAY_FIRST))
def test_undirected_tours_come_as_soon_as_directed_ones(problem):
    def pairs_among(found):
        return set(oracle.undirected(problem, listings(found)))

    directed = pairs_among(tours(problem, limit=20, engine="warnsdorff"))
    found = list(tours(problem, undirected=True, limit=len(directed), engine="warnsdorff"))
    assert pairs_among(found) == directed
    assert count(problem, undirected=True, limit=20, engine="warnsdorff") == 20


@pytest.mark.parametrize("remembered", [0, 1, 5])
@pytest.mark.parametrize("closed", [False, True])
def test_the_same_lesser_directions_when_memory_is_full(closed, remembered, monkeypatch):
    problem = Problem(PRISM, closed, may_skip=True)
    expected = listings(tours(problem, undirected=True, engine="cp-sat"))
    assert listings(tours(problem, undirected=True, engine="warnsdorff")) == expected
    monkeypatch.setattr("cp_knight.solving.every_tour.listing.MOST_TOURS_REMEMBERED", remembered)
    assert listings(tours(problem, undirected=True, engine="warnsdorff")) == expected


def test_starts():
    for problem in sample(random_problems(1), by_tours, {"none": 2, "few": 4, "some": 8}):
        squares = oracle.neighbours(problem.board)
        expected = [s for s in squares if oracle.listings(problem.with_rules(Start(s)))]
        for engine in ENGINES:
            assert list(starts(problem, engine=engine)) == expected, (engine, problem)


@pytest.mark.parametrize("closed", [False, True])
def test_a_loop_gives_every_start_at_once(closed):
    board = Board(120, holes=["m13", "m14"])
    assert tuple(starts(Problem(board, closed))) == board.squares
