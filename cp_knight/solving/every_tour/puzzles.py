"""`make_puzzle`: give every step of a tour as a clue, then take away those that are not needed.

The puzzle has one solution at every moment, so the work may stop at any. If taking clues away lets
in a second tour, that *rival* must break one of them, or it would have been a solution before. So
one search settles it, and the known tour need not be found again.
"""

import logging
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Unpack

from cp_knight.compiled import CompiledProblem
from cp_knight.engines.engine import Answer
from cp_knight.rules import At, End, Start
from cp_knight.rules.derived import OtherThan
from cp_knight.solving.every_tour.inquiry import Inquiry
from cp_knight.solving.keywords import Keywords
from cp_knight.solving.one_tour.advice import advice
from cp_knight.values.board import Board
from cp_knight.values.clues import Clues, clues_of
from cp_knight.values.errors import GaveUpError, InputError, expect, whole_number
from cp_knight.values.facts import Facts
from cp_knight.values.problem import Problem
from cp_knight.values.protocols import AnyRule, Model
from cp_knight.values.record import built_in
from cp_knight.values.result import Interrupted, Result, Status
from cp_knight.values.tour import Tour
from cp_knight.values.words import counted

# Of the clues still to try, the most to take away at once. Far too few clues make a hard search.
SHARE_IN_A_BATCH = 1 / 8
MAY_HAVE_SPARE_CLUES = "the puzzle has one solution, but some of its clues may be spare"
log = logging.getLogger(__name__)


class ImpossibleError(InputError):
    """There is no tour to make a puzzle of. The message is the reason."""


class PuzzleInterrupted(Interrupted):
    """Ctrl-C while clues were taken away. `puzzle` is the one so far; `result` has its solution."""

    puzzle: Problem


def make_puzzle(
    problem: Problem,
    clues: int | None = None,
    *,
    engine: str = "auto",
    **keywords: Unpack[Keywords],
) -> Problem:
    """The problem with clues added, so that it has exactly one tour, which the seed picks.

    The first and last steps are clues, and no other can be spared; or else there are `clues` in
    all. Where that is out of reach, or at the time limit, a notice says so and the puzzle has more.
    A problem with one tour is returned as it is. With none it is an InputError, with the reason.
    """
    expect(problem, Problem, "Problem(Board(8, 8))")
    if problem.goal:
        raise InputError(
            "a puzzle has one tour, so a goal has nothing to choose from; take it out of the model,"
            " or use problem.without_goal()"
        )
    wanted = 0 if clues is None else whole_number(clues, 0, "the number of clues")
    inquiry = Inquiry("list", problem, engine, keywords)
    setter = _Setter(_solution(inquiry), inquiry)
    try:
        setter.take_clues_away(wanted)
        if setter.number_of_clues > wanted and setter.needs_no_clues():
            return problem
    except GaveUpError as cause:
        log.warning("%s; %s", cause, MAY_HAVE_SPARE_CLUES)
    except KeyboardInterrupt:
        result = Result(status=Status.FOUND, tour=setter.solution, reason="interrupted")
        interruption = PuzzleInterrupted(result)
        interruption.puzzle = setter.puzzle()
        raise interruption from None
    else:
        if clues is not None:
            _note_if_missed(wanted, setter.number_of_clues)
    return setter.puzzle()


def _solution(inquiry: Inquiry) -> Tour:
    """Any tour of the problem."""
    try:
        compiled = inquiry.compiled
        answer = inquiry.prove(compiled)
        if answer is None:
            inquiry.engine_for("list", compiled)  # Refuses a board that is too large for proofs.
            answer = inquiry.find(compiled)
    except GaveUpError as cause:
        raise GaveUpError(f"{cause} before a tour was found{advice(inquiry)}") from None
    tour = answer.tour
    if tour is None:
        inquiry.proof = answer
        raise ImpossibleError(inquiry.outcome(0).reason)
    if compiled.closed and not compiled.rotates and not inquiry.context.options.hint:
        # Otherwise every such puzzle would begin in the same corner.
        tour = tour.rotated(inquiry.context.chance.randrange(len(tour)))
        inquiry.verify(tour, compiled)
    return tour


def _note_if_missed(wanted: int, reached: int) -> None:
    if reached < wanted:
        log.warning("the tour has only %s, and each is a clue", counted(reached, "step"))
    elif reached > wanted:
        log.warning(
            "the puzzle has %s, not %d, as no other can be removed",
            counted(reached, "clue"),
            wanted,
        )


class _Setter:
    """A tour, and the clues that have been added to its problem to leave no other."""

    def __init__(self, solution: Tour, inquiry: Inquiry) -> None:
        self.solution = solution
        self._inquiry = inquiry
        self._problem = inquiry.compiled.problem
        self._given = clues_of(self._problem)
        steps = enumerate(solution, start=1)
        self._added = {step: square for step, square in steps if step not in self._given}

    @property
    def number_of_clues(self) -> int:
        """The given ones too."""
        return len(self._given) + len(self._added)

    def puzzle(self) -> Problem:
        """The puzzle as it stands."""
        return self._problem.with_rules(*self._as_rules(self._added))

    def take_clues_away(self, wanted: int) -> None:
        """Try each inner clue, in a random order, until no more than `wanted` are left.

        At first nearly all are spare, so they go in batches. That gives the same puzzle as trying
        them one by one would. A clue that is needed once is needed for good, as rivals only grow.
        """
        context = self._inquiry.context
        untried = [step for step in self._added if 1 < step < len(self.solution)]
        context.chance.shuffle(untried)
        to_try = len(untried)
        size = to_try
        while untried and self.number_of_clues > wanted:
            context.progress.update(
                counted(self.number_of_clues, "clue"), 1 - len(untried) / to_try
            )
            size = min(size, int(SHARE_IN_A_BATCH * len(untried)), self.number_of_clues - wanted)
            size = max(size, 1)
            batch = {step: self._added[step] for step in untried[:size]}
            rest = {step: square for step, square in self._added.items() if step not in batch}

            rival = self._rival(rest, batch)
            if rival is None:
                self._added = rest
                del untried[:size]
                size += 1
            else:
                broken = _broken(batch, rival)
                if len(broken) == 1:
                    untried.remove(broken[0])  # That clue alone keeps this rival out.
                size //= 2

    def needs_no_clues(self) -> bool:
        """Whether the problem had one tour to begin with. If so, no inner clue has stayed."""
        if any(1 < step < len(self.solution) for step in self._added):
            return False
        return self._any_tour(self._problem.with_rules(OtherThan(self.solution))) is None

    def _rival(self, kept: Clues, removed: Clues) -> Tour | None:
        """A second solution once some clues are removed."""
        return self._any_tour(
            self._problem.with_rules(*self._as_rules(kept), _BreaksAClue(removed))
        )

    def _any_tour(self, problem: Problem) -> Tour | None:
        """None only if it is proved to have none."""
        inquiry = self._inquiry
        inquiry.context.check()
        compiled = inquiry.compile(problem)
        if inquiry.engine.name == "cp-sat" and (answer := _decide_by_step(compiled, inquiry)):
            return answer.tour
        return inquiry.decide(compiled).tour

    def _as_rules(self, clues: Clues) -> list[AnyRule]:
        rules: list[AnyRule] = [
            Start(at) if step == 1 else At(step, at) for step, at in clues.items()
        ]
        if self._problem.skips_squares and self._inquiry.compiled.last_square is None:
            # A number alone would not keep the path from going on.
            rules.append(End(self.solution[-1]))
        return rules


def _decide_by_step(compiled: CompiledProblem, inquiry: Inquiry) -> Answer | None:
    """With steps as Booleans, if there are not too many. The other routes would only delay it."""
    from cp_knight.engines.cp_sat import step_booleans, whole_board  # noqa: PLC0415

    if not step_booleans.number_worth_making(compiled, inquiry.context):
        return None
    attempts = whole_board.attempts(compiled, inquiry.context, step_booleans.StepBooleans)
    answer = next(answer for answer in attempts if answer)
    if answer.tour:
        inquiry.verify(answer.tour, compiled)
    return answer


@built_in
@dataclass(frozen=True)
class _BreaksAClue:
    """At least one of these steps is not on its square."""

    clues: Clues

    def constrain(self, model: Model) -> None:
        model.cp.add_bool_or([~model.at(step, square) for step, square in self.clues.items()])

    def violations(self, tour: Tour) -> Iterator[str]:
        if not _broken(self.clues, tour):
            yield "the tour keeps all these clues"

    def facts(self, board: Board) -> Facts:
        return Facts(reads_steps=True)


def _broken(clues: Clues, tour: Tour) -> list[int]:
    """The steps whose clues a tour does not keep."""
    return [step for step, square in clues.items() if tour.step(square) != step]
