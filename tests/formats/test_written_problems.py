import shlex
from dataclasses import dataclass, replace
from itertools import islice

import pytest
from random_problems import random_problems

from cp_knight import Board, InputError, Problem, load_model, read_board
from cp_knight.cli.arguments import parse
from cp_knight.cli.request import Request
from cp_knight.formats.settings import apply
from cp_knight.formats.write_problem import flags_of, settings_of, write_drawing, write_toml
from cp_knight.rules import At, Begin, Magic, Use
from cp_knight.values.facts import LAST_STEP


def meaning(problem):
    """The problem, whichever rules pin its steps."""
    last = LAST_STEP if problem.may_skip else len(problem.board)
    pins = {(last if step == LAST_STEP else step, square) for step, square in problem.facts.pins}
    others = {rule.part for rule in problem.records if not rule.facts.pins}
    return problem.board, problem.closed, problem.may_skip, pins, others


def by_its_comment(text, path):
    path.write_text(text)
    comment = text.partition("\n")[0].partition("# solve with ")[2]
    return Request(parse(["--board", str(path), *shlex.split(comment)]), None).settings


@pytest.mark.parametrize("may_skip", [False, True])
def test_what_is_written_reads_back(may_skip, tmp_path):
    written = 0
    for drawn in islice(random_problems(5, most_rules=3), 30):
        problem = replace(drawn, may_skip=may_skip)
        try:
            toml = write_toml(problem)
        except InputError as error:
            if "takes only one value" in str(error):
                continue
            raise
        written += 1
        (tmp_path / "p.toml").write_text(toml)
        assert meaning(load_model(tmp_path / "p.toml")) == meaning(problem)
        text = write_drawing(problem, flags_of(settings_of(problem)))
        read = apply(by_its_comment(text, tmp_path / "p.txt"), Problem())
        assert meaning(read) == meaning(problem)
    assert written > 25


def test_clues_that_look_like_labels_get_real_ones(caplog):
    board = Board(4, leaper="king")
    problem = Problem(board, rules=[Begin("a1", "a2", "a3", "a4"), At(16, "d1")])
    text = write_drawing(problem, [])
    assert text.split()[-4:] == list("abcd")
    assert meaning(read_board(text, leaper="king")) == meaning(problem)
    assert caplog.messages == ["the drawing is a 4x4 board with 0 holes and 5 clues"]


def test_a_long_beginning_is_drawn_in_full():
    squares = [f"{file}1" for file in "abcdefghijk"]
    problem = Problem(Board(12, 1, leaper="wazir"), rules=[Begin(*squares)])
    assert settings_of(problem) == {"leaper": "wazir"}
    assert write_drawing(problem, []).split() == [*map(str, range(1, 12)), "."]


def test_a_square_may_be_in_capitals():
    assert settings_of(Problem(rules=[Use("A1", "b3"), At(3, "C1")])) == {"use": ["A1-b3"]}


@dataclass(frozen=True)
class UseOfMine(Use):
    """Its words are those of the built-in rule, but it need not mean the same."""


@pytest.mark.parametrize(
    ("rules", "cause"),
    [([UseOfMine("a1", "b3")], "no key"), ([Magic("ranks"), Magic("files")], "only one value")],
)
def test_a_rule_that_would_not_read_back_is_refused(rules, cause):
    with pytest.raises(InputError, match=cause):
        write_toml(Problem(rules=rules))
