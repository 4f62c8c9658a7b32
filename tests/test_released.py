"""What releases 1.0.0 to 1.3.0 promised. A later one may add to it, and take nothing away."""

import dataclasses
import inspect
import json
import re

import pytest
from support import EXAMPLE, ROOT

import cp_knight
from cp_knight import (
    Board,
    Longest,
    Minimize,
    Problem,
    Tour,
    bundled_models,
    check,
    load_model,
    measures,
    read_board,
    read_tour,
    read_tours,
    rules,
    write_tour,
)
from cp_knight.measures import Turns
from cp_knight.rules import At, Begin, End, Start, Symmetry, Uncrossed, Use

# The models are those that the releases install, and their command lines wrote the tours.
RELEASED = ROOT / "tests" / "released"
STREAM = "problem, *, undirected=False, limit=None, engine='auto'"
SIGNATURES = {
    cp_knight: {
        "Board": "width, height=None, holes=(), leaper=(1, 2), wrap=None",
        "Facts": "*, pins=(), used=(), avoided=(), order=(), no_open_tour=None,"
        " no_closed_tour=None, reads_steps=False, symmetric=False, complete=False",
        "First": "",
        "Interrupted": "result",
        "Longest": "",
        "Maximize": "measure",
        "Minimize": "measure",
        "Problem": "board=..., closed=False, rules=(), goal=None",
        "Result": "*, status, tour=None, reason=None, clash=(), engine='', route=None,"
        " seconds=0.0, branches=0, objective=None, bound=None",
        "Tour": "board, squares, closed=False",
        "Verdict": "*, fault=None, turns=None, crossings=None",
        "bundled_models": "",
        "check": "tour, problem=None",
        "compare": "problem",
        "count": STREAM,
        "draw": "tour, *, title=None, animate=False",
        "load_model": "model",
        "read_board": "data, legend=None",
        "read_tour": "data, board=None, *, convention=None, legend=None",
        "solve": "problem, *, engine='auto'",
        "starts": "problem, *, engine='auto'",
        "tours": STREAM,
        "write_tour": "tour, format='listing', *, convention=None",
    },
    rules: {
        "At": "step, square",
        "Avoid": "a, b",
        "Before": "earlier, later",
        "End": "square",
        "Magic": "",
        "Start": "square",
        "Symmetry": "turn",
        "Uncrossed": "",
        "Use": "a, b",
    },
    measures: {"Crossings": "", "Turns": ""},
}


# What 1.1.0 added or extended.
SIGNATURES_1_1 = {
    cp_knight: {
        "Audit": "*, agrees, tour=None, reason, tried=(), seconds=0.0",
        "Estimate": "value, low, high",
        "Facts": "*, least=None, most=None",
        "Result": "*, status, statistics=...",
        "audit": "problem",
        "build_model": "problem, *, hint=None",
        "count": "problem, *, distinct=False",
        "estimate": "problem, *, undirected=False, engine='auto'",
        "read_board": "data, legend=None, *, leaper=(1, 2)",
        "read_tours": "data, board=None, *, convention=None, legend=None",
    },
    rules: {"Begin": "*squares", "Magic": "lines=None"},
}

# And 1.2.0.
SIGNATURES_1_2 = {
    cp_knight: {
        "Problem": "board=..., closed=False, rules=(), goal=None, may_skip=False",
        "load_model": "model, **keywords",
    },
    measures: {"Moves": ""},
}

# And 1.3.0.
SIGNATURES_1_3 = {
    cp_knight: {
        "read_tour": "data, board=None, *, notation=None",
        "read_tours": "data, board=None, *, notation=None",
        "census": "problem, measure, undirected=False, *, engine='auto'",
        "make_puzzle": "problem, clues=None, *, engine='auto'",
    },
    rules: {"Require": "measure, least=None, most=None"},
    measures: {"Angles": "kind"},
}


@pytest.mark.parametrize(
    ("module", "name", "signature"),
    [
        (module, name, signature)
        for release in (SIGNATURES, SIGNATURES_1_1, SIGNATURES_1_2, SIGNATURES_1_3)
        for module in release
        for name, signature in release[module].items()
    ],
)
def test_arguments_keep_their_names_order_and_defaults(module, name, signature):
    assert name in module.__all__
    released = inspect.signature(eval(f"lambda {signature}: None")).parameters
    now = inspect.signature(getattr(module, name)).parameters
    for place, old in enumerate(released.values()):
        new = now[old.name]
        if old.kind == old.VAR_KEYWORD:
            assert new.kind == old.kind
        elif old.kind != old.KEYWORD_ONLY:
            assert (list(now).index(old.name), new.kind) == (place, old.kind)
        if old.default not in (old.empty, ...):
            assert new.default == old.default
    for new in (now[added] for added in now.keys() - released.keys()):
        assert new.default is not new.empty or new.kind in (new.VAR_KEYWORD, new.VAR_POSITIONAL)


@pytest.mark.parametrize("name", ["solve", "count", "tours", "starts", "compare"])
def test_the_solving_keywords(name):
    states = []
    keywords = {"time_limit": None, "seed": 1, "workers": 1, "progress": states.append}
    answer = getattr(cp_knight, name)(Problem(Board(3, 4)), **keywords)
    assert list(answer) if name in ("tours", "starts") else answer
    assert {isinstance(state, str) for state in states} == {True}


@pytest.mark.parametrize(
    "name", ["solve", "count", "estimate", "tours", "starts", "compare", "audit"]
)
def test_the_solver_keywords(name):
    keywords = {"time_limit": 30, "seed": 1, "workers": 1, "progress": None}
    keywords |= {"parameters": {"linearization_level": 0}, "log": [].append}
    keywords["hint"] = SEVERAL[0].split()
    answer = getattr(cp_knight, name)(Problem(Board(3, 4), rules=[Start("a1")]), **keywords)
    assert list(answer) if name in ("tours", "starts") else answer


FIELDS = {
    cp_knight.Audit: "agrees tour reason tried seconds",
    cp_knight.Estimate: "value low high",
    cp_knight.Board: "width height holes leaper wrap",
    cp_knight.Problem: "board closed rules goal may_skip",
    cp_knight.Tour: "board closed",
    cp_knight.Result: "status tour reason clash engine route seconds branches objective bound"
    " statistics",
    cp_knight.Verdict: "fault turns crossings",
    cp_knight.Facts: "pins used avoided order no_open_tour no_closed_tour reads_steps symmetric"
    " complete least most",
    cp_knight.Minimize: "measure",
    cp_knight.Maximize: "measure",
    **{getattr(rules, name): text.replace(",", "") for name, text in SIGNATURES[rules].items()},
    rules.Begin: "squares",
    rules.Magic: "lines",
    rules.Require: "measure least most",
    measures.Angles: "kind",
}


@pytest.mark.parametrize("kind", FIELDS, ids=lambda kind: kind.__name__)
def test_dataclass_fields(kind):
    released = FIELDS[kind].split()
    assert [field.name for field in dataclasses.fields(kind) if field.name in released] == released


def test_members_and_defaults():
    members = {
        cp_knight.Board: "__len__ squares neighbours edges coordinates square_at bends angle",
        cp_knight.Problem: "with_rules without_goal",
        cp_knight.Tour: "step moves uses _repr_svg_",
        cp_knight.Verdict: "valid",
        cp_knight.Model: "move edge bend step at starts_at ends_at visits decode",
        cp_knight.Estimate: "exact",
        cp_knight.Rule: "constrain violations",
        cp_knight.Measure: "expression value",
    }
    for kind, names in members.items():
        assert set(names.split()) <= set(dir(kind))
    assert {"found", "optimal", "impossible", "unknown"} <= set(cp_knight.Status)
    assert Problem() == Problem(Board(9, 9, (), (1, 2), None), False, (), None)


@pytest.mark.parametrize(
    ("name", "bases"),
    [
        ("KnightError", [Exception]),
        ("InputError", [cp_knight.KnightError, ValueError]),
        ("LimitError", [cp_knight.InputError]),
        ("InvalidTourError", [cp_knight.KnightError, ValueError]),
        ("GaveUpError", [cp_knight.KnightError]),
        ("RuleError", [cp_knight.KnightError]),
        ("EngineError", [cp_knight.KnightError]),
        ("Interrupted", [KeyboardInterrupt]),
    ],
)
def test_errors_are_caught_as_before(name, bases):
    assert set(bases) <= set(getattr(cp_knight, name).__mro__)


PROBLEM = (
    "--size --holes --board --legend --leaper --wrap --closed --open --start --end --at --use"
    " --avoid --before --symmetry --magic --uncrossed --format --begin --semi-magic"
    " --may-skip --set --require"
)
SOLVING = f"{PROBLEM} --time-limit --seed --workers --param --log"
GOALS = "--minimize --maximize --longest --first"
FLAGS = {
    "solve": f"{SOLVING} {GOALS} --engine -o --output --convention --animate --title --hint",
    "count": f"{SOLVING} --engine --undirected --limit -o --output --distinct --estimate --by",
    "list": f"{SOLVING} --engine --undirected --limit -o --output --convention",
    "starts": f"{SOLVING} --engine -o --output",
    "check": f"{PROBLEM} --model --longest --tour --convention --as",
    "draw": f"{PROBLEM} --model --longest --tour --convention -o --output --animate --title --as",
    "make-puzzle": f"{SOLVING} --engine --clues --hint -o --output --title",
    "compare": f"{SOLVING} {GOALS} --sizes --seeds --hint",
    "audit": f"{PROBLEM} {GOALS} --time-limit --seed --hint",
    "export": f"{PROBLEM} {GOALS} --hint -o --output",
    "models": "",
}
FORMATS = {
    "solve": "listing line grid pairs json svg",
    "list": "line listing grid pairs json",
    "draw": "svg",
    "make-puzzle": "text toml svg",
    "export": "text pb",
    **dict.fromkeys(["count", "starts", "check", "compare", "audit"], "text json"),
}


@pytest.mark.parametrize("command", FLAGS)
def test_flags(cli, command):
    usages = re.findall(r"(?m)^  (-.*?)(?:  |$)", cli(command, "--help").out)
    flags = {word.rstrip(",") for usage in usages for word in usage.split()}
    assert {"-h", "--help", "--version", "-v", "--verbose", *FLAGS[command].split()} <= flags


@pytest.mark.parametrize("command", FORMATS)
def test_formats(cli, command):
    (formats,) = re.findall(r"(?m)^  --format (\S+)", cli(command, "--help").out)
    assert set(FORMATS[command].split()) <= set(formats.split("|"))


SOLVE = "version status tour reason engine route seconds statistics"
AUDIT = "version agrees reason tour tried seconds"
STREAMED = "count status reason seconds"
VERDICT = "valid fault turns crossings board closed"


@pytest.mark.parametrize(
    ("line", "code", "keys"),
    [
        ("--size 3x4", 0, f"{SOLVE} board closed"),
        ("--size 3x4 --minimize turns", 0, f"{SOLVE} board closed objective bound"),
        ("--size 3", 1, SOLVE),
        ("--time-limit 0", 3, SOLVE),
        ("count --size 3x4", 0, STREAMED),
        ("count --size 3", 0, STREAMED),
        ("count --time-limit 0", 3, STREAMED),
        ("list --size 3x4", 0, f"{STREAMED} tours"),
        ("list --size 3", 1, f"{STREAMED} tours"),
        ("starts --size 3x4", 0, f"{STREAMED} starts"),
        ("starts --size 3", 1, f"{STREAMED} starts"),
        ("check", 0, VERDICT),
        ("check --closed", 1, VERDICT),
        ("compare --size 3x4", 0, "results"),
        ("compare --sizes 3x4 --seeds 1", 0, "results"),
        ("count --size 3x4 --engine frontier", 0, f"{STREAMED} engine"),
        ("count --size 3x4 --by turns", 0, f"{STREAMED} engine by"),
        ("count --size 3x4 --distinct", 0, f"{STREAMED} engine"),
        ("count --size 3x4 --estimate", 0, f"{STREAMED} engine estimate low high"),
        ("count --estimate --time-limit 0", 3, f"{STREAMED} engine estimate low high"),
        ("audit --size 3x4 --start a1", 0, AUDIT),
        ("audit --start a1 --time-limit 0", 3, AUDIT),
    ],
)
def test_exit_codes_and_json_keys(cli, line, code, keys):
    outcome = cli(line, "--format", "json", stdin=EXAMPLE)
    assert outcome.code == code
    assert set(keys.split()) <= set(json.loads(outcome.out))


def test_the_keys_inside_json(cli):
    board = json.loads(cli("--size 3x4 --format json").out)["board"]
    assert {"width", "height", "holes", "leaper", "wrap"} <= set(board)
    rows = json.loads(cli("compare --size 3x4 --format json").out)["results"]
    assert [row["engine"] for row in rows[:2]] == ["cp-sat", "warnsdorff"]
    for row in rows:
        assert {"status", "reason", "engine", "route", "seconds", "branches"} <= set(row)


@pytest.mark.parametrize(
    ("line", "path", "keys"),
    [
        (
            "--size 3x4",
            ["statistics"],
            "variables constraints conflicts branches solves deterministic_time",
        ),
        ("audit --size 3x4 --start a1", ["tried", 0], "name kept broken exhaustive"),
        (
            "compare --sizes 3x4 --seeds 1",
            ["results", 0],
            "size engine outcomes median_seconds worst_seconds median_branches routes runs",
        ),
        (
            "compare --sizes 3x4 --seeds 1",
            ["results", 0, "runs", 0],
            "seed status reason engine route seconds branches",
        ),
        ("check", ["tours", 1], VERDICT),
    ],
)
def test_the_keys_deep_inside_json(cli, line, path, keys):
    several = (RELEASED / "tours" / "several-line.txt").read_bytes()
    inside = json.loads(cli(line, "--format", "json", stdin=several).out)
    for key in path:
        inside = inside[key]
    assert set(keys.split()) <= set(inside)


def test_the_keys_that_a_model_adds_to_json(cli):
    strip = RELEASED / "models" / "strip.py"
    compared = json.loads(cli("compare --size 3x4 --set length=4 --format json closed", strip).out)
    assert [row["model"] for row in compared["results"][::2]] == ["closed", str(strip)]
    assert compared["differences"]
    paths = RELEASED / "tours" / "paths-line.txt"
    model = RELEASED / "models" / "leaps.toml"
    checked = json.loads(cli("check --leaper knight --format json --model", model, paths).out)
    moves = [len(path.split()) - 1 for path in PATHS]
    assert [checked["objective"], checked["tours"][1]["objective"]] == moves


@pytest.mark.parametrize(
    ("name", "leaper"),
    [
        ("knight", (1, 2)),
        ("wazir", (0, 1)),
        ("camel", (1, 3)),
        ("zebra", (2, 3)),
        ("giraffe", (1, 4)),
        ("king", ((0, 1), (1, 1))),
        ("0,3+2,2", ((0, 3), (2, 2))),
        ([(2, 2), (3, 0)], ((0, 3), (2, 2))),
    ],
)
def test_the_ways_to_give_a_piece(name, leaper):
    assert Board(5, leaper=name).leaper == leaper


@pytest.mark.parametrize(
    "measure", ["turns", "crossings", "moves", "acute", "right", "obtuse", "straight"]
)
def test_the_names_of_the_measures(cli, measure):
    for goal in ("--minimize", "--maximize"):
        assert cli("export --size 3x4", goal, measure).code == 0


def test_an_audit_exits_with_1_if_the_halves_differ(cli, monkeypatch):
    monkeypatch.setattr(Uncrossed, "violations", lambda *_: [])
    assert cli("audit --size 3x4 --uncrossed").code == 1


def test_an_exported_model_names_its_moves(cli):
    outcome = cli("export --size 3x4")
    assert outcome.code == 0
    for name in ("a1->b3", "dummy->a1", "a1->dummy"):
        assert f'"{name}"' in outcome.out


@pytest.mark.parametrize(
    ("error", "code"),
    [(cp_knight.InputError, 2), (ValueError, 70), (KeyboardInterrupt, 130), (BrokenPipeError, 141)],
)
def test_exit_codes_of_failures(cli, monkeypatch, error, code):
    def fail(*_):
        raise error

    monkeypatch.setattr(Board, "__len__", fail)
    assert cli("--size 5").code == code


HOLED = Tour(
    Board(6, 5, ["a1", "f1"]),
    (RELEASED / "tours" / "holed-line.txt").read_text("utf-8").split(),
)


@pytest.mark.parametrize(
    ("name", "form", "convention"),
    [
        ("holed-listing.txt", "listing", None),
        ("holed-line.txt", "line", None),
        ("holed-grid.txt", "grid", None),
        ("holed-grid-column-0-bottom.txt", "grid", "column,0,bottom"),
        ("holed-pairs.txt", "pairs", None),
        ("holed-pairs-row-0-top.txt", "pairs", "row,0,top"),
    ],
)
def test_a_saved_text_reads_and_is_written_as_it_was(name, form, convention):
    text = (RELEASED / "tours" / name).read_text("utf-8")
    assert read_tour(text, HOLED.board, convention=convention) == HOLED
    assert write_tour(HOLED, form, convention=convention) == text


@pytest.mark.parametrize(
    ("name", "problem"),
    [
        ("holed.json", Problem(HOLED.board)),
        ("begun.json", Problem(Board(5), rules=[Begin("a1", "b3")])),
        ("closed.json", Problem(Board(6), closed=True)),
        ("torus.json", Problem(Board(5, 4, leaper=(2, 3), wrap="torus"), closed=True)),
        ("longest.json", Problem(Board(4), rules=[Uncrossed()], goal=Longest())),
        ("king.json", Problem(Board(3, leaper="king"), closed=True)),
        ("leaps.json", Problem(Board(5, leaper="0,3+2,2"))),
        ("shortest.json", Problem(Board(8), rules=[Start("a1"), End("h8")], may_skip=True)),
    ],
)
def test_saved_json_brings_its_board_and_closure(name, problem):
    data = (RELEASED / "tours" / name).read_bytes()
    tour = read_tour(data)
    assert tour == Tour(problem.board, json.loads(data)["tour"], problem.closed)
    assert check(tour, problem)


def test_a_saved_path_that_leaves_squares_out(cli):
    outcome = cli("check --longest --uncrossed", RELEASED / "tours" / "longest-grid.txt")
    assert outcome.out.startswith("valid: an open path of 5 moves on the 4x4 board, a2 to a3")


SEVERAL = ["a1 b3 c1 a2 b4 c2 a3 b1 c3 a4 b2 c4", "a1 b3 c1 a2 b4 c2 a3 c4 b2 a4 c3 b1"]


@pytest.mark.parametrize("name", ["line.txt", "listing.txt", "grid.txt", "pairs.txt", "json.json"])
def test_a_saved_list_gives_every_tour(name):
    data = (RELEASED / "tours" / f"several-{name}").read_bytes()
    assert list(read_tours(data)) == [Tour(Board(3, 4), line.split()) for line in SEVERAL]


PATHS = (RELEASED / "tours" / "paths-line.txt").read_text("utf-8").splitlines()


@pytest.mark.parametrize("name", ["line.txt", "listing.txt", "grid.txt", "pairs.txt", "json.json"])
def test_a_saved_list_gives_every_path(cli, name):
    outcome = cli("check --size 3x4 --may-skip", RELEASED / "tours" / f"paths-{name}")
    assert outcome.code == 0
    for verdict, path in zip(outcome.out.splitlines(), PATHS, strict=True):
        assert f"of {len(path.split()) - 1} moves on the 3x4 board, a1 to c1" in verdict


STARTED = Problem(Board(4, 3, ["d3"]), rules=[Start("a1")])
CLUED = STARTED.with_rules(At(7, "c2"), At(11, "d1"))
DRAWINGS = {
    "boxed.txt": CLUED,
    "crosses.txt": STARTED,
    "labelled.txt": CLUED,
    "native.txt": CLUED,
    "run-together.txt": STARTED,
    "sheet.csv": CLUED,
    "zeros-and-dots.txt": STARTED,
    "zeros-and-dots-spaced.txt": STARTED,
    # As 1.0.0 read it. 1.1.0 lost two squares.
    "zeros-round-a-dot.txt": Problem(Board(5, 3, ["c3"]), rules=[Start("a1")]),
}


@pytest.mark.parametrize("name", DRAWINGS)
def test_a_drawing_means_what_it_meant(name):
    assert read_board((RELEASED / "drawings" / name).read_bytes()) == DRAWINGS[name]


def test_a_drawing_with_a_legend_means_what_it_meant():
    data = (RELEASED / "drawings" / "legend.txt").read_bytes()
    assert read_board(data, "free=f,hole=w,start=b,end=z") == STARTED.with_rules(End("d1"))


def test_a_king_s_drawing_means_what_it_meant():
    hidato = read_board((RELEASED / "drawings" / "hidato.txt").read_bytes(), leaper="king")
    board = Board(3, 3, ["b1", "c1"], leaper="king")
    assert hidato == Problem(board, rules=[Start("a1"), At(5, "c3"), At(7, "b2")])


HIDATO = {5: "d6", 7: "f6", 8: "e7", 13: "e5", 16: "b6", 20: "a3", 21: "a2", 26: "b1", 30: "d2"}
HIDATO |= {34: "f3", 38: "f1", 40: "f2"}
POND = "a1 a10 j1 j10 e7 f7 d6 e6 f6 g6 d5 e5 f5 g5 e4 f4"
CLUES = {7: "d5", 11: "f7", 19: "g2", 23: "e8", 31: "h3", 35: "e4", 41: "e6"}
CLUES |= {48: "b2", 52: "d2", 58: "e3", 64: "a1"}
SQUARE_NUMBERS = [At(root * root, f"{file}1") for root, file in enumerate("bcdefgh", start=2)]
MODELS = {
    "carpenter": Problem(Board(8), rules=[Start("a1"), *SQUARE_NUMBERS]),
    "closed": Problem(Board(8), closed=True),
    "contest": Problem(Board(9)),
    "fewest-turns": Problem(Board(8), closed=True, goal=Minimize(Turns())),
    "fixed-start": Problem(Board(5), rules=[Start("c3")]),
    "giraffe": Problem(Board(10, leaper=(1, 4)), closed=True),
    "hidato": Problem(
        Board(7, 7, ["a7", "d7", "g7", "c4", "d4", "e4", "a1", "d1", "g1"], leaper="king"),
        rules=[Start("b5"), *(At(*clue) for clue in HIDATO.items())],
    ),
    "hundred-game": Problem(Board(10, leaper="0,3+2,2"), rules=[Start("a10")]),
    "holes": Problem(Board(10, holes=POND.split()), closed=True),
    "impossible": Problem(Board(8), rules=[Start("a1"), At(5, "h8"), Use("d4", "e6")]),
    "puzzle": Problem(Board(8), rules=[Start("a2"), *(At(*clue) for clue in CLUES.items())]),
    "symmetric": Problem(Board(6), True, [Symmetry("quarter-turn")]),
    "uncrossed": Problem(Board(5), rules=[Uncrossed()], goal=Longest()),
}


@pytest.mark.parametrize("name", MODELS)
def test_a_released_model_file_means_what_it_meant(name):
    problem, expected = load_model(RELEASED / "models" / f"{name}.toml"), MODELS[name]
    assert dataclasses.replace(problem, rules=expected.rules) == expected
    assert set(problem.rules) == set(expected.rules)
    assert name in bundled_models()


def test_a_model_file_with_several_leaps_that_may_skip():
    board = Board(3, 4, leaper="0,3+2,2")
    expected = Problem(board, goal=Minimize(measures.Moves()), may_skip=True)
    assert load_model(RELEASED / "models" / "leaps.toml") == expected


def test_a_python_model_takes_its_settings(cli):
    strip = RELEASED / "models" / "strip.py"
    assert load_model(strip, length=10, closed=True) == Problem(Board(3, 10), closed=True)
    assert cli("count --set length=10 --set closed=true --undirected", strip).out == "16\n"


def test_a_released_python_model_still_solves(cli):
    outcome = cli("--start e4", RELEASED / "models" / "two_halves.py")
    ranks = "".join("low " if square[1] < "5" else "high " for square in outcome.out.split())
    assert (outcome.code, len(outcome.out.split())) == (0, 64)
    assert ranks.count("low high") == 1
    assert "two-halves" in bundled_models()


def test_a_released_python_model_with_step_variables_accepts_its_saved_tour(cli):
    model = RELEASED / "models" / "dawson.py"
    tour = RELEASED / "tours" / "dawson.txt"
    assert cli("check --model", model, tour).code == 0
    assert cli("check --model", model, RELEASED / "tours" / "closed.json").code == 1
    solved = cli("--begin", ",".join(tour.read_text("utf-8").split()), model)
    assert solved.out == tour.read_text("utf-8")
    assert "dawson" in bundled_models()


def test_a_released_python_model_that_is_written_once(cli):
    model = RELEASED / "models" / "angles.py"
    assert cli("--size 6", model).err.endswith(": 9, proved optimal\n")
    assert "angles" in bundled_models()


@pytest.mark.parametrize(
    "arguments", ["--board drawings/made-puzzle.txt", "models/made-puzzle.toml"]
)
def test_a_puzzle_that_a_release_made_has_its_one_tour(cli, monkeypatch, arguments):
    monkeypatch.chdir(RELEASED)
    assert (
        cli("list", *arguments.split()).out == (RELEASED / "tours" / "made-puzzle.txt").read_text()
    )


def test_a_model_file_with_a_requirement():
    expected = [rules.Require(measures.Angles("straight"), 1, 2), rules.Require(Turns(), most=21)]
    assert list(load_model(RELEASED / "models" / "required.toml").rules) == expected
