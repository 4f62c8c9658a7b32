"""Posted constraints, read back from CP-SAT's proto. A variable is its index there.

A literal is a Boolean's index, or `~index` for its negation.
"""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ortools.sat.python.cp_model import CpModel

# In protobuf's text format, these are all the fields of a constraint that name a variable.
REFERENCE = re.compile(
    r"""
    \b (?P<field> vars | literals | enforcement_literal | active_literals
                | f_direct | f_inverse | index | target )
    :[ ] (?P<literal> -?\d+ )       # vars: 17
    """,
    re.VERBOSE,
)
INTERVAL = re.compile(r"(?P<field> intervals ) :[ ] (?P<index> \d+ )  # x_intervals: 5", re.VERBOSE)


@dataclass(slots=True, eq=False)
class Sum:
    """If the `conditions` hold, the weighted sum of the `terms` lies in the `domain`."""

    terms: dict[int, int]
    """The weight of each variable."""
    domain: tuple[int, ...]
    """The least and the greatest value of each of its intervals."""
    conditions: tuple[int, ...] = ()
    is_clause: bool = False
    """A clause stays one when it is copied, so that it keeps out of the linear relaxation."""

    @property
    def variables(self) -> Collection[int]:
        """Those of the terms and the conditions."""
        if not self.conditions:
            return self.terms
        return self.terms.keys() | set(map(variable_of, self.conditions))

    def shortfall(self, total: int, values: list[int]) -> int:
        """By how much a total misses the domain, if the conditions hold."""
        if len(self.domain) == 2 and self.domain[0] <= total <= self.domain[1]:
            return 0
        if not all(is_true(literal, values) for literal in self.conditions):
            return 0
        intervals = zip(self.domain[::2], self.domain[1::2], strict=True)
        return min((max(least - total, total - most, 0) for least, most in intervals), default=1)


@dataclass(slots=True, eq=False)
class Opaque:
    """Any other constraint, such as a table or an automaton. Only CP-SAT knows what it means."""

    text: str
    """In protobuf's text format."""
    intervals: dict[int, str]
    """The text of each interval that it refers to, by the interval's index."""
    variables: Collection[int]


Constraint = Sum | Opaque


def variable_of(literal: int) -> int:
    """The variable, whether or not the literal negates it."""
    return max(literal, ~literal)


def is_true(literal: int, values: list[int]) -> bool:
    """Whether a literal holds."""
    return values[literal] == 1 if literal >= 0 else values[~literal] == 0


def as_message(cp: CpModel) -> Any:
    """The model as a protobuf message, which is four times as quick to read as `cp.proto`."""
    from ortools.sat import cp_model_pb2  # noqa: PLC0415  # Slow to import, and seldom needed.

    # OR-Tools gives the binary form only as a file.
    with TemporaryDirectory() as folder:
        path = Path(folder, "model.pb")
        cp.export_to_file(str(path))
        return cp_model_pb2.CpModelProto.FromString(path.read_bytes())


def read_back(posted: Any, index: int, cp: CpModel) -> Iterator[Constraint]:
    """What the message at an index of a model says."""
    conditions = tuple(posted.enforcement_literal)
    match posted.WhichOneof("constraint"):
        case "linear":
            terms = _merged(zip(posted.linear.vars, posted.linear.coeffs, strict=True))
            yield Sum(terms, tuple(posted.linear.domain), conditions)
        case "bool_or":
            yield _clause(posted.bool_or.literals, conditions)
        case "bool_and":
            for literal in posted.bool_and.literals:
                yield _clause([literal], conditions)
        case "at_most_one":
            yield _number_true(posted.at_most_one.literals, 0, 1, conditions)
        case "exactly_one":
            yield _number_true(posted.exactly_one.literals, 1, 1, conditions)
        case None:
            pass
        case _:
            yield _opaque(index, cp)


def _clause(literals: Iterable[int], conditions: tuple[int, ...]) -> Sum:
    alternatives = [*literals, *(~condition for condition in conditions)]
    clause = _number_true(alternatives, 1, max(len(alternatives), 1), conditions=())
    clause.is_clause = True
    return clause


def _number_true(
    literals: Sequence[int], least: int, most: int, conditions: tuple[int, ...]
) -> Sum:
    """A negation is 1 less its variable, and those ones move to the domain."""
    terms = _merged((literal, 1) if literal >= 0 else (~literal, -1) for literal in literals)
    negations = sum(literal < 0 for literal in literals)
    return Sum(terms, (least - negations, most - negations), conditions)


def _merged(terms: Iterable[tuple[int, int]]) -> dict[int, int]:
    weights = dict[int, int]()
    for variable, weight in terms:
        weights[variable] = weights.get(variable, 0) + weight
    return weights


def _opaque(index: int, cp: CpModel) -> Opaque:
    text = _text_of(index, cp)
    indices = [int(found["index"]) for found in INTERVAL.finditer(text)]
    intervals = {at: _text_of(at, cp) for at in indices}
    references = REFERENCE.finditer(" ".join([text, *intervals.values()]))
    return Opaque(text, intervals, {variable_of(int(found["literal"])) for found in references})


def _text_of(index: int, cp: CpModel) -> str:
    """Without the name, in which a user may have written anything."""
    constraint = cp.proto.constraints[index]
    constraint.clear_name()
    return str(constraint)
