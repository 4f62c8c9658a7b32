"""Why there is no tour: the rules that are blamed, and the sentence that says so."""

from dataclasses import replace

import oracle
import pytest
from random_problems import by_tours, random_problems, sample
from support import ENGINES, OwnRule

from cp_knight import Board, GaveUpError, LimitError, Problem, solve
from cp_knight.engines import ENGINES as TABLE
from cp_knight.rules import At, Avoid, End, Start, Symmetry, Uncrossed, Use

CHESS = Board(8)


def test_a_rule_that_plays_no_part_is_left_out():
    rules = [Start("a1"), At(2, "c3"), Use("d4", "e6")]
    result = solve(Problem(CHESS, rules=rules))
    assert result.clash == tuple(rules[:2])
    assert result.reason.startswith("--start a1 and --at 2=c3 cannot hold together")
    assert "d4" not in result.reason


def test_closed_is_named_only_if_it_plays_a_part():
    assert "--closed and --avoid" in solve(Problem(CHESS, True, [Avoid("a1", "b3")])).reason
    assert "--closed" not in solve(Problem(CHESS, True, [Uncrossed()])).reason


def test_a_board_without_tours_blames_no_rule():
    result = solve(Problem(Board(4), rules=[Use("a1", "b3")]))
    assert result.clash == ()
    assert "whatever the rules" in result.reason


def why_impossible(problem):
    """A kind for `sample`."""
    if by_tours(problem) != "none":
        return "possible"
    if oracle.listings(replace(problem, closed=not problem.closed)):
        return "only as a loop" if problem.closed else "only as an open tour"
    return "by its rules" if oracle.listings(replace(problem, rules=())) else "by its board"


@pytest.mark.parametrize("engine", ENGINES)
def test_a_clash_is_impossible_and_minimal_and_its_reason_is_true(engine):
    wanted = {"only as a loop": 6, "only as an open tour": 4, "by its rules": 20, "by its board": 4}
    routes = set()
    for problem in sample(random_problems(0, most_rules=4), why_impossible, wanted):
        result = solve(problem, engine=engine)
        assert result.status == "impossible", problem
        routes.add(result.route)
        clash, claim = result.clash, result.reason.partition(": ")[0]
        assert not oracle.listings(replace(problem, rules=clash))
        for place in range(len(clash) if result.route != "proof" else 0):
            assert oracle.listings(replace(problem, rules=clash[:place] + clash[place + 1 :]))
        # A beginning is quoted only as far as its first dead step.
        assert all(str(rule).partition(",")[0] in claim for rule in clash)
        # A claim that does not name this kind of tour is a claim about the other kind as well.
        if ("closed" if problem.closed else "open") not in claim:
            assert not oracle.listings(Problem(problem.board, not problem.closed, clash)), claim
    assert len(routes) == 2


def no_open_tour():
    rule = OwnRule(lambda model: model.cp.add(model.closed))
    rule.violations = lambda tour: [] if tour.closed else ["it is open"]
    return rule


@pytest.mark.parametrize(
    "problem",
    [
        Problem(Board(6), rules=[Symmetry("quarter-turn")]),
        Problem(Board(6), rules=[Symmetry("half-turn")]),
        Problem(Board(6), rules=[Use("a1", "b3"), Start("a1"), End("b3")]),
        Problem(Board(3, 3, ["b2"]), rules=[no_open_tour()]),
    ],
    ids=lambda problem: str(problem.rules[0]),
)
def test_open_is_said_when_only_open_tours_are_ruled_out(problem):
    assert solve(replace(problem, closed=True)).status == "found"
    result = solve(problem)
    assert result.status == "impossible"
    assert "open" in result.reason.partition(": ")[0]


LARGE_CLASH = """
size = "102"
closed = true
holes = [
    "ao41", "ao47", "ao53", "au41", "au47", "au53", "ba41", "ba47", "ba53", "bg41", "bg47",
    "bg53", "bm41", "bm47", "bm53", "bs41", "bs47", "by41", "by47", "ce41", "ce47", "r23",
    "r25", "s20", "s24", "t19", "t21", "t25", "t27", "u22", "u26", "v19", "v21", "v27", "w20",
    "w24", "x23", "x25", "y22", "y26", "z23", "z25"
]
use = ["v23-x22", "w22-y23"]
at = ["50=t23", "51=v22"]
"""


def test_a_verdict_stands_though_a_variant_of_its_problem_is_past_a_limit(cli, tmp_path):
    (path := tmp_path / "clash.toml").write_text(LARGE_CLASH)
    outcome = cli("solve", path)
    assert (outcome.code, outcome.out) == (1, "")
    assert outcome.err.startswith("impossible: ")
    assert "--use" in outcome.err


def test_a_verdict_stands_though_a_rule_serves_only_closed_tours():
    def constrain(model):
        if not model.closed:
            raise NotImplementedError("this rule is for loops")
        model.cp.add(model.edge("a1", "b3") == 0)

    rule = OwnRule(constrain, lambda path: {"a1", "b3"} not in oracle.edges(path, True))
    result = solve(Problem(Board(5, 6), True, [rule]))
    assert (result.status, result.clash) == ("impossible", (rule,))


def test_the_solver_shrinks_what_the_proofs_cannot_see():
    rules = [Use("a1", "b3"), At(9, "c3"), Avoid("d4", "b5"), Symmetry("half-turn")]
    result = solve(Problem(Board(5), rules=rules))
    assert (result.route, result.clash) == ("circuit", (At(9, "c3"), Symmetry("half-turn")))


@pytest.mark.parametrize("error", [GaveUpError, LimitError, MemoryError])
def test_a_set_that_could_not_be_shrunk_says_so(monkeypatch, error):
    problem = Problem(Board(5), rules=[Start("a1"), Uncrossed()])
    answers = [TABLE["cp-sat"].find]

    def only_the_first(*arguments):
        if not answers:
            raise error
        return answers.pop()(*arguments)

    monkeypatch.setattr(TABLE["cp-sat"], "find", only_the_first)
    result = solve(problem, engine="cp-sat")
    assert (result.status, result.clash) == ("impossible", problem.rules)
    assert "may not be minimal" in result.reason
