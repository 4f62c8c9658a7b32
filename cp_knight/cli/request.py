"""What the user asked for: the flags, merged over a model file."""

import logging
import sys
from argparse import Namespace
from functools import cached_property
from pathlib import Path

from cp_knight.cli.console import Console
from cp_knight.cli.models import (
    models_named,
    note_a_replaced_goal,
    note_options_left_out,
)
from cp_knight.engines import ENGINES
from cp_knight.formats.convention import FOR_PAIRS
from cp_knight.formats.model_file import ModelFile, is_a_model_file
from cp_knight.formats.options import MODEL_KEYS, READING_A_TOUR, options_of
from cp_knight.formats.reading.legend import parse_legend
from cp_knight.formats.settings import Settings, apply, merged
from cp_knight.formats.text import read_file, read_stream
from cp_knight.formats.write import WRITERS, write_board
from cp_knight.solving.keywords import Keywords
from cp_knight.values.context import DEFAULT_TIME_LIMIT
from cp_knight.values.errors import InputError, InvalidTourError, describe
from cp_knight.values.problem import Problem
from cp_knight.values.tour import Tour
from cp_knight.values.words import listed, quoted

MOST_SQUARES_SHOWN = 2500
NOT_WRITTEN = ("png", "jpg", "jpeg", "gif", "pdf", "html", "csv", "xlsx")
PLAIN_EXTENSIONS = ("", "txt")  # They promise no format.
log = logging.getLogger(__name__)


class Request:
    """One command's options, checked and ready for the library."""

    def __init__(
        self,
        options: Namespace,
        console: Console,
        model: ModelFile | None = None,
        already_read: dict[str, bytes] | None = None,
    ) -> None:
        """The last two are for `request_for_each_model`."""
        self.options = options
        self.console = console
        self._already_read = {} if already_read is None else already_read
        self.format = _format(options)
        self._convention: str | None = getattr(options, "convention", None)
        # Refuse these now, and not after a long solve.
        FOR_PAIRS.changed_by(self._convention)
        parse_legend(options.legend)

        if model is None:
            names = [] if options.model is None else [options.model]
            [model] = models_named(names, options.set)
        self.model = model
        flags = self._settings_in_flags()
        note_a_replaced_goal(model, flags)
        self.settings = merged(model.settings, flags)
        if "board" in flags:
            note_options_left_out(flags["board"], model, self.settings)
        self.engine: str = self.settings.get("engine", "auto")
        self.states_board = (
            model.name is not None or "size" in self.settings or "board" in self.settings
        )

    def _settings_in_flags(self) -> Settings:
        """The flags that were given, of those that a model file could have too."""
        settings = {
            key: value
            for key, value in vars(self.options).items()
            if key in MODEL_KEYS and value is not None
        }
        if self.options.command in READING_A_TOUR and settings.pop("longest", False):
            # One tour cannot show that it is the longest, so a model keeps its own measure.
            settings["may-skip"] = True
        if "board" in settings:
            tour_file = getattr(self.options, "file", None)
            if settings["board"] == "-" and tour_file == "-":
                raise InputError("the board and the tour cannot both come from standard input")
            if is_a_model_file(settings["board"]):
                raise InputError(f"{settings['board']} is a model file; name it without --board")
            settings["board"] = self.read(settings["board"])
        return settings

    @cached_property
    def problem(self) -> Problem:
        """The problem as stated."""
        return self.shown(apply(self.settings, self.model.base))

    def problem_of_size(self, size: str) -> Problem:
        """The same on a board of another size."""
        return self.shown(apply(merged(self.settings, {"size": size}), self.model.base))

    @property
    def keywords(self) -> Keywords:
        """The keywords for a solving function."""
        return Keywords(
            time_limit=_time_limit(self.settings.get("time-limit", DEFAULT_TIME_LIMIT)),
            seed=self.settings.get("seed", 0),
            workers=self.settings.get("workers"),
            progress=self.console.progress,
            parameters=self._parameters(),
            log=self.console.say if self.settings.get("log") else None,
            hint=self.hint,
        )

    def _parameters(self) -> dict[str, str]:
        parameters = _parameters(self.settings.get("param", []))
        if parameters and self.model.function:
            _refuse_settings_as_parameters(parameters, self.model)
        return parameters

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
        if name not in self._already_read:
            self._already_read[name] = self._read_stdin() if name == "-" else read_file(name)
        return self._already_read[name]

    def _read_stdin(self) -> bytes:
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


def request_for_each_model(options: Namespace, console: Console) -> list[Request]:
    """The same flags over each of several models."""
    already_read: dict[str, bytes] = {}  # They share it, since a pipe can be read only once.
    models = models_named(options.models, options.set)
    return [Request(options, console, model, already_read) for model in models]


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


def _refuse_settings_as_parameters(parameters: dict[str, str], model: ModelFile) -> None:
    """A name that CP-SAT lacks may be meant for the model's function."""
    if ENGINES["cp-sat"].load():
        return  # Without OR-Tools, the solve refuses every parameter.
    from cp_knight.or_tools import user_parameters  # noqa: PLC0415

    for name, value in parameters.items():
        try:
            user_parameters.field_named(name)
        except InputError as error:
            advice = f"for a setting of {model.name}, write --set {name}={value}"
            raise InputError(f"{error} ({advice})") from None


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
    if not options.format and extension not in (chosen, *PLAIN_EXTENSIONS):
        log.warning(".%s names no format, so the file gets %s; see --format", extension, chosen)
    return chosen
