"""Rules as the frontier keeps them: weighted sums of what a tour does at each square.

A term is one of the model's variables `visits`, `edge`, `move` and `bend`, and is 1 or 0 on a tour.
So "not both a-b and b-c" becomes

    Limit({edge(a, b): 1, edge(b, c): 1}, Total(allowed=[(0, 1)]))

A sum that holds only under conditions gets a large weight for each condition that fails, which
carries it into a range where anything is allowed. Take "x + y <= 1 if c". The sum x + y is at most
2, so the weight is 3:

    x + y + 3 * (1 - c) is in [0, 1] or in [3, 5]
"""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from cp_knight.compiled import CompiledProblem
from cp_knight.engines.frontier.graph import Total
from cp_knight.values.context import Context
from cp_knight.values.errors import describe
from cp_knight.values.record import Record

if TYPE_CHECKING:
    from cp_knight.posting.constraints import Constraint, Sum
    from cp_knight.posting.posted import Posted

Permutation = tuple[int, ...]
"""Where a symmetry takes each square, or each node."""

# Running totals are NumPy's integers, of which the greatest is kept for `notes.BEYOND`.
LARGEST_SPAN = 2**63 - 2
WHAT_IS_KEPT = "it keeps only sums and clauses over edges, moves, bends and visits"


class ObstacleError(Exception):
    """Something that the frontier cannot keep, in words that can follow 'cannot keep'."""


class Term(NamedTuple):
    """A method of the model, and its squares. An edge or a bend begins at its lesser end."""

    method: str
    squares: tuple[int, ...]

    @staticmethod
    def edge(a: int, b: int) -> Term:
        """That between two squares, given in either order."""
        return Term("edge", (min(a, b), max(a, b)))

    def image(self, symmetry: Permutation) -> Term:
        """The term that is 1 on the images of the tours on which this one is."""
        squares = tuple(symmetry[square] for square in self.squares)
        if self.method == "move":
            return Term("move", squares)
        return Term(self.method, min(squares, squares[::-1]))

    def backwards(self) -> Term:
        """The same for their reverses."""
        if self.method == "move":
            return Term("move", self.squares[::-1])
        return self


@dataclass(frozen=True, eq=False)
class Limit:
    """The weight of each term, and what they have to come to."""

    terms: dict[Term, int]
    total: Total

    @property
    def is_directed(self) -> bool:
        """Whether it can tell a tour from its reverse."""
        return any(term.method == "move" for term in self.terms)

    @property
    def reach(self) -> tuple[int, int]:
        """The least and the most that the terms can add."""
        weights = self.terms.values()
        return sum(min(each, 0) for each in weights), sum(max(each, 0) for each in weights)

    @cached_property
    def form(self) -> Hashable:
        """Limits of the same form say the same. x - y >= 0 has the form of y - x <= 0."""
        least, most = self.reach
        intervals = [(max(low, least), min(high, most)) for low, high in self.total.to_add]
        intervals = [(low, high) for low, high in intervals if low <= high]
        as_stated = frozenset(self.terms.items()), frozenset(intervals)
        negated = (
            frozenset((term, -weight) for term, weight in self.terms.items()),
            frozenset((-high, -low) for low, high in intervals),
        )
        return frozenset([as_stated, negated])

    def image(self, symmetry: Permutation) -> Limit:
        """The limit that the images of its tours keep."""
        terms = {term.image(symmetry): weight for term, weight in self.terms.items()}
        return Limit(terms, self.total)

    def backwards(self) -> Limit:
        """The limit that their reverses keep."""
        return Limit({term.backwards(): weight for term, weight in self.terms.items()}, self.total)


@dataclass(frozen=True)
class Sums:
    """Those that the rules limit, and the one by which a census sorts the tours."""

    limits: list[Limit] = field(default_factory=list)
    measure: Limit | None = None

    @property
    def is_directed(self) -> bool:
        """Whether any of them can tell a tour from its reverse."""
        return any(each.is_directed for each in (*self.limits, self.measure) if each)


def sums_of(compiled: CompiledProblem, context: Context) -> Sums:
    """What the facts leave unsaid, read from what the rules post. Raises ObstacleError."""
    rules = [rule for rule in compiled.rules if not rule.facts.complete]
    if not rules and compiled.census is None:
        return Sums()
    posted = _posted(rules, compiled, context)
    converter = _Converter(posted)
    limits = []
    for constraint in posted.constraints:
        context.deadline.check()
        if compiled.census is not None and posted.is_the_measures(constraint):
            name = describe(compiled.census)
            raise ObstacleError(f"{name}, which posts constraints to define itself: {WHAT_IS_KEPT}")
        limits.append(converter.limit(constraint))
    if compiled.census is None:
        return Sums(limits)
    return Sums(limits, converter.measure(compiled.census))


def _posted(rules: list[Record], compiled: CompiledProblem, context: Context) -> Posted:
    try:
        from cp_knight.posting.posted import Posted  # noqa: PLC0415
    except (ImportError, OSError):
        name = rules[0] if rules else compiled.census
        raise ObstacleError(f"{name}: it takes OR-Tools to read what that posts") from None
    return Posted(rules, compiled.census, compiled.problem, context, only_the_rest=True)


class _Converter:
    """Turns posted variables into terms."""

    def __init__(self, posted: Posted) -> None:
        self._posted = posted

    def limit(self, constraint: Constraint) -> Limit:
        """A posted constraint, if it is a sum."""
        from cp_knight.posting.constraints import Opaque  # noqa: PLC0415

        poster = describe(self._posted.poster_of(constraint))
        whose = f"{poster}, whose constraint {self._posted.number_of(constraint)}"
        if isinstance(constraint, Opaque):
            raise ObstacleError(f"{whose} is of the kind {constraint.kind}: {WHAT_IS_KEPT}")
        terms, start = self._terms(constraint.terms, whose)
        limit = Limit(terms, Total(constraint.intervals, start))
        if constraint.conditions:
            limit = self._under_conditions(limit, constraint, whose)
        return _finished(limit, whose)

    def measure(self, measure: object) -> Limit:
        """The posted measure, which may come to anything."""
        whose = f"{describe(measure)}, whose expression"
        terms, start = self._terms(self._posted.measure, whose)
        return _finished(Limit(terms, Total(None, start + self._posted.constant)), whose)

    def _terms(self, weights: dict[int, int], whose: str) -> tuple[dict[Term, int], int]:
        """The weight of each term, and what the constants come to."""
        posted = self._posted
        terms = {}
        constant = 0
        for variable, weight in weights.items():
            question = posted.questions.get(variable)
            if variable in posted.own:
                raise ObstacleError(f"{whose} has a variable of its own: {WHAT_IS_KEPT}")
            if question is None:
                constant += weight * posted.domains[variable][0]
            elif question.method in ("visits", "edge", "move", "bend"):
                terms[Term(question.method, question.squares)] = weight
            else:
                arguments = ", ".join(map(posted.board.name, question.squares))
                raise ObstacleError(f"{whose} has {question.method}({arguments}): {WHAT_IS_KEPT}")
        return terms, constant

    def _under_conditions(self, limit: Limit, constraint: Sum, whose: str) -> Limit:
        least, most = (limit.total.start + added for added in limit.reach)
        escape = most - least + 1
        terms = dict(limit.terms)
        start = limit.total.start
        for literal in constraint.conditions:
            # The condition x fails by 1 - x, and the condition ~x by x.
            failing = {literal: -escape} if literal >= 0 else {~literal: escape}
            more_terms, constant = self._terms(failing, whose)
            start += constant + (escape if literal >= 0 else 0)
            for term, weight in more_terms.items():
                terms[term] = terms.get(term, 0) + weight
        allowed = [(low, min(high, most)) for low, high in constraint.intervals if low <= most]
        allowed.append((most + 1, most + escape * len(constraint.conditions)))
        return Limit(terms, Total(allowed, start))


def _finished(limit: Limit, whose: str) -> Limit:
    """Moves there and back of one weight are an edge, which is far cheaper to keep."""
    least, most = limit.reach
    if most - least > LARGEST_SPAN:
        raise ObstacleError(f"{whose} has weights that add up past 2**63")
    terms = dict[Term, int]()
    for term, weight in limit.terms.items():
        if term.method != "move" or limit.terms.get(term.backwards()) != weight:
            terms[term] = terms.get(term, 0) + weight
        elif term < term.backwards():
            edge = Term.edge(*term.squares)
            terms[edge] = terms.get(edge, 0) + weight
    return Limit(terms, limit.total)
