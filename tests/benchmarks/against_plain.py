"""Us against plain OR-Tools: python tests/benchmarks/against_plain.py [SECONDS [NAME ...]]

Each problem is solved by `solve`, and by one `add_circuit` with default parameters on 2 and on 8
workers. A time includes building the model, but no import. The ratio is ours to the better of the
two; a case is lost if it is over 2 and we are more than 2 U behind. Where nobody proves an optimum
in time, the objectives are shown, and the case is lost if ours is the worse.
"""

import math
import statistics
import subprocess
import sys
import time
from functools import cache
from typing import NamedTuple

from compared_problems import PROBLEMS
from ortools.sat.python import cp_model
from run import IMPORT, header, row

from cp_knight import solve


class PlainModel:
    """What one would write without us, with the methods that the rules ask for."""

    def __init__(self, problem):
        self.board = board = problem.board
        self.closed, self.skips_squares = problem.closed, problem.skips_squares
        self.cp = cp = cp_model.CpModel()
        self.arcs = {
            (a, b): cp.new_bool_var("") for a in board.squares for b in board.neighbours(a)
        }
        for square in board.squares:
            if problem.skips_squares:
                self.arcs[square, square] = cp.new_bool_var("")
            if not problem.closed:
                self.arcs["dummy", square] = cp.new_bool_var("")
                self.arcs[square, "dummy"] = cp.new_bool_var("")
        number = {square: place for place, square in enumerate([*board.squares, "dummy"])}
        cp.add_circuit([(number[a], number[b], taken) for (a, b), taken in self.arcs.items()])
        self.steps = cache(self._number_the_squares)

    def move(self, a, b):
        return self.arcs[a, b]

    def edge(self, a, b):
        return self.arcs[a, b] + self.arcs[b, a]

    def bend(self, a, b, c):
        both = self.cp.new_bool_var("")
        self.cp.add_min_equality(both, [self.edge(a, b), self.edge(b, c)])
        return both

    def visits(self, square):
        return 1 - self.arcs[square, square]

    def step(self, square):
        return self.steps()[square]

    def _number_the_squares(self):
        steps = {at: self.cp.new_int_var(1, len(self.board), "") for at in self.board.squares}
        for (a, b), taken in self.arcs.items():
            if b != "dummy":
                self.cp.add(steps[b] == steps.get(a, 0) + 1).only_enforce_if(taken)
        return steps


class Outcome(NamedTuple):
    """The seconds are infinite if it was not settled. A score is the objective with its sign."""

    seconds: float
    score: float

    def shown(self, sign):
        if self.seconds < math.inf:
            return f"{self.seconds:.1f}"
        return "none" if self.score == math.inf else f"({sign * self.score:.0f})"


def by_plain(problem, workers, seconds):
    began = time.monotonic()
    model = PlainModel(problem)
    for rule in problem.rules:
        rule(model)
    if problem.goal:
        model.cp.minimize(problem.goal.sign * problem.goal.measure(model))
    solver = cp_model.CpSolver()
    solver.parameters.num_workers = workers
    solver.parameters.max_time_in_seconds = max(seconds - (time.monotonic() - began), 0)
    status = solver.solve(model.cp)
    is_settled = status in (cp_model.OPTIMAL, cp_model.INFEASIBLE)
    has_a_tour = status in (cp_model.OPTIMAL, cp_model.FEASIBLE)
    return Outcome(
        time.monotonic() - began if is_settled else math.inf,
        solver.objective_value if has_a_tour else math.inf,
    )


def by_us(problem, seconds):
    result = solve(problem, time_limit=seconds)
    is_settled = result.status in ("optimal", "impossible") or (result and not problem.goal)
    score = problem.goal.sign * result.objective if result and problem.goal else 0
    return Outcome(result.seconds if is_settled else math.inf, score if result else math.inf)


def verdict(ours, plain, seconds, unit):
    if ours.seconds == plain.seconds == math.inf:
        return "lost" if ours.score > plain.score else ""
    if ours.seconds < math.inf and plain.seconds < math.inf:
        assert ours.score == plain.score, "the two disagree"
    ratio = min(ours.seconds, seconds) / min(plain.seconds, seconds)
    words = f"{'<' * (plain.seconds == math.inf)}{'>' * (ours.seconds == math.inf)}{ratio:.2f}"
    is_lost = ours.seconds > max(2 * plain.seconds, plain.seconds + 2 * unit)
    return f"{words}, lost" if is_lost else words


def time_of_the_import():
    began = time.monotonic()
    subprocess.run(IMPORT, check=True)
    return time.monotonic() - began


def main(seconds="10", *names):
    seconds = float(seconds)
    unit = statistics.median(time_of_the_import() for _ in range(5))
    print(f"U = {unit:.2f} s")
    header("Problem", "Board", "Ours", "2 workers", "8 workers", "Ratio")
    for name in names or PROBLEMS:
        for problem in PROBLEMS[name]:
            ours = by_us(problem, seconds)
            plain = [by_plain(problem, workers, seconds) for workers in (2, 8)]
            shown = [
                each.shown(problem.goal.sign if problem.goal else 1) for each in (ours, *plain)
            ]
            row(name, problem.board.size, *shown, verdict(ours, min(plain), seconds, unit))


if __name__ == "__main__":
    main(*sys.argv[1:])
