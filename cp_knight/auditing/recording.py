"""A rule or measure stripped of its facts, and a record of what it does to a model."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, cast

from ortools.sat.python.cp_model import IntVar

from cp_knight.values.errors import blaming, describe
from cp_knight.values.protocols import Model, constrain_of, expression_of


@dataclass
class Record:
    """What a rule did to a model."""

    asked: list[IntVar] = field(default_factory=list)
    """The tour's variables, in the order in which the rule asked for them."""
    posted: list[int] = field(default_factory=list)
    """The indices of the rule's own constraints."""


class Recorded:
    """Stands in for a rule or measure, with all that it has but its facts.

    It is not `trusted`, even where what it wraps is: an audit takes nothing on trust. Only the
    first model that it posts to is recorded, since a record's indices belong to one model.
    """

    def __init__(self, part: Any, record: Record) -> None:
        self._part = part
        self._record = record

    def constrain(self, model: Model) -> Any:
        return self._post(constrain_of(self._part), model)

    def expression(self, model: Model) -> Any:
        return self._post(expression_of(self._part), model)

    def __getattr__(self, name: str) -> Any:
        if name == "facts":
            raise AttributeError(name)
        return getattr(self._part, name)

    def __str__(self) -> str:
        return describe(self._part)

    def _post(self, half: Callable[[Model], object], model: Model) -> object:
        record = self._record
        self._record = Record()  # Later models write to one that nobody reads.
        spy = _Spy(model)
        constraints = model.cp.proto.constraints
        before = len(constraints)
        with blaming(self._part):
            result = half(cast(Model, spy))
        record.asked = spy.asked
        record.posted = [at for at in range(before, len(constraints)) if at not in spy.definitions]
        return result


class _Spy:
    """Stands between a rule and the model, to tell the rule's constraints from the model's own."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self.asked = list[IntVar]()
        self.definitions = set[int]()
        """The constraints by which the model defines a variable that the rule asks for."""

    def __getattr__(self, name: str) -> Any:
        member = getattr(self._model, name)
        if not callable(member):
            return member
        constraints = self._model.cp.proto.constraints

        def ask(*squares: str, **named: str) -> object:
            before = len(constraints)
            answer = member(*squares, **named)
            self.definitions.update(range(before, len(constraints)))
            if isinstance(answer, IntVar):
                self.asked.append(answer)
            return answer

        return ask
