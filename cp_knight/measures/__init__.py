"""The built-in measures. A user's measure is the same kind of thing: see `cp_knight.Measure`."""

from cp_knight.measures.angles import Angles
from cp_knight.measures.crossings import Crossings
from cp_knight.measures.turns import Turns
from cp_knight.values.goals import Moves

__all__ = ["Angles", "Crossings", "Moves", "Turns"]
