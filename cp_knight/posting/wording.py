"""A broken constraint in the words of its rule: squares, moves and steps."""

from collections.abc import Iterable

from ortools.sat.python.cp_model import INT_MAX, INT_MIN

from cp_knight.posting.constraints import Constraint, Opaque, Sum, variable_of
from cp_knight.posting.posted import Posted
from cp_knight.values.limits import LARGEST_BOUND
from cp_knight.values.tour import Tour
from cp_knight.values.words import counted, listed, range_in_words

MOST_FINDINGS = 4
MOST_INTERVALS = 4


class Wording:
    """For one tour, on which the variables have these `values`."""

    def __init__(self, posted: Posted, tour: Tour, values: list[int]) -> None:
        self._posted = posted
        self._tour = tour
        self._values = values

    def of_a_sum(self, constraint: Sum) -> str:
        """Such as 'a1 is step 37, but must be at most 20'."""
        asked = self._asked_among(constraint.variables)
        terms = self._asked_among(constraint.terms)
        if not asked:
            words = "it posts a constraint that no tour can keep"
        elif constraint.is_clause or not terms:
            words = self._findings(asked)
        elif len(terms) == 1:
            words = self._of_one_term(constraint, terms[0])
        else:
            total = constraint.total(self._values)
            words = (
                f"a sum of {len(terms)} terms is {total}, but must be"
                f" {_domain_in_words(constraint.intervals)}: {self._findings(asked)}"
            )
        return self._name_of(constraint) + words

    def of_a_knot(self, knot: list[Constraint]) -> str:
        """Only the solver knows why these fail, so say what they are about."""
        first = knot[0]
        if len(knot) == 1 and isinstance(first, Opaque):
            words = f"{self._name_of(first)}its {first.kind} constraint fails"
        else:
            words = f"no values of its own variables keep {counted(len(knot), 'constraint')}"
        asked = self._asked_among(variable for each in knot for variable in each.variables)
        return f"{words}, where {self._findings(asked)}" if asked else words

    def _of_one_term(self, constraint: Sum, variable: int) -> str:
        words = self._finding(variable)
        if self._posted.questions[variable].method == "step" and len(constraint.terms) == 1:
            intervals = constraint.intervals
            if constraint.terms[variable] < 0:
                intervals = [(-most, -least) for least, most in reversed(intervals)]
            words += f", but must be {_domain_in_words(intervals)}"
        if conditions := self._asked_among(map(variable_of, constraint.conditions)):
            words += f", while {self._findings(conditions)}"
        return words

    def _asked_among(self, variables: Iterable[int]) -> list[int]:
        """The tour variables, each once."""
        return [each for each in dict.fromkeys(variables) if each in self._posted.questions]

    def _findings(self, variables: list[int]) -> str:
        """What the tour has says more than what it lacks, so of many, those come first."""
        if len(variables) > MOST_FINDINGS:
            variables = [each for each in variables if self._values[each]] or variables
        shown = [self._finding(variable) for variable in variables[:MOST_FINDINGS]]
        if len(variables) > MOST_FINDINGS:
            shown.append(f"{len(variables) - MOST_FINDINGS} more")
        return listed(shown)

    def _finding(self, variable: int) -> str:
        """What the tour does about one question."""
        tour = self._tour
        method, squares, _ = self._posted.questions[variable]
        names = [tour.board.name(square) for square in squares]
        steps = [int(tour.steps[square]) for square in squares]
        is_true = bool(self._values[variable])
        match method:
            case "starts_at":
                return f"the tour starts on {tour[0]}" + ("" if is_true else f", not {names[0]}")
            case "ends_at":
                return f"the tour ends on {tour[-1]}" + ("" if is_true else f", not {names[0]}")
            case "move" if is_true:
                return f"the tour goes from {names[0]}, step {steps[0]}, to {names[1]}"
            case "move":
                return f"the tour never goes from {names[0]} to {names[1]}"
            case "edge" if is_true:
                return f"the tour has {'-'.join(names)} at steps {steps[0]} and {steps[1]}"
            case "bend" if is_true:
                return f"the tour has {'-'.join(names)}, with {names[1]} at step {steps[1]}"
            case "edge" | "bend":
                return f"the tour lacks {'-'.join(names)}"
        return f"{names[0]} is step {steps[0]}" if steps[0] else f"{names[0]} is left out"

    def _name_of(self, constraint: Constraint) -> str:
        """A name that the rule gave with `with_name`, ready to begin a sentence."""
        name = self._posted.model.cp.proto.constraints[constraint.place].name
        return f"{name}: " if name else ""


def _domain_in_words(intervals: list[tuple[int, int]]) -> str:
    if not intervals:
        return "in an empty domain"
    if len(intervals) == 2 and intervals[0][0] <= INT_MIN + 1 and intervals[1][1] >= INT_MAX:
        [(_, below), (above, _)] = intervals
        if above - below == 2:
            return f"other than {below + 1}"
    words = [range_in_words(_bound(least), _bound(most)) for least, most in intervals]
    if len(words) > MOST_INTERVALS:
        words[MOST_INTERVALS:] = [f"in one of {len(words) - MOST_INTERVALS} more ranges"]
    return listed(words, "or")


def _bound(number: int) -> int | None:
    return number if abs(number) < LARGEST_BOUND else None
