import shlex

import pytest

from cp_knight.cli.console import Console

MINE = '''
from cp_knight import Board, Problem
from cp_knight.rules import Start

class CentreLate:
    """The centre comes after step 6."""
    def constrain(self, model):
        model.cp.add(model.step("b2") > 6)
    def violations(self, tour):
        return ["it is early"] if tour.step("b2") <= 6 else []

def problem(side):
    return Problem(Board(side, leaper="king"), True, [CentreLate(), Start("c3")])
'''
KING = "make-puzzle --size 3 --leaper king"


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "my model.py").write_text(MINE)


def solutions(cli, text):
    options = shlex.split(text.partition("\n")[0].partition("# solve with ")[2])
    outcome = cli("list --board -", *options, stdin=text)
    assert not outcome.err
    return outcome.out.splitlines()


@pytest.mark.parametrize(
    "options",
    [
        "--size 3x4",
        "--size 1",
        "--size 3 --leaper king --closed --use a1-b2 --before c3,a3",
        "--size 3 --leaper 0,1+0,2 --holes a3,b3 --wrap cylinder --may-skip",
    ],
)
def test_each_form_is_the_same_puzzle(cli, options, tmp_path):
    made = cli(f"make-puzzle {options}")
    assert (made.code, made.err) == (0, "")
    [solution] = solutions(cli, made.out)
    assert cli(f"make-puzzle {options} -o p.toml").code == 0
    assert cli("list p.toml").out.splitlines() == [solution]
    assert cli(f"make-puzzle {options} -o p.svg").code == 0
    assert (tmp_path / "p.svg").read_text() == cli("draw --model p.toml").out


def test_a_rule_of_ones_own_stays_in_its_model(cli, tmp_path):
    model = ["my model.py", "--set", "side=3", "--open", "--start", "a1"]
    text = cli("make-puzzle", *model).out
    assert text.startswith("# solve with 'my model.py' --set side=3 --open --start a1")
    assert len(solutions(cli, text)) == 1
    assert "The centre comes after step 6" in cli("draw --model", *model, stdin=text).out

    refused = cli("make-puzzle -o p.toml --time-limit 0", *model)
    assert refused.code == 2
    assert "CentreLate cannot be written" in refused.err
    assert not (tmp_path / "p.toml").exists()


@pytest.mark.parametrize(
    ("options", "code", "words"),
    [
        ("--closed", 1, "impossible: the 9x9 board has no closed tour"),
        ("--time-limit 0", 3, "gave up"),
        ("fewest-turns", 2, "goal"),
        ("--clues -1", 2, "number of clues"),
    ],
)
def test_without_a_puzzle_the_file_is_left_alone(cli, options, code, words, tmp_path):
    (tmp_path / "p.txt").write_text("old")
    outcome = cli(f"make-puzzle {options} -o p.txt")
    assert (outcome.code, (tmp_path / "p.txt").read_text()) == (code, "old")
    assert words in outcome.err


def test_too_few_clues_get_a_note(cli):
    outcome = cli(f"{KING} --clues 1")
    assert (outcome.code, outcome.out) == (0, cli(KING).out)
    assert outcome.err.startswith("note: the puzzle has")


def test_ctrl_c_prints_the_puzzle_so_far(cli, monkeypatch):
    def progress(self, state):
        if state == "8 clues":
            raise KeyboardInterrupt

    monkeypatch.setattr(Console, "progress", progress)
    outcome = cli(KING)
    assert (outcome.code, outcome.out.count(".")) == (130, 1)
    assert "interrupted; the puzzle has one solution" in outcome.err
    assert len(solutions(cli, outcome.out)) == 1


def test_draw_takes_a_board_and_then_its_solution(cli, tmp_path):
    text = cli("make-puzzle --size 3x4").out
    (tmp_path / "p.txt").write_text(text)
    puzzle = cli("draw p.txt")
    assert puzzle.code == 0
    assert cli("draw --board p.txt") == cli("draw --board -", stdin=text) == puzzle
    assert cli("draw p.txt --closed").out != puzzle.out

    tour = cli("--board p.txt").out
    solution = cli("draw --board p.txt", stdin=tour).out
    assert solution == cli("--board p.txt --format svg").out
    assert "was a clue" in solution
    assert "was a clue" not in cli("draw", stdin=tour).out
    assert cli("draw --size 5").code == 2


@pytest.mark.parametrize(
    ("text", "options", "heading"),
    [
        ("3 12 1\n. . 4\n. . .\n. . .", "", "4 clues"),
        ("# 10 9 8\n11 15 13 7\n1 12 14 6\n2 3 4 .", "--leaper king", "14 clues"),
        ("2 3 .\n1 6 .\n. 7 5", "--leaper king --may-skip --end b1", "6 clues"),
        ("2 3 .\n1 6 4\n. 7 5", "--leaper king --may-skip --end b1", "Path of 6 moves"),
        ("1 4 7\n6 . 2\n3 8 5", "", "Open tour"),
    ],
)
def test_draw_tells_many_clues_from_a_tour(cli, text, options, heading):
    assert f"<title>{heading} on" in cli(f"draw {options}", stdin=text).out


def test_leaving_out_a_puzzles_options_gets_a_note(cli, tmp_path):
    path = tmp_path / "puzzle.txt"
    cli("make-puzzle --size 4 --leaper king --closed -o", path)
    note = "note: the drawing says to solve it with --leaper king --closed\n"
    assert cli("count --leaper king --board", path).err == note
    assert cli("count --leaper king --closed --board", path).err == ""


def test_a_model_file_in_the_place_of_another_file_gets_the_cure(cli, tmp_path):
    path = tmp_path / "puzzle.toml"
    cli("make-puzzle --size 3x4 -o", path)
    assert "name it without --board" in cli("--board", path).err
    path.write_text('goal = "first"\n')
    assert "after --model" in cli("check", path).err
    assert "after --model" in cli("check", path, "tour.txt").err
