"""A posting, posted again on another model.

For each tour variable in it, the other model is asked the same question. Each own variable is made
anew. Then the constraints are copied, with those variables in place of the old ones.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from ortools.sat.python.cp_model import Domain, IntVar

from cp_knight.or_tools.messages import VARIABLE_FIELDS, add_copy, indices_in, renumber
from cp_knight.posting.bare_model import BareModel
from cp_knight.posting.calling import Expression
from cp_knight.posting.constraints import Constraint, Opaque, variable_of
from cp_knight.posting.posting import Posting
from cp_knight.posting.questions import Questions


class Copier:
    """Copies to one model. A variable that two postings share is one variable there too."""

    def __init__(self, model: Questions) -> None:
        self._model = model
        self._variables = defaultdict[BareModel, dict[int, int]](dict)
        """For each model that it copies from, the index of each variable's copy."""
        self._places = defaultdict[BareModel, dict[int, int]](dict)
        """The same for constraints."""

    def copy(self, posting: Posting, constraints: Sequence[Constraint] | None = None) -> list[int]:
        """Post all of it, or of its constraints just some. Returns the places of their copies."""
        if constraints is None:
            constraints = posting.constraints
        source = posting.model
        places = sorted({constraint.place for constraint in constraints})
        written = source.cp.proto.constraints

        # An `add_bool_and` is read back as several sums, but it is copied as a whole.
        wanted = set(places)
        whole = [each for each in posting.constraints if each.place in wanted]
        self.variables_for(source, (variable for each in whole for variable in each.variables))
        for constraint in whole:
            if isinstance(constraint, Opaque):
                wanted.update(constraint.intervals)

        copies = self._places[source]
        for place in sorted(wanted - copies.keys()):
            self._model.deadline.check()
            copies[place] = add_copy(
                written[place], self._model.cp, self._variables[source], copies
            )
        self._copy_guidance(posting)
        return [copies[place] for place in places]

    def expression(self, posting: Posting) -> Expression:
        """A measure's, in this model's variables."""
        variables, weights, constant = posting.expression
        copies = self.variables_for(posting.model, (variable.index for variable in variables))
        return Expression(copies, weights, constant)

    def variables_for(self, source: BareModel, indices: Iterable[int]) -> list[IntVar]:
        """The copy of each. Those that are new are made in the order of their originals."""
        indices = list(indices)
        copies = self._variables[source]
        for index in sorted(set(indices) - copies.keys()):
            copies[index] = self._new_variable(source, index).index
        return [IntVar(self._model.cp.proto, copies[index]) for index in indices]

    def _new_variable(self, source: BareModel, index: int) -> IntVar:
        question = source.questions.get(index)
        if question is None:
            domain = Domain.from_flat_intervals(source.domains[index])
            name = source.cp.proto.variables[index].name
            return self._model.cp.new_int_var_from_domain(domain, name)

        squares = [source.board.name(square) for square in question.squares]
        if question.step is not None:
            return self._model.at(question.step, *squares)
        answer: IntVar = getattr(self._model, question.method)(*squares)
        return answer

    def _copy_guidance(self, posting: Posting) -> None:
        cp = self._model.cp
        hinted = self.variables_for(posting.model, posting.hints)
        for variable, value in zip(hinted, posting.hints.values(), strict=True):
            cp.add_hint(variable, value)
        for strategy in posting.strategies:
            literals = indices_in(strategy, VARIABLE_FIELDS)
            self.variables_for(posting.model, map(variable_of, literals))
            copy = cp.proto.search_strategy.add()
            copy.copy_from(strategy)
            renumber(copy, self._variables[posting.model], intervals={})
