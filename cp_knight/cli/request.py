"""What the user asked for: the flags, merged over a model file."""

import logging
import sys
from argparse import Namespace
from functools import cached_property
from pathlib import Path

from cp_knight.cli.console import Console
from cp_knight.formats.convention import FOR_PAIRS
from cp_knight.formats.model_file import ModelFile, read_model
from cp_knight.formats.options import MODEL_KEYS, options_of
from cp_knight.formats.reading.legend import parse_legend
from cp_knight.formats.settings import Settings, apply, merged
from cp_knight.formats.text import read_file, read_stream
from cp_knight.formats.write import WRITERS, write_board
from cp_knight.solving.keywords import Limits
from cp_knight.values.context import DEFAULT_TIME_LIMIT
from cp_knight.values.errors import InputError, InvalidTourError, describe
from cp_knight.values.problem import Problem
from cp_knight.values.tour import Tour
from cp_knight.values.words import listed, quoted

MOST_SQUARES_SHOWN = 2500
NOT_WRITTEN = ("png", "jpg", "jpeg", "gif", "pdf", "html", "csv", "xlsx")
log = logging.getLogger(__name__)


class Request:
    """One command's options, checked and ready for the library."""

    def __init__(self, options: Namespace, console: Console) -> None:
        self.options = options
        self.console = console
        self.format = _format(options)
        self._convention: str | None = getattr(options, "convention", None)
        # Refuse these now, and not after a long solve.
        FOR_PAIRS.changed_by(self._convention)
        parse_legend(options.legend)

        # With no model, the flags change the default `Problem()`: an open tour of 9x9.
        self._model = ModelFile() if options.model is None else read_model(options.model)
        self.settings = merged(self._model.settings, self._settings_in_flags())
        self.engine: str = self.settings.get("engine", "auto")
        self.states_board = (
            options.model is not None or "size" in self.settings or "board" in self.settings
        )

    def _settings_in_flags(self) -> Settings:
        """The flags that were given, of those that a model file could have too."""
        settings = {
            key: value
            for key, value in vars(self.options).items()
            if key in MODEL_KEYS and value is not None
        }
        if "board" in settings:
            tour_file = getattr(self.options, "file", None)
            if settings["board"] == "-" and tour_file == "-":
                raise InputError("the board and the tour cannot both come from standard input")
            settings["board"] = self.read(settings["board"])
        return settings

    @cached_property
    def problem(self) -> Problem:
        """The problem as stated."""
        return self.shown(apply(self.settings, self._model.base))

    def problem_of_size(self, size: str) -> Problem:
        """The same on a board of another size."""
        return self.shown(apply(merged(self.settings, {"size": size}), self._model.base))

    @property
    def limits(self) -> Limits:
        """The keywords for a solving function."""
        return Limits(
            time_limit=_time_limit(self.settings.get("time-limit", DEFAULT_TIME_LIMIT)),
            seed=self.settings.get("seed", 0),
            workers=self.settings.get("workers"),
            progress=self.console.progress,
            parameters=_parameters(self.settings.get("param", [])),
            log=self.console.say if self.settings.get("log") else None,
            hint=self.hint,
        )

    @cached_property
    def hint(self) -> Tour | None:
        """The tour, or its beginning, in the file that --hint names."""
        if "hint" not in self.settings:
            return None
        from cp_knight.formats.reading.tours import read_tour  # noqa: PLC0415

        data = self.read(self.settings["hint"])
        try:
            return read_tour(data, self.problem.board, convention=self._convention, legend="free=.")
        except (InputError, InvalidTourError) as error:
            raise InputError(f"the hint in {self.settings['hint']}: {error}") from None

    def read(self, name: str) -> bytes:
        """A file's content, or standard input's for '-'."""
        if name != "-":
            return read_file(name)
        if sys.stdin is None:
            raise InputError("standard input is closed; name a file")
        if sys.stdin.isatty():
            self.console.say("reading standard input; finish with Ctrl-D (Ctrl-Z on Windows)")
        return read_stream(sys.stdin.buffer)

    def shown(self, problem: Problem) -> Problem:
        """The problem, which -v describes."""
        if self.console.verbose:
            rules = listed(map(describe, problem.rules)) if problem.rules else "no rules"
            kind = "closed" if problem.closed else "open"
            log.info("%s tour of the %s; %s", kind, problem.board, rules)
            if problem.board.area <= MOST_SQUARES_SHOWN:
                log.info("%s", write_board(problem))
        return problem


def _time_limit(seconds: str | float) -> float | None:
    if str(seconds).lower() == "none":
        return None
    try:
        return float(seconds)
    except (ValueError, OverflowError):
        raise InputError(f"--time-limit takes seconds or none, not {quoted(seconds)}") from None


def _parameters(texts: list[str]) -> dict[str, str]:
    parameters = {}
    for text in texts:
        name, equals, value = text.partition("=")
        if not equals:
            raise InputError(f"--param takes NAME=VALUE, not {quoted(text)}")
        parameters[name] = value
    return parameters


def _format(options: Namespace) -> str:
    """The one named; else that of the file's extension; else the command's default."""
    formats = options_of(options.command)["format"].choices or ()
    path = getattr(options, "output", None) or ""
    extension = Path(path).suffix.lower().removeprefix(".")
    for_picture = getattr(options, "animate", False) or getattr(options, "title", None)
    if options.format:
        chosen = str(options.format)
    elif extension in formats:
        chosen = extension
    elif extension in WRITERS or extension in NOT_WRITTEN:
        raise InputError(
            f"{options.command} cannot write .{extension}; --format takes {listed(formats, 'or')}"
        )
    elif for_picture:
        chosen = "svg"
    else:
        chosen = formats[0]
    if for_picture and chosen != "svg":
        raise InputError(f"--animate and --title are for the format svg, not {chosen}")
    return chosen
