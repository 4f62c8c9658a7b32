"""Model files: TOML whose keys mirror the flags, or Python that defines `problem`."""

import ast
import logging
import os
import re
import runpy
import sys
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from cp_knight.formats.settings import SETTINGS, TUNING, Settings, apply
from cp_knight.formats.text import (
    MAX_MODEL_BYTES,
    MAX_NESTING,
    decode,
    read_file,
    refuse_deep_nesting,
)
from cp_knight.values.errors import InputError, LimitError, blaming
from cp_knight.values.problem import Problem
from cp_knight.values.words import listed, quoted, suggestion

VERSION = 1
SUFFIXES = (".toml", ".py")
OTHER_KEYS: dict[str, tuple[tuple[type, ...], str]] = {
    "version": ((int,), "a whole number"),
    "description": ((str,), "a string"),
    "expect": ((dict,), "a table"),
    "engine": ((str,), "a string"),
    "time-limit": ((int, float, str), 'a number of seconds, or "none"'),
    "seed": ((int,), "a whole number"),
    "workers": ((int,), "a whole number"),
}
SOLVING_KEYS = ("engine", "time-limit", "seed", "workers", *(setting.key for setting in TUNING))
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class ModelFile:
    """A problem as settings on top of a base, so that flags can be merged in before it is made."""

    settings: Settings = field(default_factory=dict)
    base: Problem = field(default_factory=Problem)


def load_model(model: str | os.PathLike[str]) -> Problem:
    """The problem in a bundled model, a .toml file or a .py file. Only the last runs code.

    A file's solving options are no part of a problem, so a notice names those that it has.
    """
    loaded = read_model(model)
    if dropped := [key for key in SOLVING_KEYS if key in loaded.settings]:
        log.warning("load_model leaves out %s: pass solving options to solve", listed(dropped))
    return apply(loaded.settings, loaded.base)


def bundled_models() -> dict[str, str]:
    """The name and description of each bundled model."""
    return {name: _description(path) for name, path in _bundled_paths().items()}


def read_model(model: str | os.PathLike[str]) -> ModelFile:
    """Find a model by its name or path, and read it."""
    if not isinstance(model, str | os.PathLike):
        raise InputError(f"a model is a bundled name or a path, not {quoted(model)}")
    path = Path(model)
    if path.suffix.lower() not in SUFFIXES:
        bundled = _bundled_paths()
        if str(model) not in bundled:
            advice = suggestion(model, bundled)
            if os.path.isfile(model):
                advice = "a model file ends in .toml or .py, and a drawing goes after --board"
            raise InputError(f"there is no model named {quoted(str(model))}; {advice}")
        path = bundled[str(model)]
    data = read_file(path, MAX_MODEL_BYTES)
    if path.suffix.lower() == ".py":
        return _run_python(path)
    try:
        return ModelFile(parse_toml(data, path.parent))
    except InputError as error:
        raise type(error)(f"{path}: {error}") from None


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


def _run_python(path: Path) -> ModelFile:
    with _imports_from(path.resolve().parent), blaming(path):
        names = runpy.run_path(str(path), run_name="cp_knight_model")
    if not isinstance(names.get("problem"), Problem):
        raise InputError(f"{path} must define `problem`, a cp_knight.Problem")
    return ModelFile({"expect": names.get("expect", {})}, names["problem"])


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
        sys.path += [] if str(folder) in sys.path else [str(folder)]
        # Another model may have other files of the same names.
        for name in sys.modules.keys() - known:
            file = str(getattr(sys.modules[name], "__file__", ""))
            if file.startswith(str(folder / name.partition(".")[0])):
                del sys.modules[name]


def parse_toml(data: str | bytes, folder: Path) -> Settings:
    """The settings in a TOML model, in the form that flags give them."""
    text = decode(data)
    refuse_deep_nesting(text)
    if re.search(rf"(?m)^(?= *\[|[^#\n]*=)(?:[^.=#\n]*+\.){{{MAX_NESTING}}}", text):
        raise LimitError(f"keys are nested past the limit of {MAX_NESTING} levels")
    try:
        table = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"this is not valid TOML: {error}") from None
    if not table:
        raise InputError("the model is empty")
    if _setting("version", table.get("version", VERSION)) != VERSION:
        raise InputError(
            f"version {quoted(table['version'])} is unknown; this cp_knight reads version {VERSION}"
        )
    settings = {
        key.replace("_", "-"): _setting(key.replace("_", "-"), value)
        for key, value in table.items()
    }
    if "board" in settings and "\n" not in str(settings["board"]):
        settings["board"] = read_file(folder / str(settings["board"]))
    if "hint" in settings:
        settings["hint"] = str(folder / str(settings["hint"]))
    return settings


def _setting(key: str, value: object) -> object:
    if key in OTHER_KEYS:
        return _typed(key, value, *OTHER_KEYS[key])
    if key not in SETTINGS:
        raise InputError(f"unknown key {quoted(key)}; {suggestion(key, [*SETTINGS, *OTHER_KEYS])}")
    setting = SETTINGS[key]
    if setting.form is None:
        return _typed(key, value, (bool,), "true or false")
    wanted = f'a string of the form "{setting.form}"'
    if setting.repeats:
        if "=" in setting.form and isinstance(value, dict):
            value = [f"{name}={_joined(given)}" for name, given in value.items()]
        items = value if isinstance(value, list) else [value]
        return [_typed(key, item, (str,), f"{wanted}, or a list of them") for item in items]
    numbers = value if isinstance(value, list) else [value]
    if key in ("size", "leaper") and all(type(number) is int for number in numbers):
        return ("x" if key == "size" else ",").join(map(str, numbers))
    return _typed(key, _joined(value) if key == "begin" else value, (str,), wanted)


def _joined(value: object) -> object:
    return ",".join(map(str, value)) if isinstance(value, list) else value


def _typed(key: str, value: object, types: tuple[type, ...], wanted: str) -> object:
    if type(value) not in types:
        raise InputError(f"{key} must be {wanted}, not {quoted(value)}")
    return value
