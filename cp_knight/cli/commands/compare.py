"""`compare`: a row for each engine, or for each size and engine over several seeds."""

import json
from argparse import Namespace
from collections import Counter
from statistics import median, median_low
from typing import Any

from cp_knight.cli.console import Console
from cp_knight.cli.endings import Ending, ending_of, ending_of_solve
from cp_knight.cli.output import Output
from cp_knight.cli.request import Request
from cp_knight.formats.write import result_fields
from cp_knight.solving.call import PROOF
from cp_knight.solving.compare import compare, runs_by_engine
from cp_knight.values.errors import InputError
from cp_knight.values.problem import Problem
from cp_knight.values.result import Result

BY_PROOF = "a quick proof settled this before either engine ran, so it compares nothing"
ROW = "{:12}{:12}{:>8}{:>12}  {}\n"
HEADING = ROW.format("engine", "outcome", "seconds", "branches", "route")
SERIES_ROW = "{:8} {:11} {:20} {:>8} {:>8} {:>10}  {}\n"
SERIES_HEADING = SERIES_ROW.format(
    "size", "engine", "outcomes", "median s", "worst s", "branches", "route"
)


def compare_command(options: Namespace, console: Console) -> Ending:
    """The table, and the exit code of its best outcome."""
    if options.sizes is not None:
        for key in ("size", "board", "hint"):
            if getattr(options, key) is not None:
                raise InputError(f"--{key} is for one board, so it cannot go with --sizes")
    request = Request(options, console)
    output = Output(None, console)
    if options.sizes is None and options.seeds is None:
        return _once(request, output)
    return _series(request, output)


def _once(request: Request, output: Output) -> Ending:
    problem = request.problem
    results = compare(problem, **request.limits)
    if request.format == "json":
        rows = [_fields(result, problem) for result in results]
        output.write([json.dumps({"results": rows}), "\n"])
    else:
        output.write([HEADING, *map(_row, results)])
    return _ending(results, _remarks(results, problem))


def _series(request: Request, output: Output) -> Ending:
    """Text comes a size at a time, since a series can be long."""
    limits = request.limits
    seeds = 1 if request.options.seeds is None else request.options.seeds
    summaries: list[dict[str, Any]] = []
    results = []
    remarks = []
    for problem in _problems(request):
        results_of_size = []
        for runs in runs_by_engine(problem, seeds, limits):
            summary = _summary(runs, problem, limits["seed"])
            if request.format == "text":
                if not summaries:
                    output.write([SERIES_HEADING])
                output.write([_series_row(summary)])
            summaries.append(summary)
            results_of_size += runs
        results += results_of_size
        for remark in _remarks(results_of_size, problem):
            remarks.append(f"{problem.board.size}: {remark}")
    if request.format == "json":
        output.write([json.dumps({"results": summaries}), "\n"])
    return _ending(results, remarks)


def _ending(results: list[Result], remarks: list[str]) -> Ending:
    best = min(ending_of(result).code for result in results)
    return Ending(best, "\n".join(remarks))


def _problems(request: Request) -> list[Problem]:
    """All of them before any is solved, so that a wrong size costs nothing."""
    sizes = request.options.sizes
    if sizes is None:
        return [request.problem]
    try:
        return [request.problem_of_size(size) for size in sizes.split(",")]
    except InputError as error:
        raise InputError(str(error).replace("--size takes", "each of --sizes takes")) from None


def _row(result: Result) -> str:
    seconds = f"{result.seconds:.3f}"
    return ROW.format(result.engine, result.status, seconds, result.branches, result.route or "-")


def _series_row(summary: dict[str, Any]) -> str:
    return SERIES_ROW.format(
        summary["size"],
        summary["engine"],
        ", ".join(f"{times} {status}" for status, times in summary["outcomes"].items()),
        f"{summary['median_seconds']:.3f}",
        f"{summary['worst_seconds']:.3f}",
        summary["median_branches"],
        ", ".join(summary["routes"]) or "-",
    )


def _summary(runs: list[Result], problem: Problem, first_seed: int) -> dict[str, Any]:
    """What JSON says of one engine's runs on one board."""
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
    """What JSON says of one run."""
    fields = result_fields(result, with_goal=problem.goal is not None)
    del fields["statistics"]
    return fields | {"branches": result.branches}


def _remarks(results: list[Result], problem: Problem) -> list[str]:
    """Reasons and objectives, each once."""
    remarks = []
    for result in results:
        remark = ending_of_solve(result, problem).remark
        if remark:
            remarks.append(f"{result.engine}: {remark}")
    if any(result.route == PROOF for result in results):
        remarks.append(BY_PROOF)
    return list(dict.fromkeys(remarks))
