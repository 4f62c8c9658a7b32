"""From settings to a problem. Settings are the values of options, from flags or a model file."""

import logging
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from cp_knight.formats.options import GOALS, MEASURES, MODEL_KEYS, RULES, Option
from cp_knight.values.board import Board
from cp_knight.values.errors import InputError
from cp_knight.values.goals import First, Goal, Longest, Maximize, Minimize
from cp_knight.values.problem import Problem
from cp_knight.values.protocols import AnyMeasure, AnyRule
from cp_knight.values.squares import tidy_name
from cp_knight.values.words import listed, quoted, suggestion

Settings = Mapping[str, Any]


class Field(NamedTuple):
    """A word in capitals in an option's form: what it matches, and how that is read."""

    pattern: str
    read: Callable[[str], object]


FIELDS = {
    "SQUARE": Field(r"([A-Za-z]+[0-9]+)", tidy_name),
    "STEP": Field(r"([0-9]{1,9})", int),
}
# A sign is let through, so that the board can say what is wrong with it.
NUMBER = r"-?[0-9]{1,18}"
SIZE = re.compile(
    rf"""
    (?P<width> {NUMBER} )                                 # 8
    (?: \s* [xX*\u00d7] \s* (?P<height> {NUMBER} ) )?     # 4x5, 4 * 5
    """,
    re.VERBOSE,
)
REQUIREMENT = re.compile(
    rf"""
    (?P<measure> [\w-]+ ) \s* = \s* (?P<least> {NUMBER} )?     # straight=0
    (?: \s* (?P<dots> \.\. ) \s* (?P<most> {NUMBER} )? )?      # turns=..40, moves=4..6
    """,
    re.VERBOSE,
)
# The key, among a .py model's settings, of its functions by name.
FUNCTIONS = "functions"
log = logging.getLogger(__name__)
# Of each group, one replaces any other: a size a drawing, and a goal a goal.
ALTERNATIVES = [{"size", "board"}, {goal.key for goal in GOALS}]


def merged(under: Settings, over: Settings) -> Settings:
    """Both together. Settings that repeat add up; any other in `over` replaces its like."""
    replaced = set[str]()
    for keys in ALTERNATIVES:
        if any(over.get(key) for key in keys):
            replaced |= keys
    result = {key: value for key, value in under.items() if key not in replaced}
    for key, value in over.items():
        if MODEL_KEYS[key].repeats:
            result[key] = [*result.get(key, []), *value]
        else:
            result[key] = value
    return result


def apply(settings: Settings, base: Problem) -> Problem:
    """A problem changed by settings. `board` is a drawing's content, not its file's name."""
    board, clues = _board_and_clues(settings, base.board)
    rules = [*_kept_rules(settings, base.rules), *clues, *_added_rules(settings)]
    closed = settings.get("closed", base.closed)
    goal = _goal(settings) or base.goal
    may_skip = settings.get("may-skip", base.may_skip)
    return Problem(board, closed, rules, goal, may_skip)


def _board_and_clues(settings: Settings, base: Board) -> tuple[Board, Sequence[AnyRule]]:
    """The board, and the rules that the numbers in its drawing stand for."""
    size = (base.width, base.height)
    if "size" in settings:
        size = _size(settings["size"])
    leaper = settings.get("leaper", base.leaper)

    holes = list(base.holes)
    clues: Sequence[AnyRule] = ()
    if "board" in settings:
        # The readers are slow to import, and most runs have no drawing.
        from cp_knight.formats.reading.drawings import read_board  # noqa: PLC0415

        drawn = read_board(settings["board"], settings.get("legend"), leaper=leaper)
        drawn_size = (drawn.board.width, drawn.board.height)
        if "size" in settings and size != drawn_size:
            raise InputError(f"the drawing is {drawn.board.size}, but --size is {settings['size']}")
        size = drawn_size
        holes = list(drawn.board.holes)
        clues = drawn.rules
    for text in settings.get("holes", []):
        holes += text.replace(",", " ").split()

    width, height = size
    wrap = settings.get("wrap", base.wrap)
    return Board(width, height, holes, leaper, wrap), clues


def _size(text: str) -> tuple[int, int]:
    found = SIZE.fullmatch(text.strip())
    if not found:
        raise _wrong_form(MODEL_KEYS["size"], text)
    return int(found["width"]), int(found["height"] or found["width"])


def _kept_rules(settings: Settings, rules: Sequence[AnyRule]) -> list[AnyRule]:
    """A setting that does not repeat, such as `start`, replaces the rules of its class."""
    replaced = [option.rule for option in RULES if option.key in settings and not option.repeats]
    return [rule for rule in rules if type(rule) not in replaced]


def _added_rules(settings: Settings) -> list[AnyRule]:
    """The rules that the settings state, in the order of the table."""
    rules = list[AnyRule]()
    for option in RULES:
        if option.rule is None or option.key not in settings:
            continue
        value = settings[option.key]
        if option.form is None:
            if value:
                rules.append(option.rule())
        elif option.repeats:
            rules += [option.rule(*_arguments(option, text, settings)) for text in value]
        else:
            rules.append(option.rule(*_arguments(option, value, settings)))
    return rules


def _arguments(option: Option, text: str, settings: Settings) -> list[object]:
    """Read '25=d4' by the form 'STEP=SQUARE'. A form without such fields takes the text whole."""
    if option.form == "MEASURE=RANGE":
        return _requirement(text, settings)
    if option.form == "SQUARES":
        names = re.findall(r"[^\s,>-]+", text)  # a1,b3 or a1 b3 or a1->b3
        return [tidy_name(name) for name in names]

    parts = re.findall(r"\w+|\W", option.form or "")  # STEP, = and SQUARE
    fields = [FIELDS[part] for part in parts if part in FIELDS]
    if not fields:
        return [text]
    patterns = [FIELDS[part].pattern if part in FIELDS else re.escape(part) for part in parts]
    found = re.fullmatch(r"\s*".join(patterns), text.strip())
    if not found:
        raise _wrong_form(option, text)
    return [field.read(value) for field, value in zip(fields, found.groups(), strict=True)]


def _requirement(text: str, settings: Settings) -> list[object]:
    """'turns=..40' as the measure, None and 40."""
    found = REQUIREMENT.fullmatch(text.strip())
    if not found or not (found["least"] or found["most"]):
        raise InputError(
            "--require takes a measure and a range, such as straight=0, turns=..40, acute=10.. or"
            f" moves=4..6, not {quoted(text)}"
        )
    least = int(found["least"]) if found["least"] else None
    most = int(found["most"]) if found["most"] else None
    measure = measure_named(found["measure"], settings)
    return [measure, least, most if found["dots"] else least]


def _wrong_form(option: Option, text: str) -> InputError:
    """The refusal of a text, with an example made from the form."""
    example = option.form or ""
    example = example.replace("SQUARE", "a1", 1)
    for field, value in {"SQUARE": "b3", "STEP": "25", "WxH": "4x5"}.items():
        example = example.replace(field, value)
    return InputError(f"--{option.key} takes {option.form}, such as {example}, not {quoted(text)}")


def _goal(settings: Settings) -> Goal | None:
    # A model file may say `longest = false`, which states no goal.
    keys = [goal.key for goal in GOALS if settings.get(goal.key) not in (None, False)]
    if len(keys) > 1:
        raise InputError(f"a problem has one goal, not {listed(f'--{key}' for key in keys)}")
    if "minimize" in keys:
        return Minimize(measure_named(settings["minimize"], settings))
    if "maximize" in keys:
        return Maximize(measure_named(settings["maximize"], settings))
    if "longest" in keys:
        return Longest()
    if "first" in keys:
        return First()
    return None


def measure_named(name: str, settings: Settings) -> AnyMeasure:
    """A built-in measure, or else a function of the model that the settings come from."""
    functions: Mapping[str, AnyMeasure] = settings.get(FUNCTIONS, {})
    if name in MEASURES:
        if name in functions:
            log.warning("%s is the built-in measure; to use the model's, rename that", name)
        return MEASURES[name]
    function = functions.get(name.replace("-", "_"))
    if function is None:
        advice = suggestion(name, [*MEASURES, *functions])
        raise InputError(f"{quoted(name)} is not a measure; {advice}")
    return function
