"""Solving with one circuit over the whole board: complete, and able to keep any rule."""

import hashlib

from ortools.sat.python.cp_model import CpModel

from cp_knight.compiled import CompiledProblem
from cp_knight.engines.answer import Answer
from cp_knight.engines.cp_sat.circuit import DUMMY
from cp_knight.engines.cp_sat.model import TourModel
from cp_knight.engines.cp_sat.runner import LEAN, Parameters, Run, attempt
from cp_knight.proofs.colours import possible_ends
from cp_knight.values.budget import Budget
from cp_knight.values.errors import LimitError
from cp_knight.values.problem import Problem
from cp_knight.values.tour import Tours

ROUTE = "circuit"
MAX_SQUARES = 10_000


def refuse_if_too_large(problem: Problem) -> None:
    """CP-SAT has no memory limit of its own, and would find nothing on such a board anyway."""
    if problem.board.area > MAX_SQUARES:
        raise LimitError(
            f"this needs one circuit over the whole board, which has a limit of {MAX_SQUARES:,}"
            f" squares, not {problem.board.area:,}; a larger board gives one tour at a time, with"
            " no goal and no rules but start, end, use and avoid"
        )


def build(problem: Problem, budget: Budget) -> TourModel:
    """The model, told what the colour arguments know about its ends."""
    refuse_if_too_large(problem)
    model = TourModel(problem, budget)
    if not problem.closed and not problem.skips_squares:
        compiled, takes = CompiledProblem(problem), model.circuit.takes
        starts, ends = (
            possible_ends(problem.board, other) for other in (compiled.end, compiled.start)
        )
        model.cp.add_bool_and(
            [~takes[DUMMY, square] for square in model.squares if not starts[square]]
            + [~takes[square, DUMMY] for square in model.squares if not ends[square]]
        )
    return model


def lean_attempt(problem: Problem, budget: Budget, patience: float = 1) -> Answer | None:
    """A short try, which finds most tours. None if it settles nothing."""
    return _solve(problem, budget, LEAN, patience)


def find(problem: Problem, budget: Budget) -> Answer:
    """Ever longer attempts, each with the moves in a new order, until one settles the problem."""
    patience = 1.0
    while True:
        for _ in range(3):
            if answer := lean_attempt(problem, budget, patience):
                return answer
            patience *= 1.5
        # The full solver is slower to find a tour, but it can count.
        if answer := _solve(problem, budget, {"num_workers": budget.workers or 1}, 2 * patience):
            return answer


def _solve(
    problem: Problem, budget: Budget, parameters: Parameters, patience: float
) -> Answer | None:
    model = build(problem, budget)
    # Deterministic time, so that a seed repeats its result.
    effort = {"max_deterministic_time": patience * (0.02 + len(problem.board) / 4000)}
    solution, finished = attempt(model.cp, budget, {**parameters, **effort})
    if solution:
        return Answer(ROUTE, model.decode(solution.values))
    return Answer(ROUTE) if finished else None


def every(problem: Problem, budget: Budget, undirected: bool = False) -> Tours:
    """Each listing once. A board that is too large is refused now, not at the first tour."""
    refuse_if_too_large(problem)
    return _enumerate(problem, budget, undirected)


def _enumerate(problem: Problem, budget: Budget, undirected: bool) -> Tours:
    """With one worker, since several would repeat each other."""
    model = build(problem, budget)
    if undirected:
        keep_one_direction(model, model.cp)
    seen = set[bytes]()
    with Run(model.cp, budget, {**LEAN, "enumerate_all_solutions": True}) as run:
        for solution in run.solutions():
            tour = model.decode(solution.values)
            if model.may_repeat_tours:
                digest = hashlib.blake2b(tour.indices.tobytes(), digest_size=16).digest()
                if digest in seen:
                    continue
                seen.add(digest)
            yield tour
    if not run.finished:
        raise budget.out_of_time()


def keep_one_direction(model: TourModel, cp: CpModel) -> None:
    """Where no rule can tell a tour from its reverse, keep only the lesser listing of the two."""
    if model.has_direction:
        return
    origin, takes = model.squares[0] if model.closed else DUMMY, model.circuit.takes
    leaving = [(b, taken) for (a, b), taken in takes.items() if a == origin]
    successor = sum(square * taken for square, taken in leaving)
    predecessor = sum(square * takes[square, origin] for square, _ in leaving)
    cp.add(successor <= predecessor)
