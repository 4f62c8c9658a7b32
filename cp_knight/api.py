"""The public names, which `cp_knight` hands out. Rules and measures have their own modules."""

from cp_knight.auditing import audit
from cp_knight.auditing.report import Audit
from cp_knight.checker import Verdict, check
from cp_knight.counting import census, count, estimate
from cp_knight.formats.model_file import bundled_models, load_model
from cp_knight.formats.reading.drawings import read_board
from cp_knight.formats.reading.tours import read_tour, read_tours
from cp_knight.formats.svg.picture import draw
from cp_knight.formats.write import write_tour
from cp_knight.solving.building import build_model
from cp_knight.solving.compare import compare
from cp_knight.solving.every_tour.listing import tours
from cp_knight.solving.every_tour.puzzles import make_puzzle
from cp_knight.solving.every_tour.starts import starts
from cp_knight.solving.one_tour import solve
from cp_knight.values.board import Board
from cp_knight.values.errors import (
    EngineError,
    GaveUpError,
    InputError,
    InvalidTourError,
    KnightError,
    LimitError,
    RuleError,
)
from cp_knight.values.facts import Facts
from cp_knight.values.goals import First, Longest, Maximize, Minimize
from cp_knight.values.problem import Problem
from cp_knight.values.protocols import Measure, Model, Rule
from cp_knight.values.result import Estimate, Interrupted, Result, Status
from cp_knight.values.tour import Tour

__all__ = [
    "Audit",
    "Board",
    "EngineError",
    "Estimate",
    "Facts",
    "First",
    "GaveUpError",
    "InputError",
    "Interrupted",
    "InvalidTourError",
    "KnightError",
    "LimitError",
    "Longest",
    "Maximize",
    "Measure",
    "Minimize",
    "Model",
    "Problem",
    "Result",
    "Rule",
    "RuleError",
    "Status",
    "Tour",
    "Verdict",
    "audit",
    "build_model",
    "bundled_models",
    "census",
    "check",
    "compare",
    "count",
    "draw",
    "estimate",
    "load_model",
    "make_puzzle",
    "read_board",
    "read_tour",
    "read_tours",
    "solve",
    "starts",
    "tours",
    "write_tour",
]
