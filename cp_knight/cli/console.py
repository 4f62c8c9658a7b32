"""Standard error: reasons, notices and, on a terminal, a progress line."""

import io
import logging
import os
import sys
import time
from contextlib import suppress
from typing import TYPE_CHECKING, NoReturn, Self

from cp_knight.cli import signals

if TYPE_CHECKING:
    from tqdm import tqdm

QUIET_SECONDS = 1.0
REFRESH_SECONDS = 0.1


class Console(logging.Handler):
    """While it is open, the package's notices come here."""

    def __init__(self) -> None:
        super().__init__()
        self.stdout = sys.stdout
        if isinstance(self.stdout, io.TextIOWrapper):
            # A verdict may quote a character that the terminal's encoding lacks.
            self.stdout.reconfigure(errors="backslashreplace")
        self.verbose = False
        self._logger = logging.getLogger("cp_knight")
        self._on_terminal = bool(sys.stderr and sys.stderr.isatty())
        self._began = time.monotonic()
        self._next_refresh = self._began + QUIET_SECONDS
        self._line: tqdm[NoReturn] | None = None

    def __enter__(self) -> Self:
        self._logger.addHandler(self)
        return self

    def __exit__(self, *_error: object) -> None:
        self._logger.removeHandler(self)
        self.set_verbose(False)
        if self._line is not None:
            with _unless_the_terminal_is_gone():
                self._line.close()

    def set_verbose(self, verbose: bool) -> None:
        """Show the details too, or only notices."""
        self.verbose = verbose
        self._logger.setLevel(logging.INFO if verbose else logging.NOTSET)

    def emit(self, record: logging.LogRecord) -> None:
        """Show a log record."""
        message = self.format(record)
        if record.levelno >= logging.WARNING:
            message = f"note: {message}"
        self.say(message)

    def say(self, message: str) -> None:
        """One message."""
        self.clear()
        if sys.stderr:
            with _unless_the_terminal_is_gone():
                print(message, file=sys.stderr, flush=True)

    def progress(self, state: str) -> None:
        """Show how long work is going, with a bar if the state has a `share` that is done."""
        if signals.stopping:
            raise KeyboardInterrupt
        if not self._on_terminal:
            return
        now = time.monotonic()
        if now < self._next_refresh:
            return
        self._next_refresh = now + REFRESH_SECONDS
        share = getattr(state, "share", None)
        with _unless_the_terminal_is_gone():
            if self._line is None:
                self._line = _new_line()
            line = self._line
            line.bar_format = "{desc}" if share is None else "{desc} |{bar}| {percentage:.0f}%"
            line.n = share or 0
            line.set_description_str(f"{now - self._began:.0f} s: {state}")

    def clear(self) -> None:
        """Take the progress line away, before other text."""
        if self._line is not None:
            with _unless_the_terminal_is_gone():
                self._line.clear()


def _new_line() -> "tqdm[NoReturn]":
    from tqdm import tqdm  # noqa: PLC0415

    tqdm.monitor_interval = 0  # No thread of its own.
    # Some terminals report no size, and tqdm would then show nothing.
    columns = os.get_terminal_size(sys.stderr.fileno()).columns or 80
    return tqdm(total=1, bar_format="{desc}", leave=False, ncols=columns - 1, nrows=24)


def _unless_the_terminal_is_gone() -> suppress:
    """Failing to show something must not change how the command ends."""
    return suppress(OSError, ValueError)
