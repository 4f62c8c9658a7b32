"""`compare`: a row for each engine, or for each size and engine over several seeds."""

import json
from argparse import Namespace
from collections import Counter
from statistics import median, median_low
from typing import Any

from cp_knight.cli.console import Console
from cp_knight.cli.exit_codes import Exit
from cp_knight.cli.outcomes import EXIT_OF, remark_on
from cp_knight.cli.output import Output
from cp_knight.cli.request import Request
from cp_knight.formats.write import result_fields
from cp_knight.solving.call import PROOF
from cp_knight.solving.compare import compare, runs_by_engine
from cp_knight.values.errors import InputError
from cp_knight.values.problem import Problem
from cp_knight.values.result import Result

BY_PROOF = "a quick proof settled this before either engine ran, so it compares nothing"


def compare_command(options: Namespace, console: Console) -> Exit:
    """The table, and the exit code of its best outcome."""
    for flag in ("size", "board", "hint") if options.sizes is not None else ():
        if vars(options)[flag] is not None:
            raise InputError(f"--{flag} is for one board, so it cannot go with --sizes")
    request = Request(options, console)
    once = options.sizes is None and options.seeds is None
    results = _once(request) if once else _series(request)
    return min(EXIT_OF[result.status] for result in results)


def _once(request: Request) -> list[Result]:
    problem = request.problem
    results = compare(problem, **request.limits)
    if request.format == "json":
        lines = [json.dumps({"results": [_fields(result, problem) for result in results]})]
    else:
        row = "{:12}{:12}{:>8}{:>12}  {}".format
        lines = [row("engine", "outcome", "seconds", "branches", "route")] + [
            row(r.engine, r.status, f"{r.seconds:.3f}", r.branches, r.route or "-") for r in results
        ]
    Output(None, request.console).write(f"{line}\n" for line in lines)
    for remark in _remarks(results, problem):
        request.console.say(remark)
    return results


def _series(request: Request) -> list[Result]:
    """Text comes a size at a time, since a series can be long."""
    options, limits, output = request.options, request.limits, Output(None, request.console)
    seeds = 1 if options.seeds is None else options.seeds
    line = "{:8} {:11} {:20} {:>8} {:>8} {:>10}  {}\n".format
    heading = line("size", "engine", "outcomes", "median s", "worst s", "branches", "route")
    rows, results, remarks = [], [], []
    for problem in _problems(request):
        by_engine = runs_by_engine(problem, seeds, limits)
        for runs in by_engine:
            rows.append(row := _summary(runs, problem, limits["seed"]))
            outcomes = ", ".join(f"{times} {status}" for status, times in row["outcomes"].items())
            times = (f"{row[key]:.3f}" for key in ("median_seconds", "worst_seconds"))
            effort = row["median_branches"], ", ".join(row["routes"]) or "-"
            if request.format == "text":
                text = line(row["size"], row["engine"], outcomes, *times, *effort)
                output.write([heading * (len(rows) == 1), text])
        results += (of_size := [result for runs in by_engine for result in runs])
        remarks += [f"{problem.board.size}: {remark}" for remark in _remarks(of_size, problem)]
    if request.format == "json":
        output.write([json.dumps({"results": rows}), "\n"])
    for remark in remarks:
        request.console.say(remark)
    return results


def _problems(request: Request) -> list[Problem]:
    """All of them before any is solved, so that a wrong size costs nothing."""
    sizes = request.options.sizes
    if sizes is None:
        return [request.problem]
    try:
        return [request.problem_of_size(size) for size in sizes.split(",")]
    except InputError as error:
        raise InputError(str(error).replace("--size takes", "each of --sizes takes")) from None


def _summary(runs: list[Result], problem: Problem, first_seed: int) -> dict[str, Any]:
    seconds = [run.seconds for run in runs]
    return {
        "size": problem.board.size,
        "engine": runs[0].engine,
        "outcomes": Counter(run.status for run in runs),
        "median_seconds": round(median(seconds), 3),
        "worst_seconds": round(max(seconds), 3),
        "median_branches": median_low(run.branches for run in runs),
        "routes": list(dict.fromkeys(run.route for run in runs if run.route)),
        "runs": [
            {"seed": seed, **_fields(run, problem)} for seed, run in enumerate(runs, first_seed)
        ],
    }


def _fields(result: Result, problem: Problem) -> dict[str, object]:
    fields = result_fields(result, bool(problem.goal)) | {"branches": result.branches}
    return {key: value for key, value in fields.items() if key != "statistics"}


def _remarks(results: list[Result], problem: Problem) -> list[str]:
    """Reasons and objectives, each once."""
    remarks = [f"{r.engine}: {remark}" for r in results if (remark := remark_on(r, problem))]
    remarks += [BY_PROOF for result in results if result.route == PROOF]
    return list(dict.fromkeys(remarks))
