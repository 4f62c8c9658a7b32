"""The benchmarks: python tests/benchmarks/run.py TABLE

The tables are small, large, rules, own, facts, figured, angles, puzzles, goals, weights, windows
and limits. Each is printed in Markdown.
Times are of whole processes, on an otherwise idle POSIX machine.
"""

import json
import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))
from support import holed_board

from cp_knight import Problem
from cp_knight.formats.write import write_board
from cp_knight.values.squares import square_name

OURS = [sys.executable, "-m", "cp_knight"]
PLAIN = [sys.executable, str(Path(__file__).with_name("plain_model.py").resolve())]
IMPORT = [sys.executable, "-c", "import ortools.sat.python.cp_model"]
EXERCISES = Path(__file__).parents[1].resolve() / "exercises"
SEEDS = range(5)
BASELINE_SECONDS = 12
# A child's peak memory counts its parent's, so a bare Python starts each run and reports on it.
LAUNCHER = """
import resource, signal, subprocess, sys, time
began = time.monotonic()
child = subprocess.Popen(sys.argv[2:], stderr=subprocess.DEVNULL)
signal.signal(signal.SIGALRM, lambda *_: child.kill())
signal.alarm(int(sys.argv[1]))
code = 3 if child.wait() == -signal.SIGKILL else child.returncode
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
megabytes = peak / (2**20 if sys.platform == "darwin" else 2**10)
print(code, time.monotonic() - began, megabytes, file=sys.stderr)
"""


@dataclass
class Timing:
    code: int
    seconds: float
    megabytes: float


def timed(program, flags="", timeout=300, output="out"):
    with open(output, "w") as file:
        command = [sys.executable, "-c", LAUNCHER, str(timeout), *program, *flags.split()]
        report = subprocess.run(command, stdout=file, stderr=subprocess.PIPE, check=True).stderr
    code, seconds, megabytes = map(float, report.split())
    assert code in (0, 1, 3), f"{flags} ended with {code}"
    return Timing(int(code), seconds, megabytes)


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def header(*cells):
    row(*cells)
    row(*["---"] * len(cells))


def small():
    header("Command", "Prints", "Seconds", "In U")
    for flags, repeats in [
        ("", 31),
        ("--engine warnsdorff", 5),
        ("--closed", 5),
        ("starts --size 9", 5),
        ("count puzzle --limit 2", 5),
        ("count --size 5 --engine cp-sat", 5),
        ("count --size 6 --closed --undirected --engine cp-sat", 3),
    ]:
        # Alternating with the import evens out a machine whose speed drifts.
        pairs = [(timed(IMPORT).seconds, timed(OURS, flags).seconds) for _ in range(repeats)]
        unit, seconds = map(statistics.median, zip(*pairs, strict=True))
        lines = Path("out").read_text().split()
        prints = lines[0] if len(lines) == 1 else f"{len(lines)} lines"
        row(f"`{f'cp-knight {flags}'.strip()}`", prints, f"{seconds:.2f}", f"{seconds / unit:.2f}")
    plain = timed(PLAIN, "count --size 6 --closed --time-limit 300").seconds
    count = json.loads(Path("out").read_text())["count"]
    row("The plain model, enumerating closed 6x6", count, f"{plain:.2f}", f"{plain / unit:.2f}")


def dark_square(width, height, seed, other=False):
    chance = random.Random(f"{seed} {other}")
    file = chance.randrange(width)
    return square_name(file, chance.randrange((file + other) % 2, height, 2))


def holes(side, share, seed):
    Path("board.txt").write_text(write_board(Problem(holed_board(side, share, seed))))
    return "--board board.txt --closed"


def rectangle(width, height):
    return lambda seed: f"--size {width}x{height} --start {dark_square(width, height, seed)}"


LARGE = [
    ("250x250 closed", lambda _: "--size 250 --closed"),
    ("249x249 from a random square", rectangle(249, 249)),
    ("19x21 from a random square", rectangle(19, 21)),
    ("3x250 from a random square", rectangle(3, 250)),
    ("4x250 from a random square", rectangle(4, 250)),
    ("4x250 closed (impossible)", lambda _: "--size 4x250 --closed"),
    ("1000x1000 closed", lambda _: "--size 1000 --closed"),
    ("999x1003 from a random square", rectangle(999, 1003)),
    ("3x2001 from a corner", lambda _: "--size 3x2001 --start a1"),
    ("4x1001 from a corner", lambda _: "--size 4x1001 --start a1"),
    ("100x100 closed, 15% holes", lambda seed: holes(100, 0.15, seed)),
    ("300x300 closed, 5% holes", lambda seed: holes(300, 0.05, seed)),
    (
        "300x300, both ends random",
        lambda seed: f"{rectangle(300, 300)(seed)} --end {dark_square(300, 300, seed, True)}",
    ),
    ("1000x1000 closed, 2% holes", lambda seed: holes(1000, 0.02, seed)),
    ("3000x3000 closed", lambda _: "--size 3000 --closed"),
]


def baseline(program, flags_for):
    worst = 0
    for seed in SEEDS:
        timing = timed(program, f"{flags_for(seed)} --seed {seed}", BASELINE_SECONDS)
        if timing.code == 3:
            return f"over {BASELINE_SECONDS} s"
        worst = max(worst, timing.seconds)
    return f"{worst:.1f} s"


def large():
    header("Problem", "Worst", "In U", "Memory", "Tours", "Plain model", "Warnsdorff")
    all_units = []
    for name, flags_for in LARGE:
        units, runs = [], []
        for seed in SEEDS:
            units.append(timed(IMPORT).seconds)
            runs.append(timed(OURS, f"{flags_for(seed)} --seed {seed}"))
        assert all(run.code != 3 for run in runs), f"{name} gave up"
        worst, all_units = max(run.seconds for run in runs), all_units + units
        search = (
            "past its limit"
            if name.startswith("3000")
            else baseline([*OURS, "--engine", "warnsdorff"], flags_for)
        )
        row(
            *(name, f"{worst:.2f} s", f"{worst / statistics.median(units):.1f}"),
            f"{max(run.megabytes for run in runs):.0f} MB",
            f"{sum(run.code == 0 for run in runs)} of {len(runs)}",
            *(baseline(PLAIN, flags_for), search),
        )
    print(f"\nU = {statistics.median(all_units):.2f} s")


def clues(side, number):
    """A start, and random steps on random squares of the colour that suits."""

    def flags(seed):
        chance = random.Random(seed)
        steps = [1, *chance.sample(range(2 * side, side * side - 2 * side), number)]
        squares = [dark_square(side, side, f"{seed} {step}", step % 2 == 0) for step in steps]
        pins = (f"--at {step}={square}" for step, square in zip(steps, squares, strict=True))
        return f"--size {side} " + " ".join(pins)

    return flags


def order(seed):
    return f"--size 300 --before {dark_square(300, 300, seed)},{dark_square(300, 300, seed, True)}"


def closed(flags_for):
    return lambda seed: f"{flags_for(seed)} --closed"


LOWER_HALF_FIRST = """
from cp_knight import Board, Problem

LOWER = [file + rank for file in "abcdefgh" for rank in "1234"]

class LowerHalfFirst:
    def constrain(self, model):
        for square in LOWER:
            model.cp.add(model.step(square) <= 32)

    def violations(self, tour):
        return [square for square in LOWER if tour.step(square) > 32]

problem = Problem(Board(8), closed=True, rules=[LowerHalfFirst()])
"""
RULES = [
    ("300x300, a random `--before`", order),
    ("The same, closed", closed(order)),
    ("300x300, a start and a random `--at`", clues(300, 1)),
    ("The same, closed", closed(clues(300, 1))),
    ("100x100, a start and three random `--at`", clues(100, 3)),
    ("The same, closed", closed(clues(100, 3))),
    ("Closed 8x8, the lower half first, as a user's rule on steps", lambda _: "lower.py"),
    "--size 100 --closed --symmetry half-turn",
    "--size 102 --closed --symmetry quarter-turn",
    "--size 1000 --closed --symmetry half-turn",
    "--size 1002 --closed --symmetry quarter-turn",
    "--size 8 --magic",
    "--size 8 --semi-magic ranks",
    "--size 6 --magic",
    "--size 10 --magic",
    "--size 4x20 --holes b1",
    "--size 100 --longest",
    "--size 99 --closed --longest",
    "--size 4x100 --closed --longest",
    "--size 7 --closed --longest --start d4 --at 12=e6 --end e6",
    "starts --size 300 --closed",
    "--size 3000x4 --closed --wrap torus",
]


def rules():
    Path("lower.py").write_text(LOWER_HALF_FIRST)
    worst_of_the_seeds(RULES)


def own():
    """Rules as a user writes them: once, or with two halves and nothing more."""
    worst_of_the_seeds(
        [
            "corners_early.py",
            "never_straight.py --size 100 --closed",
            "--require straight=0 --size 100 --closed",
            "no_straight.py --size 30 --closed",
            "no_straight.py --size 30",
            "no_straight.py --size 100 --closed",
            "no_straight.py --size 100",
            "crosses_twice.py --size 100",
            "crosses_twice.py --size 300",
            *(f"quadrants.py --size {side}" for side in (16, 18, 20, 22, 24, 30)),
            "five_moves.py --set how=scaled --size 102",
            "five_moves.py --set how=wide_variable --size 102",
        ]
    )


def facts():
    """Built-in rules, each followed by the same in a user's words; and one-way moves."""
    own_words = "like_built_ins.py --set rule="
    worst_of_the_seeds(
        [
            "--size 101 --start b1",
            f"{own_words}light_start --size 101",
            "--size 600 --closed --use c3-d5",
            f"{own_words}one_move --size 600 --closed",
            "--size 300 --at 40001=m13",
            f"{own_words}one_clue --size 300",
            "count --size 6 --start a1",
            f"count {own_words}corner_start --size 6",
            "boxes.py",
            "whirling.py --size 50",
        ]
    )


def figured():
    """Rules on the steps of a few squares."""
    rules = ("primes", "multiples", "deadlines")
    worst_of_the_seeds([f"figured.py --set rule={rule} --size 20" for rule in rules])


def angles():
    """Proofs of the extremes of the closed chessboard."""
    goals = ["minimize acute", "maximize acute", "maximize straight", "maximize obtuse"]
    goals += ["minimize blunt", "maximize blunt", "maximize right"]
    worst_of_the_seeds([f"blunt.py --{goal}" for goal in goals])


def puzzles():
    """Clues, rules by step, paths that skip, and rules that prune the search."""
    worst_of_the_seeds(
        [
            "--board clues-12.txt",
            "--board clues-16.txt",
            "--board clues-30.txt",
            "count --limit 2 --board clues-16.txt",
            "primes.py",
            "--size 8 --may-skip --start a1 --end h8 --minimize moves",
            "prize.py",
            "left_first.py --engine warnsdorff",
            "no_straight_pruned.py --size 20 --engine warnsdorff",
        ]
    )


def worst_of_the_seeds(cases):
    header("Problem", "Outcome", "Worst", "In U", "Memory")
    units = []
    for case in cases:
        name, flags_for = (f"`{case}`", lambda _, same=case: same) if type(case) is str else case
        unit = statistics.median(timed(IMPORT).seconds for _ in range(3))
        outcomes, runs = set(), []
        for seed in SEEDS:
            runs.append(timed(OURS, f"{flags_for(seed)} --seed {seed} --format json"))
            result = json.loads(Path("out").read_text())
            outcomes.add(f"{result['status']} {result.get('objective', '')}".strip())
        worst = max(run.seconds for run in runs)
        memory = f"{max(run.megabytes for run in runs):.0f} MB"
        row(name, ", ".join(sorted(outcomes)), f"{worst:.2f} s", f"{worst / unit:.1f}", memory)
        units.append(unit)
    print(f"\nU = {statistics.median(units):.2f} s")


def goal_outcome(program, flags):
    seconds = timed(program, f"{flags} --format json").seconds
    result = json.loads(Path("out").read_text())
    if result["status"] == "optimal":
        return f"{result['objective']}, proved in {seconds:.1f} s"
    return (
        f"{result['objective']}, bound {result['bound']}"
        if result["status"] == "found"
        else "no tour"
    )


def goals():
    header("Problem", "cp-knight", "Straightforward model")
    for name, flags in [
        (
            "Closed 8x8, fewest turns",
            "--size 8 --closed --minimize turns",
        ),
        ("Closed 10x10, fewest turns", "--size 10 --closed --minimize turns"),
        ("Closed 8x8, fewest crossings", "--size 8 --closed --minimize crossings"),
        ("Closed 30x30, fewest turns", "--size 30 --closed --minimize turns"),
        ("Longest uncrossed path, 6x6", "--size 6 --longest --uncrossed"),
        ("Longest uncrossed path, 8x8", "--size 8 --longest --uncrossed"),
    ]:
        row(name, goal_outcome(OURS, flags), goal_outcome(PLAIN, flags))


def weights():
    header("`weighted.py`", "cp-knight", "Straightforward model")
    for flags in [
        "--size 16",
        "--size 20",
        "--size 14 --minimize by_moves",
        "--size 50 --time-limit 10",
        "--size 50 --time-limit 10 --minimize by_moves",
        "--size 51 --time-limit 10 --open",
        "--size 100 --time-limit 20",
    ]:
        outcomes = [goal_outcome(program, f"weighted.py {flags}") for program in (OURS, PLAIN)]
        row(f"`{flags}`", *outcomes)
    row("`--size 300`", goal_outcome(OURS, "weighted.py --size 300"), "not run")
    print(f"\nU = {statistics.median(timed(IMPORT).seconds for _ in range(3)):.2f} s")


def windows():
    header("Closed tour", "Limit", "Reaches", "Memory")
    for measure, side, seconds in [
        ("turns", 30, 30),
        ("turns", 100, 60),
        ("turns", 200, 120),
        ("crossings", 60, 60),
    ]:
        flags = f"--size {side} --closed --minimize {measure} --time-limit {seconds}"
        run = timed(OURS, f"{flags} --format json")
        reached = json.loads(Path("out").read_text())["objective"]
        row(f"{side}x{side}, fewest {measure}", f"{seconds} s", reached, f"{run.megabytes:.0f} MB")


def limits():
    """Ten times the squares should take about ten times as long."""
    sides = (1000, 3162)
    header("Work", *(f"{side}x{side}" for side in sides))
    for form in ("listing", "grid", "pairs", "json"):
        for work, flags in (
            (f"solve, as {form}", f"--size {{0}} --closed --format {form} -o {{0}}"),
            (f"check that {form}", "check {0} --closed"),
        ):
            runs = [timed(OURS, flags.format(side)) for side in sides]
            assert all(run.code == 0 for run in runs)
            row(work, *(f"{run.seconds:.1f} s, {run.megabytes:.0f} MB" for run in runs))


if __name__ == "__main__":
    tables = {
        table.__name__: table
        for table in (
            *(small, large, rules, own, facts, figured),
            *(angles, puzzles, goals, weights, windows, limits),
        )
    }
    if len(sys.argv) != 2 or sys.argv[1] not in tables:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(EXERCISES, folder, dirs_exist_ok=True)
        os.chdir(folder)
        tables[sys.argv[1]]()
