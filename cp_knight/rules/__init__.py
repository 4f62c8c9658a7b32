"""The built-in rules. A user's rule is the same kind of thing: see `cp_knight.Rule`."""

from cp_knight.rules.magic import Magic
from cp_knight.rules.moves import Avoid, Use
from cp_knight.rules.steps import At, Before, Begin, End, Start
from cp_knight.rules.symmetry import Symmetry
from cp_knight.rules.uncrossed import Uncrossed

__all__ = [
    "At",
    "Avoid",
    "Before",
    "Begin",
    "End",
    "Magic",
    "Start",
    "Symmetry",
    "Uncrossed",
    "Use",
]
