"""Paths that may leave squares out: every question, by both engines, against the oracle."""

from dataclasses import replace
from functools import cache

import oracle
import pytest
from random_problems import by_tours, odd_board, random_problems, sample
from support import ENGINES, PRISM, ROOT, OwnRule, listings

from cp_knight import (
    Board,
    Facts,
    First,
    InputError,
    Longest,
    Minimize,
    Problem,
    Tour,
    audit,
    build_model,
    check,
    compare,
    count,
    load_model,
    solve,
    starts,
    tours,
)
from cp_knight.measures import Moves
from cp_knight.rules import At, Avoid, Before, End, Start, Uncrossed, Use


def paths(board, *rules, closed=False, goal=None):
    return Problem(board, closed, rules, goal, may_skip=True)


@cache
def small_problems():
    problems = (
        replace(problem, may_skip=True)
        for problem in random_problems(5, 3, lambda chance: odd_board(chance, most_squares=6))
    )
    wanted = {(kind, closed): 7 for kind in ("few", "some") for closed in (False, True)}
    wanted |= {("none", False): 4, ("none", True): 4}
    return sample(problems, lambda problem: (by_tours(problem), problem.closed), wanted)


# By exhaustive search.
KNOWN_COUNTS = [
    (paths(Board(3)), 121),
    (paths(Board(3), closed=True), 2),
    (paths(Board(3), Start("a1"), End("c3")), 2),
    (paths(Board(4), closed=True), 444),
    (paths(Board(4), Start("a1"), End("d4")), 138),
]


@pytest.mark.parametrize(("problem", "known"), KNOWN_COUNTS)
def test_known_counts(problem, known):
    assert len(oracle.listings(problem)) == known
    for engine in ("auto", *ENGINES):
        assert count(problem, engine=engine) == known


@pytest.mark.parametrize("engine", ENGINES)
def test_the_open_paths_of_4x4(engine):
    """There are 29,976. A start stands for its images, which saves most of the time."""
    assert len(oracle.listings(paths(Board(4)))) == 29976
    images = {"a1": 4, "b1": 8, "b2": 4}
    from_each = {at: count(paths(Board(4), Start(at)), engine=engine) for at in images}
    assert sum(images[at] * from_each[at] for at in images) == 29976


@pytest.mark.parametrize("engine", ENGINES)
def test_solve_list_and_count_agree_with_the_oracle(engine):
    for problem in small_problems():
        expected = oracle.listings(problem)
        assert solve(problem, engine=engine).status == ("found" if expected else "impossible")
        assert listings(tours(problem, engine=engine)) == expected, problem
        one_way = set(oracle.undirected(problem, expected))
        assert count(problem, undirected=True, engine=engine) == len(one_way), problem


@pytest.mark.parametrize("engine", ENGINES)
def test_starts_and_the_first_agree_with_the_oracle(engine):
    for problem in filter(oracle.listings, small_problems()):
        expected = oracle.listings(problem)
        first = solve(replace(problem, goal=First()), engine=engine)
        assert (first.status, tuple(first.tour)) == ("optimal", expected[0]), problem

        firsts = {path[0] for path in expected}
        if problem.closed and not any(map(oracle.reads_steps, problem.rules)):
            firsts = {square for path in expected for square in path}
        assert list(starts(problem, engine=engine)) == sorted(firsts), problem


@pytest.mark.parametrize("engine", ENGINES)
def test_a_square_on_no_loop_starts_none(engine):
    assert "b2" not in list(starts(paths(Board(3), closed=True), engine=engine))


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize(
    ("problem", "undirected", "distinct"),
    [
        # The 3x3 board is a ring of eight and a centre. A run of an odd length on the ring has a
        # corner or a side in its middle, and one of an even length has neither.
        (paths(Board(3)), 9 + 8 * 7, 1 + 2 * 4 + 4),
        (paths(Board(3), End("a1")), 15, 8),
        (paths(Board(3), Start("a1"), End("c3")), 2, 1),
        # Of the ways round, no symmetry takes the one of two moves to the one of six.
        (paths(Board(3), Start("a1"), End("a3")), 2, 2),
        (paths(Board(3), End("a1"), closed=True), 1, None),
    ],
)
def test_undirected_and_distinct_counts(problem, undirected, distinct, engine):
    assert count(problem, undirected=True, engine=engine) == undirected
    if distinct:
        assert count(problem, distinct=True, engine=engine) == distinct


@pytest.mark.parametrize("engine", ENGINES)
def test_distinct_paths_between_given_ends(engine):
    problem = paths(Board(4), Start("a1"), End("d4"))
    assert count(problem, distinct=True, engine=engine) == len(oracle.classes(problem))


@pytest.mark.parametrize("engine", ENGINES)
def test_a_hint_that_turns_a_loop_does_not_list_it_twice(engine):
    problem = paths(PRISM, closed=True)
    hint = Tour(PRISM, ["b1", "c1", "a1"], closed=True)
    assert listings(tours(problem, engine=engine, hint=hint)) == oracle.listings(problem)


def test_a_limit_ends_their_count():
    assert count(paths(Board(6)), limit=150) == 150


def test_the_longest_is_still_a_goal_and_has_no_count():
    with pytest.raises(InputError, match="a goal picks one tour"):
        count(Problem(Board(3), goal=Longest()))


@pytest.mark.parametrize(("board", "worth"), [(Board(6), 6), (Board(4, 5), 3)], ids=str)
def test_the_path_of_the_greatest_worth(board, worth):
    problem = replace(load_model(ROOT / "tests" / "exercises" / "prize.py"), board=board)
    result = solve(problem, workers=1)
    assert (result.status, result.objective) == ("optimal", worth)


def test_the_shortest_path():
    result = solve(paths(Board(8), Start("a1"), End("h8"), goal=Minimize(Moves())))
    assert (result.status, result.objective) == ("optimal", 6)


@pytest.mark.parametrize(
    "problem",
    [
        paths(Board(60), Start("a1"), End("bh59")),
        paths(Board(60), Use("m13", "n15"), Avoid("z50", "y52"), closed=True),
        paths(Board(30), Start("a1"), At(301, "m13"), Before("z3", "c20"), End("b1")),
        paths(Board(8), Uncrossed(), At(12, "d4"), closed=True),
    ],
)
def test_the_search_makes_for_the_squares_that_rules_name(problem):
    result = solve(problem, engine="warnsdorff")
    assert check(result.tour, problem)
    assert result.branches < 20_000


@pytest.mark.parametrize(
    "problem",
    [
        paths(Board(8, holes=["f7", "g6"]), Start("a1"), End("h8")),
        paths(Board(8), Start("a1"), At(20, "a3")),
        paths(Board(8), Start("a1"), At(3, "h8")),
    ],
)
def test_the_search_sees_at_once_what_is_out_of_reach(problem):
    assert {result.status for result in compare(problem)} == {"impossible"}
    assert solve(problem, engine="warnsdorff").branches < 1000


@pytest.mark.parametrize("engine", ENGINES)
def test_the_clash_is_among_paths(engine):
    result = solve(paths(Board(3), Start("a1"), Use("a3", "b1"), End("b2")), engine=engine)
    assert len(result.clash) == 2
    assert End("b2") in result.clash
    assert "cannot hold together on an open path of the 3x3 board" in result.reason


def test_check_and_the_model_take_a_short_path():
    short = Tour(Board(5), ["a1", "b3"])
    assert check(short, paths(Board(5)))
    assert not check(short, Problem(Board(5)))
    assert "c3 is never visited" in check(short, paths(Board(5), Before("a1", "c3"))).fault
    assert build_model(paths(Board(5))).skips_squares


@pytest.mark.parametrize("board", [Board(3), Board(6)], ids=str)
def test_the_audit_finds_a_rule_that_forgets_the_squares_left_out(board):
    early = OwnRule(lambda model: model.cp.add(model.step("b3") <= 5), lambda at: "b3" in at[:5])
    report = audit(paths(board, early), time_limit=None)
    assert "constrain allows this tour" in report.reason
    assert "b3" not in report.tour


def test_the_audit_holds_complete_facts_to_short_paths():
    rule = OwnRule(lambda model: model.cp.add(model.visits("a1") == 1), lambda at: "a1" in at)
    rule.facts = lambda board: Facts(complete=True)
    assert "complete=True" in audit(paths(Board(3), rule)).reason
    assert audit(paths(Board(3), Avoid("a1", "b3"), End("c1"), Before("a3", "c3")))
