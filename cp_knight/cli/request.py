"""What the user asked for: the flags, merged over a model file."""

import logging
import sys
from argparse import Namespace
from functools import cached_property
from pathlib import Path

from cp_knight.cli.arguments import formats_of
from cp_knight.cli.console import Console
from cp_knight.formats.convention import FOR_PAIRS
from cp_knight.formats.drawing import write_board
from cp_knight.formats.model_file import OTHER_KEYS, ModelFile, read_model
from cp_knight.formats.reading.legend import parse_legend
from cp_knight.formats.settings import SETTINGS, apply, merged
from cp_knight.formats.text import read_file, read_stream
from cp_knight.formats.write import WRITERS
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
        self.options, self.console = options, console
        self.format = _format(options)
        # Refuse these now, and not after a long solve.
        FOR_PAIRS.changed_by(options.convention)
        parse_legend(options.legend)
        self._model = ModelFile() if options.model is None else read_model(options.model)
        flags = {
            key: value
            for key, value in vars(options).items()
            if value is not None and (key in SETTINGS or key in OTHER_KEYS)
        }
        if "board" in flags:
            if flags["board"] == "-" == vars(options).get("file"):
                raise InputError("the board and the tour cannot both come from standard input")
            flags["board"] = self.read(flags["board"])
        self.settings = merged(self._model.settings, flags)
        self.engine: str = self.settings.get("engine", "auto")
        self.states_board = bool(options.model or {"size", "board"} & set(self.settings))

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
        seconds = self.settings.get("time-limit", DEFAULT_TIME_LIMIT)
        try:
            time_limit = None if str(seconds).lower() == "none" else float(seconds)
        except (ValueError, OverflowError):
            raise InputError(f"--time-limit takes seconds or none, not {quoted(seconds)}") from None
        parameters = {}
        for text in self.settings.get("param", []):
            name, equals, parameters[name] = text.partition("=")
            if not equals:
                raise InputError(f"--param takes NAME=VALUE, not {quoted(text)}")
        return Limits(
            time_limit=time_limit,
            seed=self.settings.get("seed", 0),
            workers=self.settings.get("workers"),
            progress=self.console.progress,
            parameters=parameters,
            log=self.console.say if self.settings.get("log") else None,
            hint=self.hint,
        )

    @cached_property
    def hint(self) -> Tour | None:
        """The tour, or its beginning, in the file that --hint names."""
        if "hint" not in self.settings:
            return None
        from cp_knight.formats.reading.tours import read_tour  # noqa: PLC0415

        data, convention = self.read(self.settings["hint"]), self.options.convention
        try:
            return read_tour(data, self.problem.board, convention=convention, legend="free=.")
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


def _format(options: Namespace) -> str:
    """The one named; else that of the file's extension; else the command's default."""
    formats = formats_of(options.command)
    extension = Path(options.output or "").suffix.lower().removeprefix(".")
    for_picture = vars(options).get("animate") or vars(options).get("title")
    if options.format:
        chosen = str(options.format)
    elif extension in formats:
        chosen = extension
    elif extension in WRITERS or extension in NOT_WRITTEN:
        raise InputError(
            f"{options.command} cannot write .{extension}; --format takes {listed(formats, 'or')}"
        )
    else:
        chosen = "svg" if for_picture else formats[0]
    if for_picture and chosen != "svg":
        raise InputError(f"--animate and --title are for the format svg, not {chosen}")
    return chosen
