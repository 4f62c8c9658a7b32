"""The table of options. A row gives a flag, its help, and a model file's key of the same name."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from cp_knight.engines import ENGINES
from cp_knight.formats.write import WRITERS
from cp_knight.measures import Angles, Crossings, Moves, Turns
from cp_knight.measures.angles import KINDS
from cp_knight.rules import (
    At,
    Avoid,
    Before,
    Begin,
    End,
    Magic,
    Require,
    Start,
    Symmetry,
    Uncrossed,
    Use,
)
from cp_knight.values.piece import NAMED
from cp_knight.values.protocols import AnyRule, Measure

MEASURES: dict[str, Measure] = {
    "turns": Turns(),
    "crossings": Crossings(),
    "moves": Moves(),
    **{kind: Angles(kind) for kind in KINDS},
}

# Groups of commands, by what they do.
SEARCHING = ("solve", "count", "list", "starts", "compare", "make-puzzle")
READING_A_TOUR = ("check", "draw")
WITH_A_GOAL = ("solve", "compare", "audit", "export")
WITH_A_PROBLEM = (*SEARCHING, *READING_A_TOUR, "audit", "export")


class Kind(NamedTuple):
    """The types that a value may have in a model file, and the words for them."""

    types: tuple[type, ...]
    words: str


STRING = Kind((str,), "a string")
WHOLE_NUMBER = Kind((int,), "a whole number")
SECONDS = Kind((int, float, str), 'a number of seconds, or "none"')
TABLE = Kind((dict,), "a table")


@dataclass(frozen=True)
class Option:
    """One row of the table."""

    key: str
    form: str | None
    """How a value is written, such as STEP=SQUARE. A switch takes no value, and has None."""
    help: str
    commands: tuple[str, ...] = WITH_A_PROBLEM
    """The commands that take the flag."""
    in_models: bool = True
    """Whether the row gives a model file's key."""
    rule: Callable[..., AnyRule] | None = None
    """The rule that it adds, whose arguments are the fields of the form."""
    repeats: bool = False
    """Whether several values add up. Otherwise the last counts."""
    kind: Kind | None = None
    """What a value is, unless it is text in the form."""
    numbers_joined_by: str | None = None
    """Lets a model file give numbers for the text: with "x", [4, 5] stands for "4x5"."""
    choices: tuple[str, ...] | None = None
    undoes: str | None = None
    """The key of the switch that this one turns off."""
    short_flag: str | None = None


def _flag(
    key: str, form: str | None, text: str, *commands: str, kind: Kind | None = None
) -> Option:
    """A row that is for the command line alone."""
    return Option(key, form, text, commands, in_models=False, kind=kind)


def _format(formats: list[str], *commands: str) -> Option:
    """The row of --format for some commands. The first format is their default."""
    form = "|".join(formats)
    text = f"default {formats[0]}"
    return Option("format", form, text, commands, in_models=False, choices=tuple(formats))


_FINDING_ENGINES = [name for name, engine in ENGINES.items() if "find" in engine.most_squares]
_TEXT_FORMATS = [name for name in WRITERS if name != "svg"]
_OTHER_TEXT_FORMATS = [name for name in WRITERS if name not in ("line", "svg")]

# The formatter would give each argument a line, and the table would no longer read as one.
# fmt: off
ABOUT_THE_MODEL = [
    Option("version", "N", "the version of the file's format", commands=(), kind=WHOLE_NUMBER),
    Option("description", "TEXT", "what `models` says of it", commands=(), kind=STRING),
    Option("expect", "TABLE", "the result that it should have", commands=(), kind=TABLE),
]
MODEL_SETTINGS = [
    Option("set", "NAME=VALUE", "a keyword for a .py model whose `problem` is a function, such as"
           " files=3; a value is TOML, or else text", in_models=False, repeats=True),
]
READING = [
    _flag("longest", None, "the same as --may-skip", *READING_A_TOUR),
    _flag("tour", "N", "of several tours, take the Nth", *READING_A_TOUR, kind=WHOLE_NUMBER),
    Option("as", "|".join(_TEXT_FORMATS), "the text is in this format of ours: guess nothing",
           READING_A_TOUR, in_models=False, choices=tuple(_TEXT_FORMATS)),
]
BOARD = [
    Option("size", "WxH", "files x ranks, such as 4x5, or one number for a square (default 9)",
           numbers_joined_by="x"),
    Option("holes", "SQUARES", "squares to take out, such as a1,e5", repeats=True),
    Option("board", "FILE", "a drawing: . a square, # a hole, a number a step; - for stdin"),
    Option("legend", "ROLES", "other symbols in a drawing or grid, such as free=0,hole=x"),
    Option("leaper", "A,B", "another piece, such as 1,4 (the knight is 1,2); or 0,3+2,2 for several"
           f" leaps; or {', '.join(NAMED)}", numbers_joined_by=","),
    Option("wrap", "cylinder|torus", "join the outer files; or the outer ranks as well"),
]
RULES = [
    Option("closed", None, "end a move away from the start"),
    Option("open", None, "undo a model's --closed", undoes="closed", in_models=False),
    Option("may-skip", None, "squares may be left out"),
    Option("start", "SQUARE", "begin on this square", rule=Start),
    Option("begin", "SQUARES", "begin with these squares, such as a1,b3,c5", rule=Begin),
    Option("end", "SQUARE", "end on this square", rule=End),
    Option("at", "STEP=SQUARE", "be on this square at this step", rule=At, repeats=True),
    Option("use", "SQUARE-SQUARE", "make this move, either way", rule=Use, repeats=True),
    Option("avoid", "SQUARE-SQUARE", "visit both, but not by this move", rule=Avoid, repeats=True),
    Option("before", "SQUARE,SQUARE", "visit the one before the other", rule=Before, repeats=True),
    Option("symmetry", "half-turn|quarter-turn", "look the same when turned", rule=Symmetry),
    Option("magic", None, "equal row sums and equal column sums", rule=Magic),
    Option("semi-magic", "ranks|files", "equal sums along those lines only", rule=Magic),
    Option("uncrossed", None, "no move crosses another", rule=Uncrossed),
    Option("require", "MEASURE=RANGE", "keep a measure in a range, such as straight=0, turns=..40,"
           " acute=10.. or moves=4..6", rule=Require, repeats=True),
]
GOALS = [
    Option("minimize", "MEASURE", f"the tour with the fewest {', '.join(MEASURES)}; or the least"
           " of a function in the .py model", WITH_A_GOAL),
    Option("maximize", "MEASURE", "the tour with the most", WITH_A_GOAL),
    Option("longest", None, "--may-skip, with the most moves", WITH_A_GOAL),
    Option("first", None, "the least listing, comparing file and then rank", WITH_A_GOAL),
]
SOLVING = [
    _flag("sizes", "SIZES", "a row for each of these boards, such as 6,8,10x12", "compare"),
    _flag("seeds", "N", "run each row N times, from --seed upwards", "compare", kind=WHOLE_NUMBER),
    Option("engine", "|".join(["auto", *_FINDING_ENGINES]),
           "auto is cp-sat where OR-Tools can be imported",
           ("solve", "list", "starts", "make-puzzle"), kind=STRING),
    _flag("engine", "|".join(["auto", *ENGINES]),
          "auto is frontier where it can keep the rules,"
          " and else cp-sat where OR-Tools can be imported", "count"),
    Option("time-limit", "SECONDS", "default 60; none lifts it",
           (*SEARCHING, "audit"), kind=SECONDS),
    Option("seed", "N", "another seed, another tour (default 0)",
           (*SEARCHING, "audit"), kind=WHOLE_NUMBER),
    _flag("hint", "FILE", "a tour that keeps a rule too hard for the audit", "audit"),
    Option("workers", "N", "threads (default 1; the usable cores, up to 8 to optimize"
           " and 4 to count)", SEARCHING, kind=WHOLE_NUMBER),
    _flag("undirected", None, "take a tour and its reverse as one", "count", "list"),
    _flag("limit", "N", "stop at N tours; 2 tests whether a puzzle's solution is unique",
          "count", "list", kind=WHOLE_NUMBER),
    _flag("distinct", None, "count a tour, its reverse and its images once", "count"),
    _flag("by", "MEASURE", "how many tours have each value of a measure", "count"),
    _flag("estimate", None, "estimate the count, with a 95% interval", "count"),
    _flag("clues", "N", "stop at N clues; by default, go on until none can be removed",
          "make-puzzle", kind=WHOLE_NUMBER),
]
TUNING = [
    Option("param", "NAME=VALUE", "a CP-SAT parameter, such as linearization_level=2",
           SEARCHING, repeats=True),
    Option("log", None, "show CP-SAT's search log on standard error", SEARCHING),
    Option("hint", "FILE", "a tour, or its beginning, to start from",
           ("solve", "compare", "export", "make-puzzle")),
]
OUTPUT = [
    _format(list(WRITERS), "solve"),
    _format(["line", *_OTHER_TEXT_FORMATS], "list"),
    _format(["svg"], "draw"),
    _format(["text", "toml", "svg"], "make-puzzle"),
    _format(["text", "pb"], "export"),
    _format(["text", "json"], "count", "starts", "check", "compare", "audit"),
    Option("output", "FILE", "write to a file, in the format of its extension",
           ("solve", "count", "list", "starts", "draw", "export", "make-puzzle"),
           in_models=False, short_flag="-o"),
    _flag("convention", "WORDS",
          "for pairs and grids: row or column first, from 0 or 1, top or bottom row first;"
          " pairs are column,1,bottom and grids row,1,top unless changed",
          "solve", "list", "check", "draw"),
    _flag("animate", None, "in a picture, a knight walks the tour", "solve", "draw"),
    _flag("title", "TEXT", "a picture's heading", "solve", "draw", "make-puzzle"),
]
# fmt: on

# The rows under each heading of --help. Those under None stand with --help itself.
SECTIONS = {
    None: MODEL_SETTINGS + READING,
    "board": BOARD,
    "rules": RULES,
    "goals": GOALS,
    "solving": SOLVING,
    "the solver": TUNING,
    "output": OUTPUT,
    "about the model": ABOUT_THE_MODEL,
}
OPTIONS = [option for section in SECTIONS.values() for option in section]
MODEL_KEYS = {option.key: option for option in OPTIONS if option.in_models}


def options_of(command: str) -> dict[str, Option]:
    """The rows that a command takes, by key."""
    return {option.key: option for option in OPTIONS if command in option.commands}
