"""The commands' flags and their help."""

import argparse
import logging
from collections import defaultdict
from typing import NoReturn

from cp_knight import __version__
from cp_knight.engines import ENGINES
from cp_knight.formats.model_file import bundled_models
from cp_knight.formats.settings import BOARD, GOALS, SETTINGS, TUNING
from cp_knight.formats.write import WRITERS
from cp_knight.rules.registry import RULES, Setting
from cp_knight.values.errors import InputError
from cp_knight.values.words import listed, nearest, quoted

SUMMARIES = {
    "solve": "print one tour (the default command)",
    "count": "print how many tours there are",
    "list": "print every tour, one a line",
    "starts": "print each square from which a tour exists",
    "check": "judge a tour from a file or standard input",
    "draw": "draw a tour from a file or standard input, as SVG",
    "compare": "run the model and the search on one problem, or over sizes and seeds",
    "audit": "test that the two halves of each rule and measure say the same",
    "export": "print the CP-SAT model as a text proto; -o FILE.pb writes it in binary",
    "models": "list the bundled models",
}
REPEATED = {setting.key for setting in SETTINGS.values() if setting.repeats}
log = logging.getLogger(__name__)
TEXT_FORMATS = [name for name in WRITERS if name != "svg"]
# The first is the default.
FORMATS = {
    "solve": list(WRITERS),
    "list": ["line", *(name for name in TEXT_FORMATS if name != "line")],
    "draw": ["svg"],
    "export": ["text", "pb"],
}
OVERVIEW = "\n".join(
    [
        "Find a knight's tour, or the reason why there is none.",
        "With no arguments, print a tour of the 9x9 board, one square a line.",
        "",
        "commands (each has its own --help):",
        *(f"  {name:9} {summary}" for name, summary in SUMMARIES.items()),
    ]
)
EPILOGUE = """examples:
  cp-knight --size 8 --closed --start e4 --format grid
  cp-knight --size 12 --holes f6,g6 -o tour.svg
  cp-knight count --board puzzle.txt --limit 2
  cp-knight | cp-knight check

exit codes: 0 found or valid, 1 impossible or invalid, 2 bad input, 3 gave up,
70 a fault of the program or of a rule, 130 interrupted, 141 pipe closed"""

EPILOGUES = {
    "solve": EPILOGUE,
    "compare": """examples:
  cp-knight compare --size 8 --closed
  cp-knight compare --sizes 6,8,10x12 --seeds 5 --time-limit 10

Each run has the whole time limit. The exit code is that of the best outcome.""",
    "audit": """A rule in a .py model is an object with constrain(model), which posts it to
CP-SAT, and violations(tour), which names its faults on a finished tour. The
audit holds the two, and any facts(board), against one another: on every tour
of a small board, and elsewhere on tours at the edge of the rule.

my_rule.py:
  from cp_knight import Board, Problem
  class CornerLate:
      def constrain(self, model):
          model.cp.add(model.step("a1") >= 20)
      def violations(self, tour):
          return ["a1 is early"] if tour.step("a1") < 20 else []
  problem = Problem(Board(8), rules=[CornerLate()])

examples:
  cp-knight audit two-halves
  cp-knight audit my_rule.py --size 6 --closed

exit codes: 0 they agree, 1 they differ on the tour that is printed, 2 bad input,
3 it saw too little to say, 70 a rule could not be posted""",
    "export": """The Boolean a1->b3 is true if the tour makes that move. An open tour runs from
dummy->FIRST to LAST->dummy. A closed one is a loop, which begins where
"starts at SQUARE" is true, if there are such variables.

examples:
  cp-knight export --size 8 --closed -o model.txt
  cp-knight export fewest-turns -o model.pb -v

to load the text in Python:
  model = cp_model.CpModel()
  model.proto.parse_text_format(open("model.txt").read())""",
}


class Parser(argparse.ArgumentParser):
    """Fails with one line."""

    def flags(self) -> dict[str, argparse.Action]:
        """Each flag, with what it does."""
        return {flag: action for action in self._actions for flag in action.option_strings}

    def error(self, message: str) -> NoReturn:
        raise InputError(message)


def parse(arguments: list[str]) -> argparse.Namespace:
    """The options of the command that comes first, or else of `solve`."""
    named = bool(arguments) and arguments[0] in SUMMARIES
    command = arguments[0] if named else "solve"
    parser = _parser(command, named)
    rest, repeated = _gathered(arguments[named:], parser)
    options, unknown = parser.parse_known_args(rest, argparse.Namespace(**repeated))
    for word in unknown[:1]:
        if not word.startswith("--"):
            raise InputError(f"{quoted(word)} is one argument too many; see cp-knight --help")
        advice = _advice_on(word.partition("=")[0], command, parser)
        raise InputError(f"{command} has no option {quoted(word)}; {advice}")
    for flag, action in parser.flags().items():
        # Before Python 3.13, argparse drops a value of -- and leaves an empty list in its place.
        if getattr(options, action.dest, None) == []:
            raise InputError(f"{flag} needs a value, and -- is not one")
    if not named and options.model in SUMMARIES:
        raise InputError(f"put the command first: cp-knight {options.model} ...")
    if not named and options.model and "." not in options.model:
        meant = nearest(options.model, [*SUMMARIES, *bundled_models()])
        if meant in SUMMARIES:
            raise InputError(f"{quoted(options.model)} is not a command; did you mean {meant}?")
    return options


def _advice_on(flag: str, command: str, parser: Parser) -> str:
    if takers := [other for other in SUMMARIES if flag in _parser(other, named=True).flags()]:
        return f"that is for {listed(takers)}"
    meant = nearest(flag, parser.flags())
    return f"did you mean {meant}?" if meant else f"see cp-knight {command} --help"


def _gathered(arguments: list[str], parser: Parser) -> tuple[list[str], dict[str, list[str]]]:
    """Take out the options that add up, as argparse needs quadratic time for them.

    Of any other option, the last counts.
    """
    flags, words = parser.flags(), iter(arguments)
    rest, values = [], defaultdict[argparse.Action, list[str]](list)
    for word in words:
        flag, equals, value = word.partition("=")
        if flag not in flags or flags[flag].nargs == 0:
            rest += [word, *words] if word == "--" else [word]
            continue
        value = value if equals else next(words, "--")
        if not equals and (value.startswith("--") or value in flags):
            raise InputError(f"{flag} needs a value (if that begins with -, write {flag}=...)")
        values[flags[flag]].append(value)
    repeated = {}
    for action, given in values.items():
        flag = action.option_strings[-1]
        if action.dest in REPEATED:
            repeated[action.dest] = given
            continue
        rest.insert(0, f"{flag}={given[-1]}")
        if len(set(given)) > 1:
            log.warning("%s is given %d times; the last counts: %s", flag, len(given), given[-1])
    return rest, repeated


def _parser(command: str, named: bool) -> Parser:
    reads_a_tour = command in ("check", "draw")
    operand = "[FILE] " if reads_a_tour else "" if command == "models" else "[MODEL] "
    parser = Parser(
        prog="cp-knight",
        usage=f"cp-knight {command if named else '[COMMAND]'} {operand}[options]",
        description=SUMMARIES[command] if named else OVERVIEW,
        epilog=EPILOGUES.get(command),
        formatter_class=argparse.RawDescriptionHelpFormatter,
        # An abbreviation that works today would break when a flag is added.
        allow_abbrev=False,
    )
    parser.set_defaults(command=command, output=None, format=None, convention=None)
    parser.add_argument("--version", action="version", version=f"cp-knight {__version__}")
    parser.add_argument("-v", "--verbose", action="store_true", help="explain on standard error")
    if command == "models":
        return parser

    model_help = "a bundled name, or a .toml or .py file; options add to it"
    if reads_a_tour:
        parser.add_argument(
            "file", nargs="?", default="-", metavar="FILE", help="a listing, a grid, pairs or JSON"
        )
        parser.add_argument("--model", metavar="MODEL", help=model_help)
    else:
        parser.add_argument("model", nargs="?", metavar="MODEL", help=model_help)
    _add_settings(parser, "board", BOARD)
    _add_settings(parser, "rules", RULES)
    if reads_a_tour:
        parser.add_argument(
            "--longest", action="store_true", default=None, help="squares may be left out"
        )
        parser.add_argument("--tour", type=int, metavar="N", help="of several tours, take the Nth")
    else:
        if command in ("solve", "compare", "audit", "export"):
            _add_settings(parser, "goals", GOALS)
        if command != "export":
            _add_solving(parser, command)
        if command != "audit":
            unused = {"solve": [], "compare": [], "export": ["param", "log"]}.get(command, ["hint"])
            _add_settings(parser, "the solver", [one for one in TUNING if one.key not in unused])
    _add_output(parser, command)
    return parser


def _add_settings(parser: Parser, title: str, settings: list[Setting]) -> None:
    add = parser.add_argument_group(title).add_argument
    for setting in settings:
        flag, text = f"--{setting.key}", setting.help + "; may be repeated" * setting.repeats
        if setting.form is None:
            add(flag, dest=setting.key, action="store_true", default=None, help=text)
        else:
            add(flag, dest=setting.key, metavar=setting.form, help=text)
        if setting.key == "closed":
            add(
                "--open",
                dest="closed",
                action="store_false",
                default=None,
                help="undo a model's --closed",
            )


def _add_solving(parser: Parser, command: str) -> None:
    add = parser.add_argument_group("solving").add_argument
    if command == "compare":
        add("--sizes", metavar="SIZES", help="a row for each of these boards, such as 6,8,10x12")
        add("--seeds", type=int, metavar="N", help="run each row N times, from --seed upwards")
    elif command != "audit":
        counts = command == "count"
        engines = [name for name, one in ENGINES.items() if counts or "find" in one.most_squares]
        first = "frontier where it can keep the rules, and else " * counts
        add(
            "--engine",
            metavar="|".join(["auto", *engines]),
            help=f"auto is {first}cp-sat where OR-Tools can be imported",
        )
    add("--time-limit", dest="time-limit", metavar="SECONDS", help="default 60; none lifts it")
    add("--seed", type=int, metavar="N", help="another seed, another tour (default 0)")
    if command == "audit":
        add("--hint", metavar="FILE", help="a tour that keeps a rule too hard for the audit")
        return
    add(
        "--workers",
        type=int,
        metavar="N",
        help="threads (default 1; the usable cores, up to 8 to optimize and 4 to count)",
    )
    if command in ("count", "list"):
        add("--undirected", action="store_true", help="take a tour and its reverse as one")
        add(
            "--limit",
            type=int,
            metavar="N",
            help="stop at N tours; 2 tests whether a puzzle's solution is unique",
        )
    if command == "count":
        add("--distinct", action="store_true", help="count a tour, its reverse and its images once")
        add("--estimate", action="store_true", help="estimate the count, with a 95%% interval")


def _add_output(parser: Parser, command: str) -> None:
    add = parser.add_argument_group("output").add_argument
    formats = formats_of(command)
    add("--format", choices=formats, metavar="|".join(formats), help=f"default {formats[0]}")
    if command not in ("check", "compare", "audit"):
        add(
            "-o", "--output", metavar="FILE", help="write to a file, in the format of its extension"
        )
    if command in ("solve", "list", "check", "draw"):
        add(
            "--convention",
            metavar="WORDS",
            help="for pairs and grids: row or column first, from 0 or 1, top or bottom row first;"
            " pairs are column,1,bottom and grids row,1,top unless changed",
        )
    if command in ("solve", "draw"):
        add("--animate", action="store_true", help="in a picture, a knight walks the tour")
        add("--title", metavar="TEXT", help="a picture's heading")


def formats_of(command: str) -> list[str]:
    """The formats that a command writes; the default first."""
    return FORMATS.get(command, ["text", "json"])
