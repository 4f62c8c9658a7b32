"""From the words of a command line to its options. The flags come from `formats/options.py`."""

import argparse
import logging
from collections import defaultdict
from typing import Any, NoReturn

from cp_knight import __version__
from cp_knight.cli.help_texts import EPILOGUES, OVERVIEW, SUMMARIES
from cp_knight.formats.model_file import bundled_models
from cp_knight.formats.options import (
    MODEL_KEYS,
    READING_A_TOUR,
    SECTIONS,
    WHOLE_NUMBER,
    WITH_A_PROBLEM,
    Option,
    options_of,
)
from cp_knight.values.errors import InputError
from cp_knight.values.words import listed, nearest, quoted

log = logging.getLogger(__name__)


class Parser(argparse.ArgumentParser):
    """Fails with one line."""

    def flags(self) -> dict[str, argparse.Action]:
        """Each flag, with what it does."""
        return {flag: action for action in self._actions for flag in action.option_strings}

    def error(self, message: str) -> NoReturn:
        raise InputError(message)


def parse(arguments: list[str]) -> argparse.Namespace:
    """The options of the command that comes first, or else of `solve`."""
    if arguments and arguments[0] in SUMMARIES:
        command, *words = arguments
        return _read(words, command, _parser(command))

    parser = _parser("solve")
    parser.usage = "cp-knight [COMMAND] [MODEL] [options]"
    parser.description = OVERVIEW
    options = _read(arguments, "solve", parser)
    if options.model:
        _refuse_a_command_as_model(options.model)
    return options


def _read(words: list[str], command: str, parser: Parser) -> argparse.Namespace:
    """Let argparse see each option once, since its time grows as the square of their number."""
    values, other_words = _take_values(words, parser)
    options = argparse.Namespace()
    repeating = [key for key, option in options_of(command).items() if option.repeats]
    last_values = []
    for action, given in values.items():
        if action.dest in repeating:
            setattr(options, action.dest, given)
            continue
        flag = action.option_strings[-1]
        last_values.append(f"{flag}={given[-1]}")
        if len(set(given)) > 1:
            log.warning("%s", _notice_of_repeats(flag, given))

    options, unknown = parser.parse_known_args(last_values + other_words, options)
    if unknown:
        raise _refusal_of(unknown[0], command, parser)
    for flag, action in parser.flags().items():
        # Before Python 3.13, argparse drops a value of -- and leaves an empty list in its place.
        if getattr(options, action.dest, None) == []:
            raise InputError(f"{flag} needs a value, and -- is not one")
    return options


def _notice_of_repeats(flag: str, values: list[str]) -> str:
    notice = f"{flag} is given {len(values)} times; the last counts: {values[-1]}"
    if flag == "--leaper":
        together = "+".join(dict.fromkeys(values))
        notice += f"; for one piece with all these leaps, write --leaper {together}"
    return notice


def _take_values(
    arguments: list[str], parser: Parser
) -> tuple[dict[argparse.Action, list[str]], list[str]]:
    """The values given to each option, and the words that are left: switches, then operands."""
    flags = parser.flags()
    values = defaultdict(list)
    switches = []  # Kept apart, since argparse would end a list of models at the first.
    other_words = []
    words = iter(arguments)
    for word in words:
        if word == "--":  # Whatever follows is an operand.
            other_words += [word, *words]
            break
        flag, equals, value = word.partition("=")
        if flag not in flags:
            other_words.append(word)
            continue
        if flags[flag].nargs == 0:
            switches.append(word)
            continue
        if not equals:
            following = next(words, None)
            if following is None or following.startswith("--") or following in flags:
                raise InputError(f"{flag} needs a value (if that begins with -, write {flag}=...)")
            value = following
        values[flags[flag]].append(value)
    return values, switches + other_words


def _refusal_of(word: str, command: str, parser: Parser) -> InputError:
    """What to say of a word that the command does not take."""
    if not word.startswith("--"):
        advice = (
            "a model goes after --model" if command in READING_A_TOUR else "see cp-knight --help"
        )
        return InputError(f"{quoted(word)} is one argument too many; {advice}")
    flag = word.partition("=")[0]
    takers = [other for other in SUMMARIES if flag in _parser(other).flags()]
    meant = nearest(flag, parser.flags())
    if takers:
        advice = f"that is for {listed(takers)}"
    elif meant:
        advice = f"did you mean {meant}?"
    else:
        advice = f"see cp-knight {command} --help"
    if flag == "--param" and command in WITH_A_PROBLEM:
        advice += ", and a model's own settings go after --set"
    return InputError(f"{command} has no option {quoted(word)}; {advice}")


def _refuse_a_command_as_model(model: str) -> None:
    """A command that is misplaced or misspelled would pass for the name of a model."""
    if model in SUMMARIES:
        raise InputError(f"put the command first: cp-knight {model} ...")
    if "." in model:
        return
    meant = nearest(model, [*SUMMARIES, *bundled_models()])
    if meant in SUMMARIES:
        raise InputError(f"{quoted(model)} is not a command; did you mean {meant}?")


def _parser(command: str) -> Parser:
    """A parser with the rows of the table that the command takes."""
    parser = Parser(
        prog="cp-knight",
        description=SUMMARIES[command],
        epilog=EPILOGUES.get(command),
        formatter_class=argparse.RawDescriptionHelpFormatter,
        # An abbreviation that works today would break when a flag is added.
        allow_abbrev=False,
    )
    parser.set_defaults(command=command)
    parser.add_argument("--version", action="version", version=f"cp-knight {__version__}")
    parser.add_argument("-v", "--verbose", action="store_true", help="explain on standard error")
    _add_operand(parser, command)
    for heading, section in SECTIONS.items():
        group = parser.add_argument_group(heading) if heading else parser
        for option in section:
            if command in option.commands:
                group.add_argument(*_flags_of(option), **_keywords_of(option))
    return parser


def _add_operand(parser: Parser, command: str) -> None:
    """The word that needs no flag: a tour's file, a model, or several models."""
    model_help = "a bundled name, or a .toml or .py file; options add to it"
    if command in READING_A_TOUR:
        parser.usage = f"cp-knight {command} [FILE] [options]"
        file_help = "a listing, a grid, pairs or JSON"
        parser.add_argument("file", nargs="?", default="-", metavar="FILE", help=file_help)
        parser.add_argument("--model", metavar="MODEL", help=model_help)
    elif command == "compare":
        parser.usage = "cp-knight compare [MODEL ...] [options]"
        parser.add_argument("models", nargs="*", metavar="MODEL", help=model_help)
    elif command in WITH_A_PROBLEM:
        parser.usage = f"cp-knight {command} [MODEL] [options]"
        parser.add_argument("model", nargs="?", metavar="MODEL", help=model_help)
    else:
        parser.usage = f"cp-knight {command} [options]"


def _flags_of(option: Option) -> list[str]:
    if option.short_flag:
        return [option.short_flag, f"--{option.key}"]
    return [f"--{option.key}"]


def _keywords_of(option: Option) -> dict[str, Any]:
    """A row in the terms of argparse's `add_argument`."""
    text = option.help.replace("%", "%%")
    if option.repeats:
        text += "; may be repeated"
    keywords: dict[str, Any] = {"dest": option.undoes or option.key, "help": text}
    if option.form is None:
        keywords["action"] = "store_false" if option.undoes else "store_true"
    else:
        keywords["metavar"] = option.form
        keywords["choices"] = option.choices
        keywords["type"] = int if option.kind == WHOLE_NUMBER else str
    if keywords["dest"] in MODEL_KEYS:
        keywords["default"] = None  # A flag that is not given leaves the model's value.
    return keywords
