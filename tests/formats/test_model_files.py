import sys

import pytest
from support import ROOT

from cp_knight import (
    Board,
    InputError,
    Problem,
    RuleError,
    bundled_models,
    count,
    load_model,
    solve,
)
from cp_knight.formats.model_file import read_model
from cp_knight.rules import At, Avoid, Before, End, Start, Symmetry, Use


def test_every_model_file_is_bundled_with_a_description():
    models = bundled_models()
    assert len(models) == len(list((ROOT / "models").glob("[!_]*"))) >= 8
    assert all(models.values())


@pytest.mark.parametrize("name", bundled_models())
def test_a_model_does_what_it_expects(name):
    problem, expected = load_model(name), read_model(name).settings["expect"]
    result = solve(problem)
    assert result.status == expected["status"]
    assert result.objective == expected.get("objective")
    if "count" in expected:
        assert count(problem) == expected["count"]


@pytest.fixture
def model(tmp_path):
    def write(text, name="model.toml", encoding="utf-8"):
        (tmp_path / name).write_text(text, encoding)
        return tmp_path / name

    return write


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_model_of_version_1(model, encoding):
    text = """
        version = 1
        description = "Every kind of key"
        size = "6x8"
        holes = ["a1", "b1,c1"]
        leaper = [2, 1]
        wrap = "cylinder"
        closed = true
        start = "A2"
        end = "b4"
        at = { 5 = "c3" }
        use = "d4-e6"
        avoid = ["d4-f5"]
        before = ["a3,a4"]
        symmetry = "half-turn"
        magic = false
        time-limit = "none"
    """
    rules = [Start("a2"), End("b4"), At(5, "c3"), Use("d4", "e6"), Avoid("d4", "f5")]
    rules += [Before("a3", "a4"), Symmetry("half-turn")]
    expected = Problem(Board(6, 8, ["a1", "b1", "c1"], wrap="cylinder"), True, rules)
    assert load_model(model(text, encoding=encoding)) == expected


def test_a_drawing_is_found_beside_its_model(model):
    model("ooo\no@o\nooo", "ring.txt")
    assert load_model(model('board = "ring.txt"\nlegend = "hole=@"')).board == Board(3, 3, ["b2"])


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("clsoed = true", "unknown key 'clsoed'; did you mean closed"),
        ('closed = "yes"', "closed must be true or false"),
        ("size = 8.5", "size must be"),
        ("size = [[4, 5]]", "size must be"),
        ("leaper = [[0, 3], [2]]", r"two whole numbers.*not \[2\]"),
        ("leaper = [[0, 3], 2, 2]", "two whole numbers"),
        ("leaper = [[0, 3, 1]]", "two whole numbers"),
        ('leaper = [[0, "3"]]', "two whole numbers"),
        ("leaper = [[true, 2]]", "two whole numbers"),
        ("leaper = [[]]", "two whole numbers"),
        ("at = [25]", "at must be"),
        ("version = 2\nnew = 1", "version 2"),
        ("", "empty"),
        ('version = "1"', "version must be a whole number"),
        ("size = ", "not valid TOML"),
        ('board = "missing.txt"', "cannot read"),
        ('start = "z1"', "off the 9x9"),
        ('minimize = "turn"', "did you mean turns"),
        ("size = " + "[" * 5000, "nested"),
        ("a." * 5000 + "a = 1", "nested"),
    ],
    ids=lambda value: value[:20],
)
def test_a_faulty_model_is_named(model, text, words):
    with pytest.raises(InputError, match=words):
        load_model(model(text))


def test_a_python_model_must_define_a_problem_and_not_raise(model):
    with pytest.raises(InputError, match="must define"):
        load_model(model("puzzle = 1", "model.py"))
    for code, words in (
        ("\n1 / 0", r"ZeroDivisionError.*model\.py, line 2"),
        ("def", "SyntaxError"),
        ("raise SystemExit(1)", "SystemExit"),
    ):
        with pytest.raises(RuleError, match=words):
            load_model(model(code, "model.py"))


def test_flags_override_a_model_or_add_to_it(cli):
    assert cli("count fixed-start --start a1").out == "304\n"
    assert int(cli("count fixed-start --end a1").out) == 16
    assert len(cli("closed --size 5 --open").out.split()) == 25
    assert cli("two-halves --start e4").out.startswith("e4\n")
    assert len(cli("puzzle --size 6").out.split()) == 36


@pytest.mark.parametrize("when", ["at once", "while solving"])
def test_a_python_model_imports_the_file_beside_it(cli, model, monkeypatch, when):
    monkeypatch.setattr(sys, "path", list(sys.path))
    neighbour = f"beside_{when.replace(' ', '_')}"
    model("START = 'a1'", f"{neighbour}.py")
    text = f"""
from cp_knight import Board, Problem
{f"import {neighbour}" if when == "at once" else ""}

class Mine:
    def constrain(self, model):
        import {neighbour}
        model.cp.add(model.starts_at({neighbour}.START) == 1)

    def violations(self, tour):
        return [] if tour[0] == "a1" else ["it starts elsewhere"]

problem = Problem(Board(3, 4), rules=[Mine()])
"""
    outcome = cli("count", model(text, "model.py"))
    assert (outcome.code, outcome.out) == (0, "2\n"), outcome.err


def test_two_python_models_each_get_their_own_neighbour(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    for side in (5, 6):
        (folder := tmp_path / str(side)).mkdir()
        (folder / "my_sizes.py").write_text(f"SIDE = {side}")
        (folder / "model.py").write_text(
            "from my_sizes import SIDE\nfrom cp_knight import *\nproblem = Problem(Board(SIDE))"
        )
        assert load_model(folder / "model.py").board == Board(side)


def test_load_model_says_which_solving_options_it_leaves_out(model, caplog):
    path = model('size = 5\nbegin = ["a1", "b3"]\nseed = 3\nparam = { cp_model_presolve = true }')
    assert [str(rule) for rule in load_model(path).rules] == ["--begin a1,b3"]
    assert "leaves out seed and param" in caplog.text


@pytest.fixture
def function(model, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    return lambda code: model(f"from cp_knight import *\n{code}", "model.py")


def test_keywords_go_to_a_models_function(function):
    path = function("def problem(width, *, height=4): return Problem(Board(width, height))")
    assert load_model(path, width=3).board == Board(3, 4)
    assert load_model(path, width=3, height=7).board == Board(3, 7)
    with pytest.raises(InputError, match="needs a value for width"):
        load_model(path)
    with pytest.raises(InputError, match=r"no setting 'side'.*takes width and height"):
        load_model(path, width=3, side=3)
    with pytest.raises(InputError, match="takes none"):
        load_model("contest", size=3)


def test_the_file_may_be_given_by_its_keyword(function):
    path = function("def problem(side=6): return Problem(Board(5, side))")
    assert load_model(model="contest") == Problem()
    assert load_model(model=path, side=7).board == Board(5, 7)


@pytest.mark.parametrize(
    ("code", "error", "words"),
    [
        ("def problem(k=0): 1 / k", RuleError, r"problem\(k=0\) raised ZeroDiv.*py, line 2"),
        ("def problem(k): raise SystemExit", RuleError, "SystemExit"),
        ("def problem(k): Problem()", InputError, "must return a cp_knight.Problem, not None"),
        ("problem = Problem", InputError, "must define"),
    ],
)
def test_a_faulty_function_is_named(function, code, error, words):
    with pytest.raises(error, match=words):
        load_model(function(code), k=0)


def test_a_function_imports_the_file_beside_it(function, model):
    path = function("def problem():\n  import my_side\n  return Problem(Board(my_side.SIDE))")
    model("SIDE = 7", "my_side.py")
    assert load_model(path).board == Board(7)


@pytest.mark.parametrize("leaper", ["[[0, 3], [2, 2]]", '"0,3+2,2"'])
def test_a_piece_with_several_leaps(model, leaper):
    board = load_model(model(f"size = 10\nleaper = {leaper}")).board
    assert board == Board(10, leaper=[(0, 3), (2, 2)])
