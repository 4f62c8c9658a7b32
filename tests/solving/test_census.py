"""`census` and `count --by`: in one sweep, or by listing."""

import json
from collections import Counter

import oracle
import pytest
from support import EXERCISES, PRISM, OwnRule

from cp_knight import Board, InputError, Longest, Minimize, Problem, Tour, census, count, load_model
from cp_knight.cli.output import Output
from cp_knight.measures import Angles, Crossings, Moves, Turns
from cp_knight.rules import Before, Start

CLOSED_6X6 = Problem(Board(6), closed=True)
BY_RIGHT = [402, 1016, 1160, 1328, 1648, 1384, 1244, 792, 482, 296, 76, 32, 2]


@pytest.mark.parametrize(
    ("problem", "kind", "first", "counts"),
    [
        (Problem(Board(5)), "straight", 0, [496, 328, 32, 8]),
        (CLOSED_6X6, "straight", 0, [3180, 4504, 1816, 344, 18]),
        (CLOSED_6X6, "right", 4, BY_RIGHT),
        (Problem(Board(6)), "straight", 0, [768600, 1384352, 876952, 252232, 35136, 1688]),
    ],
)
def test_known_values(problem, kind, first, counts):
    found = census(problem, Angles(kind), undirected=True)
    assert type(found) is dict
    assert list(found.items()) == list(enumerate(counts, start=first))


@pytest.mark.parametrize("measure", [Turns(), Moves(), Crossings(), Angles("acute")], ids=str)
@pytest.mark.parametrize(("closed", "may_skip"), [(False, False), (False, True), (True, True)])
def test_each_engine_agrees_with_the_oracle(measure, closed, may_skip):
    problem = Problem(Board(3, 2, leaper="king"), closed, may_skip=may_skip)
    paths = oracle.listings(problem)
    expected = Counter(oracle.value(measure, problem.board, path, closed) for path in paths)
    for engine in ("auto", "warnsdorff"):
        assert census(problem, measure, engine=engine) == expected


def step_of_b2(model):
    return model.step("b2")


def test_a_measure_on_steps_is_listed():
    problem = Problem(PRISM, rules=[Before("a1", "c2")])
    expected = Counter(path.index("b2") + 1 for path in oracle.listings(problem))
    assert census(problem, step_of_b2) == expected


def test_a_measure_with_a_direction_is_refused_only_where_both_directions_count():
    with pytest.raises(InputError, match=r"step_of_b2 is . on one tour and . on its reverse"):
        census(Problem(PRISM), step_of_b2, undirected=True)
    from_a1 = Problem(PRISM, rules=[Start("a1")])
    assert census(from_a1, step_of_b2, undirected=True) == census(from_a1, step_of_b2)


def test_a_measure_that_is_left_open_is_refused():
    problem = load_model(EXERCISES / "last_corner.py")
    with pytest.raises(InputError, match="last_corner can be anything from"):
        census(problem, problem.goal.measure)


def test_no_tours_make_an_empty_census(cli):
    assert census(Problem(Board(4)), Turns()) == {}
    outcome = cli("count --size 4 --by turns")
    assert (outcome.code, outcome.out) == (0, "")
    assert outcome.err.startswith("impossible")


def test_the_command(cli, monkeypatch):
    flags = "count --size 5 --undirected --by straight"
    assert cli(flags).out == "0 496\n1 328\n2 32\n3 8\n"
    result = json.loads(cli(f"{flags} --format json").out)
    assert (result["count"], result["by"]) == (864, {"0": 496, "1": 328, "2": 32, "3": 8})
    monkeypatch.setattr(Output, "is_a_terminal", True)
    assert cli(flags).out.splitlines()[::3] == ["0 496 " + "#" * 40, "3   8 #"]


@pytest.mark.parametrize("flag", ["--limit 5", "--estimate"])
def test_what_would_be_no_census_is_refused(cli, flag):
    outcome = cli(f"count --size 5 --by turns {flag}")
    assert (outcome.code, outcome.out) == (2, "")
    assert flag.split()[0] in outcome.err


def test_distinct_tours_by_a_symmetric_measure(cli):
    swept, listed = (
        cli(
            f"count --size 4x5 --open --distinct --by blunt --engine {engine}",
            EXERCISES / "blunt.py",
        )
        for engine in ("frontier", "warnsdorff")
    )
    assert swept.out == listed.out
    assert sum(int(line.split()[1]) for line in swept.out.splitlines()) == 22


def test_a_lopsided_measure_is_refused_only_where_it_differs_within_a_class(cli, tmp_path):
    path = tmp_path / "lopsided.py"
    path.write_text(
        "from cp_knight import Board, Problem\nproblem = Problem(Board(3, 4))\n"
        "def corner(model): return model.edge('a1', 'c2')\n"
    )
    outcome = cli("count --distinct --by corner", path)
    assert (outcome.code, outcome.out) == (2, "")
    assert "on its image, so a census by it cannot take the two as one" in outcome.err
    assert cli("count --distinct --by corner --use a1-c2", path).out == "1 3\n"


def test_a_census_passes_over_the_goal(cli):
    fewest = Problem(Board(3, 4), goal=Minimize(Turns()))
    assert census(fewest, Turns()) == census(Problem(Board(3, 4)), Turns()) != {}
    assert census(Problem(Board(3), goal=Longest()), Moves()) == {0: 9} | dict.fromkeys(
        range(1, 8), 16
    )
    outcome = cli("count --size 5 --open --by acute", EXERCISES / "fewest_acute.py")
    assert outcome.out == cli("count --size 5 --by acute").out != ""


class FewOfThree:
    """A rule, and a measure that uses the sum that the rule has made."""

    moves = (("b2", "d3"), ("b2", "c4"), ("b2", "d1"))

    def constrain(self, model):
        self.used = sum(model.edge(*move) for move in self.moves)
        model.cp.add(self.used <= 2)

    def violations(self, tour):
        return ["all three"] if self.value(tour) > 2 else []

    def expression(self, model):
        return self.used

    def value(self, tour):
        return sum(tour.uses(*move) for move in self.moves)


def test_a_measure_or_a_rule_may_use_what_another_rule_has_made():
    few = FewOfThree()
    assert census(Problem(Board(4, 5), rules=[few]), few) == {1: 136, 2: 28}
    both = OwnRule(
        lambda model: model.cp.add(few.used == 2),
        lambda path: few.value(Tour(Board(4, 5), path)) == 2,
    )
    assert count(Problem(Board(4, 5), rules=[few, both]), engine="frontier") == 28


def test_a_census_that_gives_up_advises_no_estimate(cli):
    outcome = cli("count --size 9 --by straight --engine frontier --time-limit 0.5")
    assert (outcome.code, "--estimate" in outcome.err) == (3, False)
