"""The built-in rules. A user's rule is the same kind of thing: see `cp_knight.Rule`.

`visits` has the rules on when a square is visited, and `moves` those on single moves. `symmetry`,
`magic`, `uncrossed` and `require` have one each; the first two offer the easier problems of
`sectors` and `magic_guesses`. `derived` has those that no user gives. The flags are in
`formats/options.py`.
"""

from cp_knight.rules.magic import Magic
from cp_knight.rules.moves import Avoid, Use
from cp_knight.rules.require import Require
from cp_knight.rules.symmetry import Symmetry
from cp_knight.rules.uncrossed import Uncrossed
from cp_knight.rules.visits import At, Before, Begin, End, Start

__all__ = [
    "At",
    "Avoid",
    "Before",
    "Begin",
    "End",
    "Magic",
    "Require",
    "Start",
    "Symmetry",
    "Uncrossed",
    "Use",
]
