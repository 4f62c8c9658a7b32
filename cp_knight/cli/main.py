"""Runs one command, and turns every way of failing into an ending like any other."""

import logging
import sys
from contextlib import redirect_stdout

from cp_knight.cli.arguments import parse
from cp_knight.cli.commands import command_named
from cp_knight.cli.console import Console
from cp_knight.cli.endings import INTERRUPTED, Ending, Exit, failure
from cp_knight.values.errors import GaveUpError, InputError, KnightError

log = logging.getLogger(__name__)


def main(arguments: list[str]) -> int:
    """Run the command line, and return its exit code."""
    with Console() as console:
        try:
            ending = _run(arguments, console)
        except (Exception, KeyboardInterrupt) as error:
            ending = _ending_after(error)
        if ending.remark:
            console.say(ending.remark)
        return ending.code


def _run(arguments: list[str], console: Console) -> Ending:
    try:
        options = parse(arguments)
    except SystemExit:  # argparse has printed --help or --version.
        return Ending(Exit.YES)
    console.set_verbose(options.verbose)
    command = command_named(options.command)
    # A user's rule may print, but standard output carries only the result.
    with redirect_stdout(sys.stderr):
        return command(options, console)


def _ending_after(error: BaseException) -> Ending:
    match error:
        case KeyboardInterrupt():
            return INTERRUPTED
        case BrokenPipeError():
            return Ending(Exit.PIPE_CLOSED)
        case InputError():
            return failure(Exit.BAD_INPUT, str(error))
        case GaveUpError():
            return failure(Exit.GAVE_UP, f"gave up: {error}")
        case MemoryError():
            return failure(Exit.FAULT, "out of memory")
    log.info("the fault arose here:", exc_info=error)
    if isinstance(error, KnightError):
        return failure(Exit.FAULT, str(error))
    cause = f"a fault in cp-knight: {type(error).__name__}: {error}; -v shows where"
    return failure(Exit.FAULT, cause)
