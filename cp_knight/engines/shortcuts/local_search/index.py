"""The posted constraints by variable, so that a window can find those that it touches."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cached_property
from itertools import islice

import numpy as np
from ortools.sat.python.cp_model import INT_MAX, INT_MIN, Domain

from cp_knight.posting.constraints import Constraint, Sum, nearest_to_zero
from cp_knight.posting.once import CONSTRAINTS_BETWEEN_CHECKS
from cp_knight.posting.posted import Posted
from cp_knight.values.context import Context
from cp_knight.values.squares import Mask

# A constraint with more variables than this is about the whole board, and not about one place.
MOST_IN_A_LOCAL_CONSTRAINT = 32
# The domains of a model must add up within 64 bits, and a window copies each several times. It
# looks no further than this, which can only cost it a solution.
WIDEST = 2**40
NO_PLACE = -1


class Index:
    """The constraints on each variable, and where on the board each variable is at home."""

    def __init__(
        self, posted: Posted, objective: dict[int, int], to_mend: list[object], context: Context
    ) -> None:
        self.objective = objective
        self._area = posted.board.area
        self._tour_variables = _squares_of_tour_variables(posted)
        # A window fixes where the tour is at a step through the step's number, as a rule would.
        self.own = posted.own | set(posted.is_at.values())
        self.domains = list(posted.domains)
        for variable in posted.own:
            self.domains[variable] = _narrowed(self.domains[variable])

        posters = set(map(id, to_mend))
        if posted.measure_record and not posted.measure_record.is_ours:
            posters.add(id(posted.measure_record.part))
        self.negotiable = {
            each for each in posted.constraints if id(posted.poster_of(each)) in posters
        }
        """Those of users' rules, which the search may break for a while."""
        self.constraints = [*self._ties_to_steps(posted), *posted.constraints]
        self.constraints_on: list[list[Constraint]] = [[] for _ in self.domains]
        for number, constraint in enumerate(self.constraints):
            if number % CONSTRAINTS_BETWEEN_CHECKS == 0:
                context.check()
            for variable in constraint.variables:
                self.constraints_on[variable].append(constraint)

        self.homes = self._homes(context)
        """Squares for each variable, but for own ones such as a total, which have no one place."""
        self._neighbours: dict[int, list[int]] = {}
        self._followers: dict[Constraint, list[int]] = {}

    def _ties_to_steps(self, posted: Posted) -> list[Sum]:
        """at(k, a) is true just if step(a) is k. That may give way wherever a user asks for it."""
        if not posted.is_at:
            return []
        of_users = {variable for each in self.negotiable for variable in each.variables}
        ties = []
        for (step, square), is_there in posted.is_at.items():
            number = {posted.steps[square]: 1}
            pair = [
                Sum(NO_PLACE, number, (step, step), (is_there,)),
                Sum(NO_PLACE, number, (INT_MIN, step - 1, step + 1, INT_MAX), (~is_there,)),
            ]
            ties += pair
            if is_there in of_users:
                self.negotiable.update(pair)
        return ties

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


def _squares_of_tour_variables(posted: Posted) -> dict[int, tuple[int, ...]]:
    squares: dict[int, tuple[int, ...]] = {
        variable: edge for edge, variable in posted.edges.items()
    }
    for move, variable in posted.moves.items():
        squares[variable] = tuple(square for square in move if square != posted.dummy)
    for (_, square, _), variable in posted.bends.items():
        squares[variable] = (square,)
    for square, variable in [*posted.visits.items(), *posted.steps.items()]:
        squares[variable] = (square,)
    return squares


def _narrowed(domain: tuple[int, ...]) -> tuple[int, ...]:
    """The part of a very wide domain that lies round its value nearest to 0."""
    if domain[-1] - domain[0] <= WIDEST:
        return domain
    centre = nearest_to_zero(domain)
    near = Domain(centre - WIDEST, centre + WIDEST)
    return tuple(near.intersection_with(Domain.from_flat_intervals(domain)).flattened_intervals())
