"""Ctrl-C and other signals. This is imported first, and so it imports nothing that is slow."""

import os
import signal
from collections.abc import Callable
from typing import NoReturn

# Whether a signal has asked for the end. Its exception can be lost, as while a library loads.
stopping = False


class _Stopped(KeyboardInterrupt):
    """If a plain one leaves an `exec`, even to be caught, `python -m` ends by dying of Ctrl-C."""


def handle(name: str, handler: Callable[..., object]) -> None:
    """Handle a signal, unless the system lacks it or the caller ignores it, as nohup does."""
    number = getattr(signal, name, None)
    if number is not None and signal.getsignal(number) != signal.SIG_IGN:
        signal.signal(number, handler)


def die_of_ctrl_c(*_: object) -> NoReturn:
    """Die of Ctrl-C. A shell reports that as 130, but unlike an exit code it also ends a loop."""
    if os.name == "posix":
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        signal.raise_signal(signal.SIGINT)
    os._exit(128 + signal.SIGINT)


def interrupt(*_: object) -> NoReturn:
    """The first Ctrl-C ends the work in good order; a second does not wait for that."""
    handle("SIGINT", die_of_ctrl_c)
    _stop()


def terminate(*_: object) -> NoReturn:
    # A closing terminal hangs up twice, and the second must not break into the cleaning.
    handle("SIGHUP", lambda *_: None)
    _stop()


def _stop() -> NoReturn:
    global stopping  # noqa: PLW0603
    stopping = True
    raise _Stopped
