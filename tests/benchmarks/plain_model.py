"""The baseline: one `add_circuit` with default parameters, and the obvious objectives.

It takes cp-knight's own flags for a problem, and prints `status` and `objective` as JSON.
"""

import json
import sys
from itertools import combinations
from types import SimpleNamespace

from ortools.sat.python import cp_model

from cp_knight import Longest
from cp_knight.cli.arguments import parse
from cp_knight.cli.console import Console
from cp_knight.cli.request import Request
from cp_knight.measures.crossings import crossing_edges

STATUSES = {"OPTIMAL": "optimal", "FEASIBLE": "found", "INFEASIBLE": "impossible"}


class Counter(cp_model.CpSolverSolutionCallback):
    count = 0

    def on_solution_callback(self):
        self.count += 1


def circuit(problem, cp):
    board = problem.board
    number = {square: place for place, square in enumerate([*board.squares, "dummy"])}
    arcs = {(a, b): cp.new_bool_var("") for a in board.squares for b in board.neighbours(a)}
    for square in board.squares:
        arcs[square, square] = cp.new_bool_var("") if problem.skips_squares else cp.new_constant(0)
        if not problem.closed:
            arcs["dummy", square] = cp.new_bool_var("")
            arcs[square, "dummy"] = cp.new_bool_var("")
    cp.add_circuit([(number[a], number[b], taken) for (a, b), taken in arcs.items()])
    for step, square in problem.facts.pins:
        cp.add(arcs[("dummy", square) if step == 1 else (square, "dummy")] == 1)
    return arcs


def edges(board, cp, arcs):
    """A Boolean for each move, whichever way it is made."""
    edge = {}
    for a, b in board.edges():
        edge[a, b] = edge[b, a] = cp.new_bool_var("")
        cp.add(edge[a, b] == arcs[a, b] + arcs[b, a])
    return edge


def longest_uncrossed(board, cp, edge):
    for one, other in crossing_edges(board):
        cp.add_bool_or(~edge[one], ~edge[other])
    cp.maximize(sum(edge[pair] for pair in board.edges()))


def fewest_crossings(board, cp, edge):
    crossings = []
    for one, other in crossing_edges(board):
        crossed = cp.new_bool_var("")
        cp.add_bool_or(~edge[one], ~edge[other], crossed)
        crossings.append(crossed)
    cp.minimize(sum(crossings))


def fewest_turns(board, cp, edge):
    turns = []
    for square in board.squares:
        ways = {pair: cp.new_bool_var("") for pair in combinations(board.neighbours(square), 2)}
        cp.add_exactly_one(ways.values())
        for near in board.neighbours(square):
            cp.add(edge[square, near] == sum(way for pair, way in ways.items() if near in pair))
        for pair, way in ways.items():
            a, b, middle = (complex(*board.coordinates(name)) for name in (*pair, square))
            if a + b != 2 * middle:
                turns.append(way)
    cp.minimize(sum(turns))


def least_weight(problem, cp, arcs, edge):
    """A measure that is a function, and asks only for moves and edges."""
    model = SimpleNamespace(
        board=problem.board, move=lambda a, b: arcs[a, b], edge=lambda a, b: edge[a, b]
    )
    cp.minimize(problem.goal.measure(model))


def add_objective(problem, cp, arcs):
    edge = edges(problem.board, cp, arcs)
    if isinstance(problem.goal, Longest):
        longest_uncrossed(problem.board, cp, edge)
    elif callable(problem.goal.measure):
        least_weight(problem, cp, arcs, edge)
    elif str(problem.goal.measure) == "crossings":
        fewest_crossings(problem.board, cp, edge)
    else:
        fewest_turns(problem.board, cp, edge)


def main():
    options = parse(sys.argv[1:])
    request = Request(options, Console())
    cp = cp_model.CpModel()
    solver = cp_model.CpSolver()
    arcs = circuit(request.problem, cp)
    if request.problem.goal:
        add_objective(request.problem, cp, arcs)
        solver.parameters.num_workers = 8
    solver.parameters.enumerate_all_solutions = options.command == "count"
    solver.parameters.max_time_in_seconds = request.keywords["time_limit"]

    counter = Counter()
    status = solver.solve(cp, counter)
    result = {
        "status": STATUSES.get(status.name, "unknown"),
        "count": counter.count,
        "objective": round(solver.objective_value),
        "bound": round(solver.best_objective_bound),
    }
    print(json.dumps(result))
    return 0 if status.name in STATUSES else 3


if __name__ == "__main__":
    sys.exit(main())
