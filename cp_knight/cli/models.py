"""The models that a command line names, with the values that --set gives them."""

import logging
import re
import tomllib

from cp_knight.formats.model_file import ModelFile, read_models
from cp_knight.formats.options import GOALS, MODEL_KEYS
from cp_knight.formats.settings import Settings
from cp_knight.values.errors import InputError, describe
from cp_knight.values.goals import First, Longest, Maximize, Minimize
from cp_knight.values.words import quoted

SEVERAL_NUMBERS = re.compile(r"\d+ (?: (?: , | \.\. ) \d+ )+  # 2,3,4 or 2..4", re.VERBOSE)
SOLVE_WITH = re.compile(rb"# solve with (.+)")
log = logging.getLogger(__name__)


def models_named(names: list[str], assignments: list[str] | None) -> list[ModelFile]:
    """At least one model: with no name, the default `Problem()`, an open tour of 9x9."""
    keywords = _keywords(assignments or [])
    if names:
        return read_models(names, keywords)
    if keywords:
        raise InputError("--set is for a .py model whose `problem` is a function; name the model")
    return [ModelFile()]


def _keywords(assignments: list[str]) -> dict[str, object]:
    """["max-turns=3"] as {"max_turns": 3}."""
    keywords: dict[str, object] = {}
    for assignment in assignments:
        typed_name, equals, text = assignment.partition("=")
        name = typed_name.strip().replace("-", "_")
        if not name or not equals:
            raise InputError(f"--set takes NAME=VALUE, such as files=3, not {quoted(assignment)}")
        value = _value(text)
        if name in keywords and keywords[name] != value:
            log.warning("--set %s is given again; the last counts: %s", name, text)
        if text in ("True", "False"):
            # As text, "False" would pass for true.
            log.warning("--set %s gives text; a Boolean is written %s", assignment, text.lower())
        if isinstance(value, str) and SEVERAL_NUMBERS.fullmatch(text):
            log.warning("--set %s gives text; to try several values, run once for each", assignment)
        keywords[name] = value
    return keywords


def _value(text: str) -> object:
    """What TOML makes of 3, 0.5, true or [1, 2]. Anything else, such as a1, is itself."""
    try:
        table = tomllib.loads(f"value = {text}")
    except (ValueError, RecursionError):
        return text
    is_one_value = len(table) == 1
    return table["value"] if is_one_value else text


def note_a_replaced_goal(model: ModelFile, flags: Settings) -> None:
    """Say so if a flag takes the place of the model's own goal."""
    old = _goal_of(model)
    new = _goal_in(flags)
    if not old or not new or old == new:
        return
    notice = f"--{new} replaces the goal of {model.name}, which is: {old}"
    may_skip = flags.get("may-skip") or model.settings.get("may-skip") or model.base.may_skip
    if old == "longest" and not may_skip:
        notice += "; squares may now be left out only with --may-skip"
    log.warning("%s", notice)


def _goal_in(settings: Settings) -> str | None:
    """A goal in the words of its option, such as 'minimize turns'."""
    for option in GOALS:
        value = settings.get(option.key)
        if value:
            return f"{option.key} {value}" if option.form else option.key
    return None


def _goal_of(model: ModelFile) -> str | None:
    """A model's goal in the same words, whether it is written in Python or in TOML."""
    match model.base.goal:
        case Longest():
            return "longest"
        case First():
            return "first"
        case Minimize(measure):
            return f"minimize {describe(measure)}"
        case Maximize(measure):
            return f"maximize {describe(measure)}"
    return _goal_in(model.settings)


def note_options_left_out(drawing: bytes, model: ModelFile, settings: Settings) -> None:
    """Without the options in its comment, a puzzle that we have made is another puzzle."""
    comment = SOLVE_WITH.search(drawing)
    if not comment:
        return
    options = comment[1].decode(errors="replace").strip()
    keys = [word.removeprefix("--") for word in options.split() if word.startswith("--")]
    lacks_a_flag = any(key in MODEL_KEYS and key not in settings for key in keys)
    lacks_the_model = not options.startswith("--") and model.name is None
    if lacks_a_flag or lacks_the_model:
        log.warning("the drawing says to solve it with %s", options)
