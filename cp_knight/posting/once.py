"""What each rule and measure has posted. It is run once in a call, and that is remembered.

So a rule may use up an iterator, or draw random numbers: all models get the same from it. The rules
of a problem share one bare model, where a measure may use a variable that a rule has made.
"""

import logging

from ortools.sat.python.cp_model import CpModel

from cp_knight.or_tools.messages import numbers_in
from cp_knight.or_tools.runner import refuse_if_invalid
from cp_knight.posting.bare_model import BareModel
from cp_knight.posting.calling import run_measure, run_rule, set_objective
from cp_knight.posting.constraints import Constraint, read_back
from cp_knight.posting.copying import Copier
from cp_knight.posting.deriving import is_only_facts
from cp_knight.posting.posting import Posting
from cp_knight.posting.questions import Reads
from cp_knight.posting.widening import widen_defined_variables
from cp_knight.values.context import Context
from cp_knight.values.errors import TooLargeToKeepError
from cp_knight.values.limits import MAX_WINDOWS_SQUARES
from cp_knight.values.problem import Problem
from cp_knight.values.record import Record

CONSTRAINTS_BETWEEN_CHECKS = 4096
Key = tuple[int, bool]
"""A part's `id`, and whether it serves as a measure: one object may be a rule as well."""


def postings_for(problem: Problem, context: Context) -> "Postings":
    """The call's postings for a problem's board and kind of tour.

    The first ones for a board are also kept under the board alone, for the other kinds to copy.
    """
    kind = (problem.board, problem.closed, problem.skips_squares)
    postings = context.postings.get(kind)
    if not isinstance(postings, Postings):
        first = context.postings.get(problem.board)
        postings = Postings(problem, first if isinstance(first, Postings) else None, context)
        context.postings[kind] = postings
        context.postings.setdefault(problem.board, postings)
    return postings


def rule_posting(record: Record, problem: Problem, context: Context) -> Posting:
    """What a rule posts."""
    # Only guesses could keep more than facts on such a board, so do not post all the rest.
    has_guesses = any(each.has_guesses for each in problem.records)
    facts_alone = problem.board.area > MAX_WINDOWS_SQUARES and not has_guesses
    return postings_for(problem, context).of_a_rule(record, context, facts_alone)


def measure_posting(record: Record, problem: Problem, context: Context) -> Posting:
    """What a measure posts. The user's rules go first, in case it needs a variable of theirs."""
    if not record.is_ours:
        for rule in problem.records:
            if rule.is_a_users_own:
                rule_posting(rule, problem, context)
    return postings_for(problem, context).of_a_measure(record, context)


class Postings:
    """The postings on one bare model. `first` has the call's own, if this is another kind."""

    def __init__(self, problem: Problem, first: "Postings | None", context: Context) -> None:
        self.model = BareModel(problem, context.deadline)
        self._first = first
        self._known: dict[Key, Posting] = {}
        self._too_large: dict[Key, TooLargeToKeepError] = {}
        self._copier = Copier(self.model)

    def of_a_rule(self, record: Record, context: Context, facts_alone: bool) -> Posting:
        """With `facts_alone`, a sign of anything else raises TooLargeToKeepError."""
        key = (id(record.part), False)
        if key in self._too_large:
            raise self._too_large[key]
        if key not in self._known:
            self.model.glance = self._refuse_more_than_facts if facts_alone else None
            try:
                self._known[key] = self._new_rule(record, key, context)
            except TooLargeToKeepError as error:
                self._too_large[key] = error
                raise
            finally:
                self.model.glance = None
        return self._known[key]

    def of_a_measure(self, record: Record, context: Context) -> Posting:
        """It has an `expression`."""
        key = (id(record.part), True)
        if key not in self._known:
            self._known[key] = self._new_measure(record, key, context)
        return self._known[key]

    def _new_rule(self, record: Record, key: Key, context: Context) -> Posting:
        if record.measure:
            return self._new_requirement(record, record.measure, context)
        posting = self._begin(record, context)
        if original := self._original(record, key):
            self._copier.copy(original)
            self.model.reads = original.reads
        else:
            run_rule(record, self.model)
        self._finish(posting, context)
        if posting.is_idle and not record.has_second_half:
            notice = f"{record} asks for variables but posts nothing; is model.cp.add missing?"
            context.progress.tell(notice, logging.WARNING)
        return posting

    def _new_requirement(self, record: Record, measure: Record, context: Context) -> Posting:
        """It is what its measure has posted, and one constraint more."""
        measured = self.of_a_measure(measure, context)
        posting = self._begin(record, context)
        record.part.hold_in_range(measured.expression, self.model)
        self.model.reads = measured.reads
        self._finish(posting, context)
        posting.constraints[:0] = measured.constraints
        posting.hints, posting.strategies = measured.hints, measured.strategies
        return posting

    def _new_measure(self, record: Record, key: Key, context: Context) -> Posting:
        posting = self._begin(record, context)
        if original := self._original(record, key):
            self._copier.copy(original)
            self.model.reads = original.reads
            posting.expression = self._copier.expression(original)
        else:
            posting.expression = run_measure(record, self.model)
        # Only so that CP-SAT checks it for overflow: `_finish` takes the objective away again.
        set_objective(self.model.cp, posting.expression, 1, record.part)
        self._finish(posting, context)
        if not record.is_ours:
            widen_defined_variables(posting, context)
        return posting

    def _original(self, record: Record, key: Key) -> Posting | None:
        """A guess may be a loop where the problem is a path. That is no reason to run it again."""
        if self._first is None or record.is_ours:
            return None
        return self._first._known.get(key)

    def _begin(self, record: Record, context: Context) -> Posting:
        context.deadline.check()
        model = self.model
        model.deadline = context.deadline
        model.reads = Reads()
        _leave_only_constraints(model.cp)  # A rule that has failed may have left more.
        proto = model.cp.proto
        return Posting(record.part, model, len(proto.constraints), len(proto.variables))

    def _finish(self, posting: Posting, context: Context) -> None:
        model = self.model
        proto = model.cp.proto
        if assumptions := numbers_in(proto.assumptions):
            # An assumption binds as a constraint does, so make it one.
            proto.constraints.add().bool_and.literals.extend(assumptions)
        _take_guidance(model.cp, posting)
        _leave_only_constraints(model.cp)
        refuse_if_invalid(model.cp)
        model.note_domains()

        posting.reads = model.reads
        posting.constraints = self._read_from(posting.first_place, context)

    def _read_from(self, first_place: int, context: Context) -> list[Constraint]:
        written = self.model.cp.proto.constraints
        constraints = list[Constraint]()
        for place in range(first_place, len(written)):
            if place % CONSTRAINTS_BETWEEN_CHECKS == 0:
                context.check()
            constraints += read_back(written, place)
        return constraints

    def _refuse_more_than_facts(self) -> None:
        """The latest constraint stands for the thousands before it."""
        model = self.model
        written = model.cp.proto.constraints
        if not len(written):
            return
        model.note_domains()
        if not all(is_only_facts(each, model) for each in read_back(written, len(written) - 1)):
            raise TooLargeToKeepError(model.board.area)


def _take_guidance(cp: CpModel, posting: Posting) -> None:
    """Move hints and decision strategies to the posting: they only guide the whole model."""
    proto = cp.proto
    hint = proto.solution_hint
    posting.hints = dict(zip(numbers_in(hint.vars), numbers_in(hint.values), strict=False))
    for strategy in proto.search_strategy:
        kept = type(strategy)()
        kept.copy_from(strategy)
        posting.strategies.append(kept)


def _leave_only_constraints(cp: CpModel) -> None:
    cp.proto.clear_solution_hint()
    cp.proto.search_strategy.clear()
    cp.clear_assumptions()
    cp.proto.clear_objective()
