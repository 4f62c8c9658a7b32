"""The command line: arguments in, exit code out. The only code that prints."""

import gc
import os
import signal
import sys
from typing import NoReturn

from cp_knight.cli.signals import die_of_ctrl_c, handle, interrupt, terminate


def run() -> NoReturn:
    """The `cp-knight` program."""
    # While the imports run there is nothing to clean up, and an exception would be a traceback.
    handle("SIGINT", die_of_ctrl_c)
    from cp_knight.cli.main import main  # noqa: PLC0415

    # An exception, unlike the default, lets a half-written file be removed.
    handle("SIGINT", interrupt)
    handle("SIGTERM", terminate)
    handle("SIGHUP", terminate)
    code = main(sys.argv[1:])
    # The first Ctrl-C has put `die_of_ctrl_c` in place for the second.
    was_interrupted = signal.getsignal(signal.SIGINT) is die_of_ctrl_c
    handle("SIGINT", die_of_ctrl_c)
    _flush_standard_streams()
    if was_interrupted:
        die_of_ctrl_c()
    # Spares the last search for garbage among OR-Tools' imports, which shows in a short run.
    gc.freeze()
    sys.exit(code)


def _flush_standard_streams() -> None:
    for stream in (sys.stdout, sys.stderr):
        if stream is None:
            continue
        try:
            stream.flush()
        except OSError:
            # Already dealt with. Python would flush once more at exit, and complain.
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
