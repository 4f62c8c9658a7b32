"""Model files: TOML whose keys mirror the flags, or Python that defines `problem`."""

import ast
import inspect
import logging
import os
import re
import runpy
import sys
import tomllib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from cp_knight.formats.options import MODEL_KEYS, SOLVING, TUNING, Kind, Option
from cp_knight.formats.settings import FUNCTIONS, Settings, apply
from cp_knight.formats.text import (
    MAX_MODEL_BYTES,
    MAX_NESTING,
    decode,
    read_file,
    refuse_deep_nesting,
)
from cp_knight.values.errors import InputError, LimitError, blaming
from cp_knight.values.problem import Problem
from cp_knight.values.protocols import has_method
from cp_knight.values.words import listed, quoted, suggestion

VERSION = 1
SUFFIXES = (".toml", ".py")
SOLVING_KEYS = [option.key for option in SOLVING + TUNING if option.in_models]
DEEP_KEY = re.compile(
    rf"""
    ^ (?= [ ]* \[ | [^#\n]* = )             # a line such as [a.b.c] or a.b.c = 1
    (?: [^.=#\n]*+ \. ){{{MAX_NESTING}}}    # with too many dots before any = or comment
    """,
    re.VERBOSE | re.MULTILINE,
)
SetValues = Mapping[str, object]
log = logging.getLogger(__name__)


class ProblemFunction:
    """A Python model's `problem` where it is a function. Its keywords are the model's settings."""

    def __init__(self, function: Callable[..., object], path: Path) -> None:
        self._function = function
        self._path = path
        with blaming(path):
            parameters = inspect.signature(function).parameters.values()
        named = [p for p in parameters if p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY)]
        self.names = [p.name for p in named]
        self._required = [p.name for p in named if p.default is p.empty]
        self._takes_any_name = any(p.kind == p.VAR_KEYWORD for p in parameters)

    def takes(self, name: str) -> bool:
        """Whether it has a keyword of this name, or else **kwargs."""
        return name in self.names or self._takes_any_name

    def problem(self, offered: SetValues) -> Problem:
        """What it returns, given those of the keywords that it takes."""
        keywords = {name: value for name, value in offered.items() if self.takes(name)}
        missing = [name for name in self._required if name not in keywords]
        if missing:
            raise InputError(
                f"{self._path} needs a value for {listed(missing)}, as in --set {missing[0]}=VALUE;"
                f" it takes {listed(self.names)}"
            )

        arguments = ", ".join(f"{name}={quoted(value)}" for name, value in keywords.items())
        call = f"{self._path}: problem({arguments})"
        try:
            with _imports_from(self._path.resolve().parent), blaming(call, may_refuse=True):
                problem = self._function(**keywords)
        except InputError as error:
            # Such as Board(side) with side=0, which is the fault of the value and not of the code.
            raise type(error)(f"{call}: {error}") from None
        if not isinstance(problem, Problem):
            raise InputError(f"{call} must return a cp_knight.Problem, not {quoted(problem)}")
        return problem


@dataclass(frozen=True)
class ModelFile:
    """A problem as settings on top of a base, so that flags can be merged in before it is made."""

    name: str | None = None
    """As the user gave it. None stands for no model at all."""
    settings: Settings = field(default_factory=dict)
    base: Problem = field(default_factory=Problem)
    function: ProblemFunction | None = None
    """What makes the base, if the model has such a function."""


def load_model(model: str | os.PathLike[str], **keywords: object) -> Problem:
    """The problem in a bundled model, a .toml file or a .py file. Only the last runs code.

    If a .py file's `problem` is a function, it is called with the keywords.
    A file's solving options are no part of a problem, so a notice names those that it has.
    """
    loaded = read_model(model, **keywords)
    dropped = [key for key in SOLVING_KEYS if key in loaded.settings]
    if dropped:
        log.warning("load_model leaves out %s: pass solving options to solve", listed(dropped))
    return apply(loaded.settings, loaded.base)


def bundled_models() -> dict[str, str]:
    """The name and description of each bundled model."""
    return {name: _description(path) for name, path in _bundled_paths().items()}


def read_model(model: object, /, **keywords: object) -> ModelFile:
    """Find a model by its name or path, and read it."""
    [loaded] = read_models([model], keywords)
    return loaded


def read_models(models: Sequence[object], keywords: SetValues) -> list[ModelFile]:
    """Read several. A keyword goes to each model that takes it, and at least one must."""
    files = [_read(model) for model in models]
    for name in keywords:
        if not any(file.function and file.function.takes(name) for file in files):
            offers = "; ".join(map(_what_it_takes, files))
            raise InputError(f"there is no setting {quoted(name)}: {offers}")
    return [_with_its_base(file, keywords) for file in files]


def _with_its_base(file: ModelFile, keywords: SetValues) -> ModelFile:
    if file.function is None:
        return file
    return replace(file, base=file.function.problem(keywords))


def _what_it_takes(file: ModelFile) -> str:
    if file.function is None:
        return f"{file.name} takes none, as it is no .py model whose `problem` is a function"
    return f"{file.name} takes {listed(file.function.names or ['none'])}"


def _read(model: object) -> ModelFile:
    """A model whose function, if it has one, is yet to be called."""
    if not isinstance(model, str | os.PathLike):
        raise InputError(f"a model is a bundled name or a path, not {quoted(model)}")
    name = os.fspath(model)
    path = _path_of(model)
    data = read_file(path, MAX_MODEL_BYTES)
    if path.suffix.lower() == ".py":
        return _run_python(name, path)
    try:
        return ModelFile(name, parse_toml(data, path.parent))
    except InputError as error:
        raise type(error)(f"{path}: {error}") from None


def is_a_model_file(name: str | os.PathLike[str]) -> bool:
    """By its extension."""
    return Path(name).suffix.lower() in SUFFIXES


def _path_of(model: str | os.PathLike[str]) -> Path:
    if is_a_model_file(model):
        return Path(model)
    bundled = _bundled_paths()
    if str(model) in bundled:
        return bundled[str(model)]
    if os.path.isfile(model):
        advice = "a model file ends in .toml or .py, and a drawing goes after --board"
    else:
        advice = suggestion(model, bundled)
    raise InputError(f"there is no model named {quoted(str(model))}; {advice}")


def _bundled_paths() -> dict[str, Path]:
    package = Path(__file__).parents[1]
    # Installed, the folder is inside the package; in a checkout, beside it.
    folder = package / "models" if (package / "models").is_dir() else package.parent / "models"
    paths = (path for path in sorted(folder.glob("[!_]*")) if path.suffix in SUFFIXES)
    return {path.stem.replace("_", "-"): path for path in paths}


def _description(path: Path) -> str:
    text = decode(read_file(path))
    if path.suffix == ".py":
        return (ast.get_docstring(ast.parse(text)) or "").partition("\n")[0]
    return str(tomllib.loads(text)["description"])


def _run_python(name: str, path: Path) -> ModelFile:
    with _imports_from(path.resolve().parent), blaming(path):
        defined = runpy.run_path(str(path), run_name="cp_knight_model")
    problem = defined.get("problem")
    settings = {"expect": defined.get("expect", {}), FUNCTIONS: _functions_in(defined)}
    if isinstance(problem, Problem):
        return ModelFile(name, settings, problem)
    if callable(problem) and not isinstance(problem, type):
        return ModelFile(name, settings, function=ProblemFunction(problem, path))
    raise InputError(
        f"{path} must define `problem`, a cp_knight.Problem or a function that returns one"
    )


def _functions_in(defined: Mapping[str, object]) -> dict[str, object]:
    """What a flag may name as a measure: the model's functions, and its objects that are one."""
    functions = {}
    for name, value in defined.items():
        is_a_function = inspect.isfunction(value) or isinstance(value, partial)
        is_a_measure = has_method(value, "expression") and not isinstance(value, type)
        is_ours = str(getattr(value, "__module__", "")).startswith("cp_knight.")
        if name != "problem" and (is_a_measure or (is_a_function and not is_ours)):
            functions[name] = value
    return functions


@contextmanager
def _imports_from(folder: Path) -> Iterator[None]:
    """Let a model import the files beside it, as a script can."""
    known = set(sys.modules)
    sys.path.insert(0, str(folder))
    try:
        yield
    finally:
        # Last from now on: a rule may import later, but its folder must hide no library.
        sys.path.remove(str(folder))
        if str(folder) not in sys.path:
            sys.path.append(str(folder))
        _forget_modules_in(folder, sys.modules.keys() - known)


def _forget_modules_in(folder: Path, names: set[str]) -> None:
    """Otherwise a later model would silently get this one's files in place of its own."""
    for name in names:
        file = str(getattr(sys.modules[name], "__file__", ""))
        package = name.partition(".")[0]
        if file.startswith(str(folder / package)):
            del sys.modules[name]


def parse_toml(data: str | bytes, folder: Path) -> Settings:
    """The settings in a TOML model, in the form that flags give them."""
    table = _table(decode(data))
    # The version comes first: a later one may have keys that are unknown here.
    version = _setting("version", table.get("version", VERSION))
    if version != VERSION:
        raise InputError(
            f"version {quoted(version)} is unknown; this cp_knight reads version {VERSION}"
        )
    settings = {}
    for spelling, value in table.items():
        key = spelling.replace("_", "-")
        settings[key] = _setting(key, value)
    # Files lie beside the model. A board of several lines is the drawing itself.
    if "board" in settings and "\n" not in str(settings["board"]):
        settings["board"] = read_file(folder / str(settings["board"]))
    if "hint" in settings:
        settings["hint"] = str(folder / str(settings["hint"]))
    return settings


def _table(text: str) -> dict[str, object]:
    refuse_deep_nesting(text)
    if DEEP_KEY.search(text):
        raise LimitError(f"keys are nested past the limit of {MAX_NESTING} levels")
    try:
        table = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"this is not valid TOML: {error}") from None
    if not table:
        raise InputError("the model is empty")
    return table


def _setting(key: str, value: object) -> object:
    """A key's value as its flag would give it."""
    if key not in MODEL_KEYS:
        raise InputError(f"unknown key {quoted(key)}; {suggestion(key, MODEL_KEYS)}")
    option = MODEL_KEYS[key]
    if option.kind:
        return _checked(key, value, option.kind)
    if option.form is None:
        return _checked(key, value, Kind((bool,), "true or false"))

    wanted = f'a string of the form "{option.form}"'
    if option.repeats:
        kind = Kind((str,), f"{wanted}, or a list of them")
        return [_checked(key, item, kind) for item in _items(option.form, value)]
    return _checked(key, _as_text(option, value), Kind((str,), wanted))


def _items(form: str, value: object) -> list[object]:
    """The values of an option that repeats. The table { 5 = "c3" } stands for ["5=c3"]."""
    if "=" in form and isinstance(value, dict):
        return [f"{name}={_joined(given)}" for name, given in value.items()]
    return _as_list(value)


def _as_text(option: Option, value: object) -> object:
    """[4, 5] as "4x5", or ["a1", "b3"] as "a1,b3", where the option allows that."""
    items = _as_list(value)
    if option.key == "leaper" and any(isinstance(item, list) for item in items):
        return "+".join(map(_leap_as_text, items))
    if option.numbers_joined_by and all(type(item) is int for item in items):
        return option.numbers_joined_by.join(map(str, items))
    if option.form == "SQUARES":
        return _joined(value)
    return value


def _leap_as_text(leap: object) -> str:
    """One of the leaps in [[0, 3], [2, 2]]."""
    numbers = _as_list(leap)
    if len(numbers) != 2 or any(type(number) is not int for number in numbers):
        raise InputError(
            f"each leap of leaper must be two whole numbers, such as [0, 3], not {quoted(leap)}"
        )
    return ",".join(map(str, numbers))


def _as_list(value: object) -> list[object]:
    return value if isinstance(value, list) else [value]


def _joined(value: object) -> object:
    return ",".join(map(str, value)) if isinstance(value, list) else value


def _checked(key: str, value: object, kind: Kind) -> object:
    if type(value) not in kind.types:
        raise InputError(f"{key} must be {kind.words}, not {quoted(value)}")
    return value
