"""`audit`: how many tours each rule was tried on, or the tour on which its halves differ."""

from argparse import Namespace
from collections.abc import Iterator
from dataclasses import asdict

from cp_knight.auditing import audit
from cp_knight.auditing.report import NOTHING_TO_TEST, Audit
from cp_knight.cli.console import Console
from cp_knight.cli.endings import Ending, Exit
from cp_knight.cli.output import Output
from cp_knight.cli.request import Request
from cp_knight.formats.write import json_object

ROW = "{:>7} {:>7}  {:7} {}\n"


def audit_command(options: Namespace, console: Console) -> Ending:
    """A tour that shows a difference stands alone on standard output, ready for `check`."""
    request = Request(options, console)
    report = audit(request.problem, **request.keywords)
    output = Output(None, console)
    if request.format == "json":
        fields = {
            "agrees": report.agrees,
            "reason": report.reason,
            "tried": [asdict(tally) for tally in report.tried],
            "seconds": round(report.seconds, 3),
        }
        output.write(json_object(fields, report.tour))
    elif report.tour:
        output.write([f"{report.tour}\n"])
    else:
        output.write(_table(report))
    return _ending(report)


def _ending(report: Audit) -> Ending:
    if report.tour:
        return Ending(Exit.NO, f"differ: {report.reason}")
    if report.reason.startswith(NOTHING_TO_TEST):
        return Ending(Exit.GAVE_UP, report.reason)
    if report.agrees:
        return Ending(Exit.YES, f"agree: {report.reason}")
    return Ending(Exit.GAVE_UP, f"saw too little: {report.reason}")


def _table(report: Audit) -> Iterator[str]:
    if report.tried:
        yield ROW.format("kept", "broken", "tours", "rule")
    for tally in report.tried:
        tours = "all" if tally.exhaustive else "sample"
        yield ROW.format(tally.kept, tally.broken, tours, tally.name)
