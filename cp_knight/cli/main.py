"""Runs one command, and turns every way of failing into one line and an exit code."""

import logging
import sys
from contextlib import redirect_stdout

from cp_knight.cli.arguments import parse
from cp_knight.cli.commands import run_command
from cp_knight.cli.console import Console
from cp_knight.cli.exit_codes import Exit
from cp_knight.values.errors import GaveUpError, InputError, KnightError

log = logging.getLogger(__name__)


def main(arguments: list[str]) -> int:
    """Run the command line, and return its exit code."""
    with Console() as console:
        try:
            options = parse(arguments)
            console.set_verbose(options.verbose)
            # A user's rule may print, but standard output carries only the result.
            with redirect_stdout(sys.stderr):
                return run_command(options, console)
        except SystemExit as done:  # --help and --version
            return int(done.code or 0)
        except KeyboardInterrupt:
            code, message = Exit.INTERRUPTED, "interrupted"
        except BrokenPipeError:
            return Exit.PIPE_CLOSED
        except InputError as error:
            code, message = Exit.BAD_INPUT, str(error)
        except GaveUpError as error:
            code, message = Exit.GAVE_UP, f"gave up: {error}"
        except MemoryError:
            code, message = Exit.FAULT, "out of memory"
        except Exception as error:
            log.info("the fault arose here:", exc_info=True)
            code, message = Exit.FAULT, str(error)
            if not isinstance(error, KnightError):
                message = f"a fault in cp-knight: {type(error).__name__}: {error}; -v shows where"
        console.say(f"cp-knight: {' '.join(message.splitlines())}")
        return code
