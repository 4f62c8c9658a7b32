"""`compare`: a row for each size, model and engine, from one run or from several seeds."""

import json
from argparse import Namespace
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from statistics import median, median_low
from typing import Any, NamedTuple

from cp_knight.cli.console import Console
from cp_knight.cli.endings import Ending, ending_of, ending_of_solve
from cp_knight.cli.output import Output
from cp_knight.cli.request import Request, request_for_each_model
from cp_knight.formats.write import result_fields
from cp_knight.solving.call import PROOF
from cp_knight.solving.compare import Formulation, differences, runs_by_engine
from cp_knight.solving.keywords import Keywords
from cp_knight.values.context import Context
from cp_knight.values.errors import EngineError, InputError, RuleError
from cp_knight.values.problem import Problem
from cp_knight.values.result import Result

BY_PROOF = "a quick proof settled this before either engine ran, so it compares nothing"
ROW = "{:12}{:12}{:>8}{:>12}  {}\n"
HEADING = ROW.format("engine", "outcome", "seconds", "branches", "route")
SERIES_ROW = "{:8} {:11} {:20} {:>8} {:>8} {:>10}  {}\n"
SERIES_HEADING = SERIES_ROW.format(
    "size", "engine", "outcomes", "median s", "worst s", "branches", "route"
)


class Contender(NamedTuple):
    """One model on one board, ready to run."""

    name: str
    problem: Problem
    keywords: Keywords


class Standings:
    """The rows. As text each is printed when it is known, since a series can be long."""

    def __init__(self, requests: list[Request], output: Output) -> None:
        options = requests[0].options
        self.is_series = options.sizes is not None or options.seeds is not None
        self.has_several_models = len(requests) > 1
        self._is_text = requests[0].format == "text"
        self._name_width = max(map(len, ["model", *options.models]))
        self._output = output
        self._rows: list[dict[str, Any]] = []

    def add(self, entry: Contender, runs: list[Result]) -> None:
        """The row of one engine's runs."""
        if self.is_series:
            fields = _summary(runs, entry.problem, entry.keywords["seed"])
            text = _series_row(fields)
        else:
            fields = _fields(runs[0], entry.problem)
            text = _row(runs[0])
        if not self._rows:
            self._print("model", SERIES_HEADING if self.is_series else HEADING)
        self._print(entry.name, text)
        if entry.name:
            fields["model"] = entry.name
        self._rows.append(fields)

    def _print(self, name: str, line: str) -> None:
        if self.has_several_models:
            line = f"{name:{self._name_width}}  {line}"
        if self._is_text:
            self._output.write([line])

    def finish(self, differences: list[str]) -> None:
        """JSON comes whole, at the end."""
        if self._is_text:
            return
        fields: dict[str, object] = {"results": self._rows}
        if self.has_several_models:
            fields["differences"] = differences
        self._output.write([json.dumps(fields), "\n"])


def compare_command(options: Namespace, console: Console) -> Ending:
    """The table, and the exit code of its best outcome."""
    if options.sizes is not None:
        for key in ("size", "board", "hint"):
            if getattr(options, key) is not None:
                raise InputError(f"--{key} is for one board, so it cannot go with --sizes")
    requests = request_for_each_model(options, console)
    table = Standings(requests, Output(None, console))
    seeds = 1 if options.seeds is None else options.seeds
    entries_by_model = [_entries(request, table) for request in requests]

    done = []
    all_differences = []
    for entries_of_one_size in zip(*entries_by_model, strict=True):
        formulations = [_run(entry, seeds, table) for entry in entries_of_one_size]
        done += formulations
        for difference in differences(formulations):
            if options.sizes is None:
                all_differences.append(difference)
            else:
                all_differences.append(f"{formulations[0].problem.board.size}: {difference}")
    table.finish(all_differences)

    remarks = [remark for one in done for remark in _labelled_remarks(one, table)]
    remarks += [f"differ: {difference}" for difference in all_differences]
    best = min(ending_of(result).code for one in done for result in one.results)
    return Ending(best, "\n".join(remarks))


def _entries(request: Request, table: Standings) -> list[Contender]:
    """A model on each of the boards."""
    name = request.model.name or ""
    with _naming(name, table):
        problems = _problems(request)
        keywords = request.keywords
    return [Contender(name, problem, keywords) for problem in problems]


def _run(entry: Contender, seeds: int, table: Standings) -> Formulation:
    """Run each engine, and add its row."""
    results = []
    shared = Context()
    with _naming(entry.name, table):
        rows = runs_by_engine(entry.problem, seeds, entry.keywords, shared)
    for runs in rows:
        table.add(entry, runs)
        results += runs
    return Formulation(entry.name, entry.problem, results, shared)


@contextmanager
def _naming(name: str, table: Standings) -> Iterator[None]:
    """Of several models, an error says which it arose in."""
    try:
        yield
    except (InputError, RuleError, EngineError) as error:
        if not table.has_several_models:
            raise
        raise type(error)(f"{name}: {error}") from error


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


def _labelled_remarks(formulation: Formulation, table: Standings) -> list[str]:
    """Each begins as its row does."""
    label = ""
    if table.has_several_models:
        label += f"{formulation.name}: "
    if table.is_series:
        label += f"{formulation.problem.board.size}: "
    return [label + remark for remark in _remarks(formulation.results, formulation.problem)]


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
