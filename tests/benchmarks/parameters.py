"""Sets each of CP-SAT's parameters in turn, and prints those that spoil an answer.

    python tests/benchmarks/parameters.py [WORD ...]

With words, only the parameters whose names hold one. Giving up, or refusing a value, is allowed.
Each setting gets a process and a folder of its own, since some crash or write files.
"""

import logging
import multiprocessing
import os
import resource
import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from ortools.sat.sat_parameters_pb2 import SatParameters

from cp_knight import Board, GaveUpError, InputError, Minimize, Problem, count, solve
from cp_knight.measures import Turns
from cp_knight.rules import At, Before, Symmetry

SECONDS, MEMORY = 1, 3 * 2**30
QUESTIONS = {
    "count": Problem(Board(3, 4), rules=[Before("a1", "c4")]),
    "impossible": Problem(Board(3, 7), rules=[At(9, "b4"), Symmetry("half-turn")]),
    "solvable": Problem(Board(5), rules=[At(21, "c3")]),
    "optimum": Problem(Board(3, 7), goal=Minimize(Turns())),
}
# Our own settings turn off presolve and the relaxation, and with them most other parameters.
FULL = {"cp_model_presolve": True, "linearization_level": 2, "symmetry_level": 2}
WAYS = {"alone": {}, "two workers": {"num_workers": 2}, "a hint": {}, "the full solver": FULL}


def settings():
    for field in SatParameters.DESCRIPTOR.fields:
        if field.enum_type:
            values = [value.name for value in field.enum_type.values]
        elif field.type == field.TYPE_BOOL:
            # Both, since our own choice may differ from the default.
            values = [True, False]
        elif field.type == field.TYPE_DOUBLE:
            values = [-1, 0, 0.9, 1e30]
        elif field.type in (field.TYPE_STRING, field.TYPE_MESSAGE):
            values = ["*", "default_lp"]
        else:
            values = [-1, 0, 1, 2**31 - 1]
        yield from ((field.name, value) for value in values)


def answer(question, **limits):
    """What the product claims, or None if it gives up."""
    problem = QUESTIONS[question]
    if question == "count":
        try:
            return count(problem, engine="cp-sat", **limits)
        except GaveUpError:
            return None
    result = solve(problem, **limits)
    undecided = result.status == "unknown" or (problem.goal and result.status == "found")
    return None if undecided else (result.status, result.objective)


def try_setting(name, value, right, hints, folder):
    os.chdir(folder)
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    gave_up = False
    for question in QUESTIONS:
        for way, parameters in WAYS.items():
            hint = hints[question] if way == "a hint" else None
            try:
                given = answer(
                    question, parameters=parameters | {name: value}, hint=hint, time_limit=SECONDS
                )
            except InputError:
                sys.exit(2)
            except Exception as error:
                given = repr(error)
            if given not in (None, right[question]):
                print(f"{name}={value}, {way}: {question} is {given}", flush=True)
                sys.exit(1)
            if given is None:
                gave_up = True
                break
    sys.exit(3 if gave_up else 0)


def main(words):
    logging.disable(logging.WARNING)
    right = {question: answer(question) for question in QUESTIONS}
    hints = {name: solve(Problem(problem.board)).tour for name, problem in QUESTIONS.items()}
    tally = Counter()
    for name, value in settings():
        if words and not any(word in name for word in words):
            continue
        with TemporaryDirectory() as folder:
            process = multiprocessing.get_context("fork").Process(
                target=try_setting, args=(name, value, right, hints, folder)
            )
            process.start()
            process.join(20 * SECONDS)
            outcomes = {0: "right", 1: "wrong", 2: "refused", 3: "gave up", None: "hung"}
            outcome = outcomes.get(process.exitcode, "crashed")
            process.kill()
            process.join()
            outcome = "wrote files" if any(Path(folder).iterdir()) else outcome
        tally[outcome] += 1
        if outcome not in ("right", "refused"):
            print(f"{name}={value}: {outcome}", flush=True)
    print(dict(tally))
    return not tally.keys() <= {"right", "refused", "gave up"}


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
