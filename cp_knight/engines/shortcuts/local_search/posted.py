"""What a problem's rules and measure post, taken once and indexed by variable."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cached_property
from itertools import islice
from typing import NoReturn

import numpy as np
from ortools.sat.python.cp_model import CpModel, CpSolver, CpSolverSolutionCallback, IntVar

from cp_knight.compiled import CompiledProblem
from cp_knight.engines import MAX_CIRCUIT_SQUARES
from cp_knight.engines.cp_sat.model import build_model, post_rule, record_size
from cp_knight.engines.cp_sat.objective import post_measure
from cp_knight.engines.cp_sat.runner import refuse_if_invalid
from cp_knight.engines.shortcuts.local_search.constraints import (
    Constraint,
    Sum,
    as_message,
    read_back,
)
from cp_knight.values.context import Context
from cp_knight.values.errors import InputError, RuleError, as_step
from cp_knight.values.goals import Objective
from cp_knight.values.move_table import move_table
from cp_knight.values.protocols import is_trusted
from cp_knight.values.squares import Mask

# A constraint with more variables than this is about the whole board, and not about one place.
MOST_IN_A_LOCAL_CONSTRAINT = 32
CONSTRAINTS_BETWEEN_CHECKS = 4096
Move = tuple[int, int]


class BareModel:
    """A `Model` with nothing in it but the tour's variables that a rule asks for.

    Nothing ties them to one another: their values will come from a tour. The start and the end are
    moves from and to the dummy, whose number is the board's area.
    """

    def __init__(self, compiled: CompiledProblem, context: Context) -> None:
        self.board = compiled.board
        self.closed = compiled.closed
        self.skips_squares = compiled.skips_squares
        self.cp = CpModel()
        self.edges: dict[Move, IntVar] = {}
        self.moves: dict[Move, IntVar] = {}
        self.visited: dict[int, IntVar] = {}
        self.steps: dict[int, IntVar] = {}
        self._is_at: dict[tuple[int, int], IntVar] = {}
        self._never = self.cp.new_int_var(0, 0, "")
        self._always = self.cp.new_int_var(1, 1, "")
        self._landings = move_table(self.board).T.tolist()
        self._deadline = context.deadline

    def move(self, a: str, b: str) -> IntVar:
        return self._if_a_move(self.moves, self._index(a), self._index(b))

    def edge(self, a: str, b: str) -> IntVar:
        one, other = self._index(a), self._index(b)
        return self._if_a_move(self.edges, min(one, other), max(one, other))

    def starts_at(self, square: str) -> IntVar:
        return self._boolean(self.moves, (self.board.area, self._index(square)))

    def ends_at(self, square: str) -> IntVar:
        return self._boolean(self.moves, (self._index(square), self.board.area))

    def visits(self, square: str) -> IntVar:
        index = self._index(square)
        if not self.skips_squares:
            return self._always
        if index not in self.visited:
            self.visited[index] = self.cp.new_bool_var("")
        return self.visited[index]

    def step(self, square: str) -> IntVar:
        index = self._index(square)
        if index not in self.steps:
            least = 0 if self.skips_squares else 1
            self.steps[index] = self.cp.new_int_var(least, len(self.board), "")
        return self.steps[index]

    def at(self, step: int, square: str) -> IntVar:
        step = as_step(step)
        number = self.step(square)
        if not 1 <= step <= len(self.board):
            return self._never
        if (step, number.index) not in self._is_at:
            is_there = self.cp.new_bool_var("")
            self.cp.add(number == step).only_enforce_if(is_there)
            self.cp.add(number != step).only_enforce_if(~is_there)
            self._is_at[step, number.index] = is_there
        return self._is_at[step, number.index]

    def decode(self, solver: CpSolver | CpSolverSolutionCallback) -> NoReturn:
        raise InputError("decode is for the model that build_model returns")

    def _if_a_move(self, known: dict[Move, IntVar], a: int, b: int) -> IntVar:
        return self._boolean(known, (a, b)) if b in self._landings[a] else self._never

    def _boolean(self, known: dict[Move, IntVar], move: Move) -> IntVar:
        if move not in known:
            known[move] = self.cp.new_bool_var("")
        return known[move]

    def _index(self, square: str) -> int:
        self._deadline.check()
        return self.board.index(square)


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
    def index(self) -> "Index":
        """The constraints, read back. A tour that only has to be confirmed never needs that."""
        return Index(self, self._negotiable, self._context)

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


class Index:
    """The constraints on each variable, and where on the board each variable is at home."""

    def __init__(self, posted: Posted, negotiable: set[int], context: Context) -> None:
        message = as_message(posted.cp)
        self.domains = [tuple(variable.domain) for variable in message.variables]
        self.objective = dict(zip(message.objective.vars, message.objective.coeffs, strict=True))
        """The weight of each variable in the cost. Less is better, whatever the goal."""
        self._area = posted.compiled.board.area
        self._tour_variables = posted.squares_of
        self.own = {
            variable
            for variable, domain in enumerate(self.domains)
            if variable not in self._tour_variables and domain[0] != domain[-1]
        }

        self.constraints = list[Constraint]()
        self.negotiable = set[Constraint]()
        """Those of users' rules, which the search may break for a while."""
        self.constraints_on: list[list[Constraint]] = [[] for _ in self.domains]
        for place, written in enumerate(message.constraints):
            if place % CONSTRAINTS_BETWEEN_CHECKS == 0:
                context.check()
            for constraint in read_back(written, place, posted.cp):
                self.constraints.append(constraint)
                if place in negotiable:
                    self.negotiable.add(constraint)
                for variable in constraint.variables:
                    self.constraints_on[variable].append(constraint)

        self.homes = self._homes(context)
        """Squares for each variable, but for own ones such as a total, which have no one place."""
        self._neighbours: dict[int, list[int]] = {}
        self._followers: dict[Constraint, list[int]] = {}

    @property
    def least_cost(self) -> int:
        """The bound that the domains of the objective's terms give."""
        terms = ((weight, self.domains[variable]) for variable, weight in self.objective.items())
        return sum(min(weight * domain[0], weight * domain[-1]) for weight, domain in terms)

    @cached_property
    def counts_in_the_cost(self) -> Mask:
        """For each square, whether a term of the objective is at home there."""
        mask = np.zeros(self._area, dtype=bool)
        mask[[square for term in self.objective for square in self.homes.get(term, ())]] = True
        return mask

    def _homes(self, context: Context) -> dict[int, tuple[int, ...]]:
        """An own variable is at home on the square that its first constraints are most about."""
        homes = dict(self._tour_variables)
        homeless = sorted(self.own)
        while True:
            found = {}
            for variable in homeless:
                context.deadline.check()
                local = filter(_is_local, self.constraints_on[variable])
                others = (other for each in islice(local, 3) for other in each.variables)
                squares = Counter(square for other in others for square in homes.get(other, ()))
                if squares:
                    found[variable] = (max(squares, key=squares.__getitem__),)
            if not found:
                return homes
            homes |= found
            homeless = [variable for variable in homeless if variable not in found]

    def with_followers(self, variables: Iterable[int], most: int) -> list[int]:
        """Some variables, then the own ones that may have to change with them, nearest first."""
        found = list(variables)
        seen = set(found)
        for variable in found:
            if len(found) >= most:
                break
            for follower in self._followers_of(variable):
                if follower not in seen:
                    seen.add(follower)
                    found.append(follower)
        return found

    def _followers_of(self, variable: int) -> list[int]:
        if variable not in self._neighbours:
            each = (self._own_in(constraint) for constraint in self.constraints_on[variable])
            self._neighbours[variable] = list(dict.fromkeys(own for some in each for own in some))
        return self._neighbours[variable]

    def _own_in(self, constraint: Constraint) -> list[int]:
        """Of a constraint about the whole board, only the likes of a total follow each change."""
        if _is_local(constraint):
            return [variable for variable in constraint.variables if variable in self.own]
        if constraint not in self._followers:
            own = [variable for variable in constraint.variables if variable in self.own]
            self._followers[constraint] = [each for each in own if each not in self.homes]
        return self._followers[constraint]

    @cached_property
    def twins(self) -> dict[int, list[int]]:
        """For a tour variable, those that a constraint makes equal to it, as a symmetry does."""
        twins = defaultdict(list)
        for constraint in self.constraints:
            if isinstance(constraint, Sum) and constraint.domain == (0, 0):
                pair = list(constraint.terms)
                if len(pair) == 2 and all(variable in self._tour_variables for variable in pair):
                    twins[pair[0]].append(pair[1])
                    twins[pair[1]].append(pair[0])
        return dict(twins)


def _is_local(constraint: Constraint) -> bool:
    return len(constraint.variables) <= MOST_IN_A_LOCAL_CONSTRAINT
