"""The settings that state a problem. Each is a flag, and a model file's key of the same name."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from cp_knight.formats.reading.drawings import read_board
from cp_knight.measures import Crossings, Turns
from cp_knight.rules.registry import RULES, Setting
from cp_knight.values.errors import InputError
from cp_knight.values.goals import First, Goal, Longest, Maximize, Minimize
from cp_knight.values.problem import Problem
from cp_knight.values.protocols import Measure, Rule
from cp_knight.values.squares import tidy_name
from cp_knight.values.words import listed, quoted, suggestion

Settings = Mapping[str, Any]
MEASURES: dict[str, Measure] = {"turns": Turns(), "crossings": Crossings()}


BOARD = [
    Setting("size", "WxH", "files x ranks, such as 4x5, or one number for a square (default 9)"),
    Setting("holes", "SQUARES", "squares to take out, such as a1,e5", repeats=True),
    Setting("board", "FILE", "a drawing: . a square, # a hole, a number a step; - for stdin"),
    Setting("legend", "ROLES", "other symbols in a drawing or grid, such as free=0,hole=x"),
    Setting("leaper", "A,B", "another piece, such as 1,4 (the knight is 1,2)"),
    Setting("wrap", "cylinder|torus", "join the outer files; or the outer ranks as well"),
]
GOALS = [
    Setting("minimize", "|".join(MEASURES), "the tour with the fewest"),
    Setting("maximize", "|".join(MEASURES), "the tour with the most"),
    Setting("longest", None, "the most moves, when squares may be left out"),
    Setting("first", None, "the least listing, comparing file and then rank"),
]
TUNING = [
    Setting(
        "param", "NAME=VALUE", "a CP-SAT parameter, such as linearization_level=2", repeats=True
    ),
    Setting("log", None, "show CP-SAT's search log on standard error"),
    Setting("hint", "FILE", "a tour, or its beginning, to start from"),
]
SETTINGS = {setting.key: setting for setting in BOARD + RULES + GOALS + TUNING}
FIELDS: dict[str, tuple[str, Callable[[str], object]]] = {
    "SQUARE": (r"([A-Za-z]+[0-9]+)", tidy_name),
    "STEP": (r"([0-9]{1,9})", int),
}


def merged(under: Settings, over: Settings) -> Settings:
    """Settings that repeat add up. Others replace their like: any goal a goal, a size a drawing."""
    replaced = set[str]()
    for alike in ({"size", "board"}, {goal.key for goal in GOALS}):
        replaced |= alike if any(over.get(key) for key in alike) else set()
    result = {key: value for key, value in under.items() if key not in replaced}
    for key, value in over.items():
        repeats = key in SETTINGS and SETTINGS[key].repeats
        result[key] = [*result.get(key, []), *value] if repeats else value
    return result


def apply(settings: Settings, base: Problem) -> Problem:
    """A problem changed by settings. `board` is a drawing's content, not its file's name."""
    changes: dict[str, Any] = {"holes": base.board.holes}
    kept, added = list(base.rules), list[Rule]()
    if "size" in settings:
        width, _, height = _matched(r"(N)(\s*[xX*\u00d7]\s*(N))?", "size", settings["size"])
        changes |= {"width": int(width), "height": int(height or width)}
    if "leaper" in settings:
        changes["leaper"] = tuple(
            map(int, _matched(r"(N)\s*,\s*(N)", "leaper", settings["leaper"]))
        )
    if "board" in settings:
        leaper = changes.get("leaper", base.board.leaper)
        drawn = read_board(settings["board"], settings.get("legend"), leaper=leaper)
        shape = {"width": drawn.board.width, "height": drawn.board.height}
        if "size" in settings and not shape.items() <= changes.items():
            raise InputError(f"the drawing is {drawn.board.size}, but --size is {settings['size']}")
        changes |= shape | {"holes": drawn.board.holes}
        added += drawn.rules
    if "wrap" in settings:
        changes["wrap"] = settings["wrap"]
    holes = re.findall(r"[^\s,]+", " ".join(settings.get("holes", [])))
    changes["holes"] = [*changes["holes"], *holes]
    board = replace(base.board, **changes)

    for setting in RULES:
        if setting.rule and setting.key in settings:
            value = settings[setting.key]
            if not setting.repeats:
                kept = [rule for rule in kept if type(rule) is not setting.rule]
            texts = value if setting.repeats else [] if value is False else [value]
            added += [setting.rule(*_arguments(setting, text)) for text in texts]
    closed = settings.get("closed", base.closed)
    return Problem(board, closed, [*kept, *added], _goal(settings) or base.goal)


def _arguments(setting: Setting, text: str) -> list[object]:
    """Read '25=d4' by the form 'STEP=SQUARE'. A form without such fields takes the text whole."""
    if setting.form is None:
        return []
    if setting.form == "SQUARES":
        return [tidy_name(name) for name in re.findall(r"[^\s,>-]+", text)]
    fields = re.findall("|".join(FIELDS), setting.form)
    if not fields:
        return [text]
    pattern = r"\s*".join(
        FIELDS[part][0] if part in FIELDS else re.escape(part)
        for part in re.findall(r"\w+|\W", setting.form)
    )
    found = re.fullmatch(pattern, text.strip())
    if not found:
        raise _wrong_form(setting.key, text)
    return [FIELDS[field][1](value) for field, value in zip(fields, found.groups(), strict=True)]


def _matched(pattern: str, key: str, text: str) -> tuple[Any, ...]:
    found = re.fullmatch(pattern.replace("N", "-?[0-9]{1,18}"), text.strip())
    if not found:
        raise _wrong_form(key, text)
    return found.groups()


def _wrong_form(key: str, text: str) -> InputError:
    form = SETTINGS[key].form or ""
    example = form.replace("SQUARE", "a1", 1).replace("SQUARE", "b3").replace("STEP", "25")
    example = example.replace("WxH", "4x5").replace("A,B", "1,4")
    return InputError(f"--{key} takes {form}, such as {example}, not {quoted(text)}")


def _goal(settings: Settings) -> Goal | None:
    keys = [goal.key for goal in GOALS if settings.get(goal.key, False) is not False]
    if len(keys) > 1:
        raise InputError(f"a problem has one goal, not {listed(f'--{key}' for key in keys)}")
    match keys:
        case ["minimize" | "maximize" as key]:
            if (name := settings[key]) not in MEASURES:
                raise InputError(f"{quoted(name)} is not a measure; {suggestion(name, MEASURES)}")
            return (Minimize if key == "minimize" else Maximize)(MEASURES[name])
        case ["longest"]:
            return Longest()
        case ["first"]:
            return First()
    return None
