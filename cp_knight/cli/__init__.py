"""The command line: arguments in, exit code out. The only code that prints."""

import gc
import os
import signal
import sys
from collections.abc import Callable
from typing import NoReturn

# Whether a signal has asked for the end. Its exception can be lost, as while a library loads.
stopping = False


def run() -> NoReturn:
    """The `cp-knight` program."""
    # While the imports run there is nothing to clean up, and an exception would be a traceback.
    _handle("SIGINT", _quit)
    from cp_knight.cli.main import main  # noqa: PLC0415

    # An exception, unlike the default, lets a half-written file be removed.
    _handle("SIGINT", _interrupt)
    _handle("SIGTERM", _terminate)
    _handle("SIGHUP", _terminate)
    code = main(sys.argv[1:])
    # The first Ctrl-C has put `_quit` in place for the second.
    was_interrupted = signal.getsignal(signal.SIGINT) is _quit
    _handle("SIGINT", _quit)
    _flush_standard_streams()
    if was_interrupted:
        _quit()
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


def _handle(name: str, handler: Callable[..., object]) -> None:
    """Handle a signal, unless the system lacks it or the caller ignores it, as nohup does."""
    number = getattr(signal, name, None)
    if number is not None and signal.getsignal(number) != signal.SIG_IGN:
        signal.signal(number, handler)


def _quit(*_: object) -> NoReturn:
    """Die of Ctrl-C. A shell reports that as 130, but unlike an exit code it also ends a loop."""
    if os.name == "posix":
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        signal.raise_signal(signal.SIGINT)
    os._exit(128 + signal.SIGINT)


def _interrupt(*_: object) -> NoReturn:
    """The first Ctrl-C ends the work in good order; a second does not wait for that."""
    _handle("SIGINT", _quit)
    _stop()


def _terminate(*_: object) -> NoReturn:
    # A closing terminal hangs up twice, and the second must not break into the cleaning.
    _handle("SIGHUP", lambda *_: None)
    _stop()


def _stop() -> NoReturn:
    global stopping  # noqa: PLW0603
    stopping = True
    raise KeyboardInterrupt
