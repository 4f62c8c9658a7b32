"""`check`: a verdict on each tour of a text."""

import json
from argparse import Namespace

from cp_knight.cli.commands.given_tours import readings_of
from cp_knight.cli.commands.judging import Judged, in_words, judge
from cp_knight.cli.console import Console
from cp_knight.cli.endings import Ending, Exit
from cp_knight.cli.output import Output
from cp_knight.cli.request import Request
from cp_knight.values.errors import describe
from cp_knight.values.goals import Objective
from cp_knight.values.tour import Tour


def check_command(options: Namespace, console: Console) -> Ending:
    """A verdict on each tour."""
    request = Request(options, console)
    readings = readings_of(request.read(options.file), request)
    judged = [judge(reading, request) for reading in readings]
    if request.format == "json":
        lines = [json.dumps(_as_json(judged, request))]
    else:
        lines = [in_words(one, request) + _objective_in_words(one, request) for one in judged]
    Output(None, console).write(f"{line}\n" for line in lines)
    invalid = [number for number, (_, verdict) in enumerate(judged, start=1) if not verdict]
    if not invalid:
        return Ending(Exit.YES)
    if len(judged) == 1:
        return Ending(Exit.NO)
    remark = f"invalid: {len(invalid)} of {len(judged)} tours, first --tour {invalid[0]}"
    return Ending(Exit.NO, remark)


def _as_json(judged: list[Judged], request: Request) -> dict[str, object]:
    """For several tours, the keys of the first that is invalid, or else the first; and `tours`."""
    each = [_fields(one, request) for one in judged]
    if len(each) == 1:
        return each[0]
    invalid = [fields for fields in each if not fields["valid"]]
    first = invalid[0] if invalid else each[0]
    return first | {"tours": each}


def _fields(judged: Judged, request: Request) -> dict[str, object]:
    tour, verdict = judged
    fields = {
        "valid": verdict.valid,
        **vars(verdict),
        "board": tour.board.size if tour else None,
        "closed": tour.closed if tour else None,
    }
    if _goal(request):
        fields["objective"] = _objective(judged, request)
    return fields


def _goal(request: Request) -> Objective | None:
    """The model's goal, if it has a measure."""
    if request.model.name is not None and isinstance(request.problem.goal, Objective):
        return request.problem.goal
    return None


def _objective(judged: Judged, request: Request) -> int | None:
    """A valid tour's measure as `solve` counts it: for an open model, with no closing move."""
    tour, verdict = judged
    goal = _goal(request)
    if not tour or not verdict or not goal:
        return None
    return goal.value(Tour(tour.board, tour.indices, request.problem.closed))


def _objective_in_words(judged: Judged, request: Request) -> str:
    """The end of a verdict's line, such as '; Prize: 6'."""
    tour, verdict = judged
    goal = _goal(request)
    if not tour or not verdict or not goal:
        return ""
    name = describe(goal.measure)
    if tour.closed and not request.problem.closed:
        name += " without the closing move"
    return f"; {name}: {_objective(judged, request)}"
