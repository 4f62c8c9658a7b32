"""One record for each rule and measure: all that the rest of the package may ask about it.

A problem has its records as the rules have stated them. Compiling completes a user's record from
what the rule posts.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import Any, TypeVar

from cp_knight.values.board import Board
from cp_knight.values.errors import InputError, blaming, describe, whole_number
from cp_knight.values.facts import LAST_STEP, AllFacts, Facts
from cp_knight.values.protocols import has_method
from cp_knight.values.words import quoted

Class = TypeVar("Class", bound=type)
_BUILT_IN = set[type]()


def built_in(kind: Class) -> Class:
    """Mark a class of rule or measure as one that this package's own tests vouch for.

    Its halves agree, it posts the same each time, and it gives a tour just one solution. A
    subclass is a user's.
    """
    _BUILT_IN.add(kind)
    return kind


def is_built_in(part: object) -> bool:
    """Whether its very class has that mark."""
    return type(part) in _BUILT_IN


@dataclass(frozen=True, eq=False)
class Record:
    """What is known of a rule or measure on one board."""

    part: Any
    """The rule or measure itself."""
    is_ours: bool
    """Whether it is built in, and so is any measure that it holds to a range."""

    has_second_half: bool
    """Who judges a tour: if true, its `violations` or `value`, and else what it has posted."""
    measure: Record | None
    """The measure that it holds to a range, which then does the judging."""
    has_allows: bool
    has_guesses: bool

    facts: AllFacts
    """What holds on every tour that keeps it, whether it reads steps, and whether that is all."""
    states_facts: bool
    """Whether it has `facts`. If not, only what it posts can tell whether it reads steps."""

    posted: AllFacts | None = None
    """The facts that were found in what a user's rule has posted. None if that was not read."""
    rest: Sequence[int] = ()
    """Which of the constraints that it has posted those facts leave unsaid, counted from 0."""
    asks_for_numbers: bool = False
    """Whether there is such a rest, and the rule has asked for step numbers."""

    @property
    def is_a_users_own(self) -> bool:
        """Whether a user has written it, and not just the measure that it holds to a range."""
        return not self.is_ours and self.measure is None

    @property
    def is_to_be_mended(self) -> bool:
        """Whether it says more than its facts, in a way that only windows and the circuit know."""
        has_its_own_routes = self.is_ours and self.measure is None
        return not self.facts.complete and not has_its_own_routes

    @property
    def may_read_steps(self) -> bool:
        """Whether it does, or nothing has shown that it does not."""
        return self.facts.reads_steps or (self.posted is None and not self.states_facts)

    def __str__(self) -> str:
        return describe(self.part)


def record_of_a_rule(rule: Any, board: Board) -> Record:
    """All that can be told of a rule without having it post itself."""
    is_a_requirement = is_built_in(rule) and hasattr(rule, "measure")
    if is_a_requirement:
        return _record_of_a_requirement(rule, board)
    return _record_of(rule, "violations", board)


def record_of_a_measure(measure: Any, board: Board) -> Record:
    """The same for a measure."""
    return _record_of(measure, "value", board)


def _record_of_a_requirement(rule: Any, board: Board) -> Record:
    """`Require` holds a measure to a range, and takes its record from that measure."""
    try:
        measure = record_of_a_measure(rule.measure, board)
    except InputError as error:
        raise InputError(f"{describe(rule)}: {error}") from None
    facts = AllFacts(symmetric=measure.facts.symmetric, reads_steps=measure.facts.reads_steps)
    # A built-in measure only grows along a path, so one that is past the most can be given up.
    has_allows = measure.is_ours and rule.most is not None
    return replace(
        measure, part=rule, measure=measure, facts=facts, has_allows=has_allows, has_guesses=False
    )


def _record_of(part: Any, second_half: str, board: Board) -> Record:
    states_facts = has_method(part, "facts")
    return Record(
        part=part,
        is_ours=is_built_in(part),
        has_second_half=has_method(part, second_half),
        measure=None,
        has_allows=has_method(part, "allows"),
        has_guesses=has_method(part, "guesses"),
        facts=_stated_facts(part, board) if states_facts else AllFacts(),
        states_facts=states_facts,
    )


def _stated_facts(part: Any, board: Board) -> AllFacts:
    """This is also where a rule refuses a board on which it has no meaning."""
    try:
        with blaming(part, may_refuse=True):
            facts = _in_full(part.facts(board))
            _refuse_if_off_the_board(facts, board)
    except InputError as error:
        raise InputError(f"{describe(part)}: {error}") from None
    return facts


def _in_full(stated: object) -> AllFacts:
    if not isinstance(stated, Facts):
        raise TypeError(f"facts returns a Facts, not {quoted(stated)}")
    facts = AllFacts(**{field.name: getattr(stated, field.name) for field in fields(stated)})
    # A rule may have given generators, which could be read only once.
    pins, order = list(facts.pins), list(facts.order)
    return replace(
        facts,
        pins=pins,
        used=list(facts.used),
        avoided=list(facts.avoided),
        order=order,
        reads_steps=bool(facts.reads_steps or pins or order),
    )


def _refuse_if_off_the_board(facts: Facts, board: Board) -> None:
    for step, square in facts.pins:
        board.index(square)
        if step != LAST_STEP and whole_number(step, 1, "a step") > len(board):
            raise InputError(f"the {board} has no more than {len(board)} steps")
    for a, b in (*facts.used, *facts.avoided, *facts.order):
        if board.index(a) == board.index(b):
            raise InputError("name two different squares")
