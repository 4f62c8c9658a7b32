"""What a problem's rules and measure post, taken once."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np

from cp_knight.compiled import CompiledProblem
from cp_knight.engines import MAX_CIRCUIT_SQUARES
from cp_knight.engines.cp_sat.model import build_model, post_rule, record_size
from cp_knight.engines.cp_sat.objective import post_measure
from cp_knight.engines.shortcuts.local_search.bare_model import BareModel
from cp_knight.engines.shortcuts.local_search.index import Index
from cp_knight.or_tools.runner import refuse_if_invalid
from cp_knight.values.context import Context
from cp_knight.values.errors import RuleError
from cp_knight.values.goals import Objective
from cp_knight.values.protocols import is_trusted
from cp_knight.values.squares import Mask


class Posted:
    """The constraints and the objective, on *tour variables* and on the rules' *own variables*."""

    def __init__(self, compiled: CompiledProblem, context: Context) -> None:
        self.compiled = compiled
        self.dummy = compiled.board.area
        self._context = context
        model = BareModel(compiled, context)
        self.cp = model.cp
        self.constant = 0
        """The objective's constant term, exactly, with the goal's sign."""
        self._negotiable = set[int]()
        self._post(model)

        self.edges = {edge: variable.index for edge, variable in model.edges.items()}
        self.moves = {move: variable.index for move, variable in model.moves.items()}
        self.visits = {square: variable.index for square, variable in model.visited.items()}
        self.steps = {square: variable.index for square, variable in model.steps.items()}
        self.squares_of = self._squares_of_tour_variables()

    def _post(self, model: BareModel) -> None:
        problem = self.compiled.problem
        for rule in problem.rules:
            before = len(self.cp.proto.constraints)
            post_rule(rule, model)
            if not is_trusted(rule):
                self._negotiable.update(range(before, len(self.cp.proto.constraints)))
        if isinstance(problem.goal, Objective):
            self.constant = post_measure(model, problem.goal)
        refuse_if_invalid(self.cp)
        record_size(self.cp, self._context)
        self._context.check()

    def _squares_of_tour_variables(self) -> dict[int, tuple[int, ...]]:
        squares: dict[int, tuple[int, ...]] = {
            variable: edge for edge, variable in self.edges.items()
        }
        for move, variable in self.moves.items():
            squares[variable] = tuple(square for square in move if square != self.dummy)
        for square, variable in [*self.visits.items(), *self.steps.items()]:
            squares[variable] = (square,)
        return squares

    @cached_property
    def has_a_start(self) -> bool:
        """Whether the tour is open, or it matters where its loop begins."""
        compiled = self.compiled
        asked = bool(self.steps) or any(self.dummy in move for move in self.moves)
        return not compiled.closed or compiled.facts.reads_steps or asked

    @cached_property
    def is_about_steps(self) -> bool:
        """Whether steps were asked for, and users' rules say nothing of moves."""
        if not self.steps:
            return False
        of_moves = {*self.edges.values(), *self.moves.values()}
        return all(of_moves.isdisjoint(each.variables) for each in self.index.negotiable)

    @cached_property
    def index(self) -> Index:
        """The constraints, read back. A tour that only has to be confirmed never needs that."""
        area = self.compiled.board.area
        return Index(self.cp, self.squares_of, area, self._negotiable, self._context)

    @cached_property
    def on_a_move(self) -> Mask:
        """For each node, whether a rule has asked in which direction one of its moves runs."""
        return self._mask(
            square for move in self.moves if self.dummy not in move for square in move
        )

    @cached_property
    def numbered(self) -> Mask:
        """For each node, whether a rule has asked for its step."""
        return self._mask(self.steps)

    def _mask(self, squares: Iterable[int]) -> Mask:
        mask = np.zeros(self.dummy + 1, dtype=bool)
        mask[list(squares)] = True
        return mask


def posted_if_possible(compiled: CompiledProblem, context: Context) -> Posted | None:
    """None if a rule fails on the bare model only, since it looks for the circuit in `model.cp`."""
    try:
        return Posted(compiled, context)
    except RuleError:
        if compiled.board.area > MAX_CIRCUIT_SQUARES:
            raise
    build_model(compiled, context)
    return None
