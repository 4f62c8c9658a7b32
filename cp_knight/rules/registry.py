"""The built-in rules by name. Each is a flag, and a model file's key."""

from collections.abc import Callable
from dataclasses import dataclass

from cp_knight.rules.magic import Magic
from cp_knight.rules.moves import Avoid, Use
from cp_knight.rules.symmetry import Symmetry
from cp_knight.rules.uncrossed import Uncrossed
from cp_knight.rules.visits import At, Before, Begin, End, Start
from cp_knight.values.protocols import Rule


@dataclass(frozen=True)
class Setting:
    """A switch, if it has no `form`. A rule's form says how its text gives the rule's arguments."""

    key: str
    form: str | None
    help: str
    rule: Callable[..., Rule] | None = None
    repeats: bool = False


RULES = [
    Setting("closed", None, "end a move away from the start"),
    Setting("start", "SQUARE", "begin on this square", Start),
    Setting("begin", "SQUARES", "begin with these squares, such as a1,b3,c5", Begin),
    Setting("end", "SQUARE", "end on this square", End),
    Setting("at", "STEP=SQUARE", "be on this square at this step", At, repeats=True),
    Setting("use", "SQUARE-SQUARE", "make this move, either way", Use, repeats=True),
    Setting("avoid", "SQUARE-SQUARE", "never make this move", Avoid, repeats=True),
    Setting("before", "SQUARE,SQUARE", "visit the one before the other", Before, repeats=True),
    Setting("symmetry", "half-turn|quarter-turn", "look the same when turned", Symmetry),
    Setting("magic", None, "equal row sums and equal column sums", Magic),
    Setting("semi-magic", "ranks|files", "equal sums along those lines only", Magic),
    Setting("uncrossed", None, "no move crosses another", Uncrossed),
]
