"""`check`: a verdict on each tour of a text."""

import json
from argparse import Namespace
from dataclasses import replace
from itertools import islice

from cp_knight.checker.path_faults import path_fault
from cp_knight.checker.rules import faults, judged_by_posting, objective_of
from cp_knight.cli.commands.given_tours import readings_of
from cp_knight.cli.commands.judging import Judged, in_words, judge
from cp_knight.cli.console import Console
from cp_knight.cli.endings import Ending, Exit
from cp_knight.cli.output import Output
from cp_knight.cli.request import Request
from cp_knight.formats.model_file import is_a_model_file
from cp_knight.values.context import Context
from cp_knight.values.errors import InputError, describe
from cp_knight.values.goals import Objective
from cp_knight.values.tour import Tour

MOST_FAULTS = 5


def check_command(options: Namespace, console: Console) -> Ending:
    """A verdict on each tour."""
    request = Request(options, console)
    try:
        readings = readings_of(request.read(options.file), request)
    except InputError as error:
        if is_a_model_file(options.file):
            raise InputError(f"{options.file}: {error}; a model goes after --model") from None
        raise
    context = Context()
    judged = [judge(reading, request, context) for reading in readings]
    if request.format == "json":
        lines = [json.dumps(_as_json(judged, request, context))]
    else:
        lines = [line for one in judged for line in _lines(one, request, context)]
    Output(None, console).write(f"{line}\n" for line in lines)
    invalid = [number for number, (_, verdict) in enumerate(judged, start=1) if not verdict]
    if not invalid:
        return Ending(Exit.YES)
    if len(judged) == 1:
        return Ending(Exit.NO)
    remark = f"invalid: {len(invalid)} of {len(judged)} tours, first --tour {invalid[0]}"
    return Ending(Exit.NO, remark)


def _lines(judged: Judged, request: Request, context: Context) -> list[str]:
    verdict = in_words(judged, request) + _objective_in_words(judged, request, context)
    return [verdict, *(f"  {fault}" for fault in _further_faults(judged, request, context))]


def _further_faults(judged: Judged, request: Request, context: Context) -> list[str]:
    """A rule that is written once has no words of its own, so show a few of its constraints."""
    tour, verdict = judged
    if not tour or verdict or not request.states_board:
        return []
    rules = [rule.part for rule in judged_by_posting(request.problem)]
    problem = replace(request.problem, rules=rules)
    if not problem.rules or path_fault(tour, problem.skips_squares):
        return []
    as_asked = Tour(tour.board, tour.indices, problem.closed)
    found = map(str, islice(faults(as_asked, problem, context), MOST_FAULTS + 1))
    further = [fault for fault in found if fault != verdict.fault]
    if len(further) >= MOST_FAULTS:
        further[MOST_FAULTS - 1 :] = ["and more"]
    return further


def _as_json(judged: list[Judged], request: Request, context: Context) -> dict[str, object]:
    """For several tours, the keys of the first that is invalid, or else the first; and `tours`."""
    each = [_fields(one, request, context) for one in judged]
    if len(each) == 1:
        return each[0]
    invalid = [fields for fields in each if not fields["valid"]]
    first = invalid[0] if invalid else each[0]
    return first | {"tours": each}


def _fields(judged: Judged, request: Request, context: Context) -> dict[str, object]:
    tour, verdict = judged
    fields = {
        "valid": verdict.valid,
        **vars(verdict),
        "board": tour.board.size if tour else None,
        "closed": tour.closed if tour else None,
    }
    if _goal(request):
        fields["objective"] = _objective(judged, request, context)
    return fields


def _goal(request: Request) -> Objective | None:
    """The model's goal, if it has a measure."""
    if request.model.name is not None and isinstance(request.problem.goal, Objective):
        return request.problem.goal
    return None


def _objective(judged: Judged, request: Request, context: Context) -> int | None:
    """A valid tour's measure as `solve` counts it: for an open model, with no closing move."""
    tour, verdict = judged
    goal = _goal(request)
    if not tour or not verdict or not goal:
        return None
    as_asked = Tour(tour.board, tour.indices, request.problem.closed)
    return objective_of(goal, as_asked, request.problem, context)


def _objective_in_words(judged: Judged, request: Request, context: Context) -> str:
    """The end of a verdict's line, such as '; Prize: 6'."""
    tour, verdict = judged
    goal = _goal(request)
    if not tour or not verdict or not goal:
        return ""
    name = describe(goal.measure)
    if tour.closed and not request.problem.closed:
        name += " without the closing move"
    return f"; {name}: {_objective(judged, request, context)}"
