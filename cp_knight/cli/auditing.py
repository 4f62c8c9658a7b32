"""`audit`: how many tours each rule was tried on, or the tour on which its halves differ."""

from argparse import Namespace
from collections.abc import Iterator
from dataclasses import asdict

from cp_knight.auditing import audit
from cp_knight.auditing.report import Audit
from cp_knight.cli.console import Console
from cp_knight.cli.exit_codes import Exit
from cp_knight.cli.output import Output
from cp_knight.cli.request import Request
from cp_knight.formats.write import json_object


def audit_command(options: Namespace, console: Console) -> Exit:
    """A tour that shows a difference stands alone on standard output, ready for `check`."""
    request = Request(options, console)
    report, output = audit(request.problem, **request.limits), Output(None, console)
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
    if report.tour:
        console.say(f"differ: {report.reason}")
        return Exit.NO
    console.say(f"{'agree' if report else 'saw too little'}: {report.reason}")
    return Exit.YES if report else Exit.GAVE_UP


def _table(report: Audit) -> Iterator[str]:
    row = "{:>7} {:>7}  {:7} {}\n".format
    if report.tried:
        yield row("kept", "broken", "tours", "rule")
    for tally in report.tried:
        yield row(tally.kept, tally.broken, "all" if tally.exhaustive else "sample", tally.name)
