"""The CP-SAT engine. Read `circuit`, then `model`, then `whole_board`: build, solve, decode."""

from cp_knight.engines.cp_sat.listing import every
from cp_knight.engines.cp_sat.model import build_model
from cp_knight.engines.cp_sat.optimize import improve
from cp_knight.engines.cp_sat.routes import find

__all__ = ["build_model", "every", "find", "improve"]
