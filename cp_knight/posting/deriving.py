"""The facts in what a rule has posted, however it has spelled them.

Take each sum by itself, and ask which values it leaves to its variables:

    edge(a, b) + edge(c, d) <= 0     both are 0               two avoided moves, and that is all
    2 * step(a) == 14                step(a) is 7             a pin, and that is all
    step(a) + 5 <= step(b)           step(a) - step(b) < 0    an order, but the sum says more
    edge(a, b) + edge(b, c) <= 1     either can be anything   no fact

A sum that says no more than its facts is settled. All other constraints are the *rest*.
"""

from collections import defaultdict

from ortools.sat.python.cp_model import Domain

from cp_knight.posting.bare_model import BareModel, Question
from cp_knight.posting.constraints import Constraint, Sum, variable_of
from cp_knight.posting.posting import Posting
from cp_knight.values.context import Context
from cp_knight.values.facts import LAST_STEP, AllFacts

NO_TOUR = "it posts a constraint that no tour can keep"
Pair = tuple[int, int]


def derived_from(posting: Posting, context: Context) -> tuple[AllFacts, list[int]]:
    """The facts, and which constraints are the rest. Together they say what the posting does."""
    if posting.derived is None:
        findings = _Findings(posting.model)
        for constraint in posting.constraints:
            context.deadline.check()
            findings.take_in(constraint)
        findings.conclude()
        numbered = enumerate(posting.constraints)
        rest = [number for number, each in numbered if each not in findings.settled]
        posting.derived = findings.as_facts(posting.reads.steps, complete=not rest), rest
    return posting.derived


def is_only_facts(constraint: Constraint, model: BareModel) -> bool:
    """Whether a constraint may well be one of many that leave no rest, or only one-way moves."""
    findings = _Findings(model)
    findings.take_in(constraint)
    return constraint in findings.settled or findings.has_pending


class _Findings:
    """The facts so far, by index. Some sums are *pending*: they need the others to be settled."""

    def __init__(self, model: BareModel) -> None:
        self._model = model
        self.settled = set[Constraint]()
        self._is_refuted = False
        self._pins = list[Pair]()
        self._used = list[Pair]()
        self._avoided = list[Pair]()
        self._order = list[Pair]()
        self._visited = list[int]()
        self._banned = dict[Pair, None]()

        self._pending_bans = dict[Constraint, list[Pair]]()
        self._pending_steps = defaultdict[int, list[tuple[Constraint, Domain]]](list)
        self._pending_orders = list[tuple[Constraint, int, int, Domain]]()

    @property
    def has_pending(self) -> bool:
        """Whether any sum is still to be looked at again."""
        return bool(self._pending_bans or self._pending_steps or self._pending_orders)

    def take_in(self, constraint: Constraint) -> None:
        """Note what one constraint says by itself."""
        if not isinstance(constraint, Sum):
            return
        conditions = [self._truth_of(literal) for literal in constraint.conditions]
        if False in conditions:
            self.settled.add(constraint)
        elif None not in conditions:
            self._take_in_a_sum(constraint)

    def _truth_of(self, literal: int) -> bool | None:
        """None unless it is a constant."""
        least, *_, most = self._model.domains[variable_of(literal)]
        if least != most:
            return None
        return bool(least) == (literal >= 0)

    def _take_in_a_sum(self, constraint: Sum) -> None:
        domains, questions = self._model.domains, self._model.questions
        terms = {}
        least = most = constant = 0
        for variable, weight in constraint.terms.items():
            low, high = domains[variable][0], domains[variable][-1]
            if low == high or weight == 0:
                constant += weight * low
            elif variable in questions:
                terms[variable] = weight
                least += min(weight * low, weight * high)
                most += max(weight * low, weight * high)
            else:
                return  # An own variable could make up for anything.

        # The totals that the terms can reach, and the sum allows.
        totals = []
        for low, high in constraint.intervals:
            if low - constant <= most and high - constant >= least:
                totals.append([max(low - constant, least), min(high - constant, most)])

        if not totals:
            self._is_refuted = True
        elif totals == [[least, most]]:
            self.settled.add(constraint)
        elif any(questions[variable].method == "step" for variable in terms):
            self._take_in_steps(constraint, terms, Domain.from_intervals(totals), least, most)
        else:
            self._take_in_booleans(constraint, terms, totals, least, most)

    def _take_in_booleans(
        self, constraint: Sum, terms: dict[int, int], totals: list[list[int]], least: int, most: int
    ) -> None:
        """A Boolean has no choice if its weight alone would carry the total out of range."""
        room_above_the_least = totals[-1][1] - least
        room_below_the_most = most - totals[0][0]
        values = {}
        for variable, weight in terms.items():
            if abs(weight) > room_above_the_least:
                values[variable] = int(weight < 0)
            elif abs(weight) > room_below_the_most:
                values[variable] = int(weight > 0)

        if not values:
            self._take_in_both_directions(constraint, terms, totals)
            return
        total = sum(terms[variable] * value for variable, value in values.items())
        holds_then = len(values) == len(terms) and any(low <= total <= high for low, high in totals)
        self._fix(constraint, values, holds_then)

    def _take_in_both_directions(
        self, constraint: Sum, terms: dict[int, int], totals: list[list[int]]
    ) -> None:
        """move(a, b) + move(b, a) is edge(a, b). That it is not 0 makes a used move."""
        if len(terms) != 2:
            return
        (one, weight), (other, other_weight) = terms.items()
        method, squares, _ = self._model.questions[one]
        is_the_way_back = self._model.questions[other] == Question("move", squares[::-1])
        if method != "move" or not is_the_way_back or weight != other_weight:
            return
        allowed = Domain.from_intervals(totals)
        if allowed.contains(weight):
            self.settled.add(constraint)
            if not allowed.contains(0):
                self._used.append((squares[0], squares[1]))

    def _take_in_steps(
        self, constraint: Sum, terms: dict[int, int], totals: Domain, least: int, most: int
    ) -> None:
        questions = self._model.questions
        squares = [questions[variable].squares[0] for variable in terms]
        weights = list(terms.values())
        are_all_steps = all(questions[variable].method == "step" for variable in terms)
        if weights == [1]:
            self._pending_steps[squares[0]].append((constraint, totals))
        elif weights == [-1]:
            self._pending_steps[squares[0]].append((constraint, totals.negation()))
        elif are_all_steps and sorted(weights) == [-1, 1]:
            differences = totals if weights[0] == 1 else totals.negation()
            if differences.max() <= 0:
                self._pending_orders.append((constraint, squares[0], squares[1], differences))
            elif differences.min() >= 0:
                mirrored = differences.negation()
                self._pending_orders.append((constraint, squares[1], squares[0], mirrored))
        elif totals.min() == totals.max() and totals.min() in (least, most):
            # Only if every term is at that extreme.
            sign = 1 if totals.min() == most else -1
            domains = self._model.domains
            values = {at: domains[at][-1 if sign * each > 0 else 0] for at, each in terms.items()}
            self._fix(constraint, values, holds_then=True)

    def _fix(self, constraint: Sum, values: dict[int, int], holds_then: bool) -> None:
        """A sum leaves these variables one value each, and perhaps asks nothing else."""
        is_all_said = holds_then
        bans = []
        for variable, value in values.items():
            question = self._model.questions[variable]
            if question.method == "move":
                bans.append(self._fix_a_move(question, value))
            elif not self._note_as_a_fact(question, value):
                is_all_said = False
        if is_all_said and bans:
            self._pending_bans[constraint] = bans
        elif is_all_said:
            self.settled.add(constraint)

    def _fix_a_move(self, question: Question, value: int) -> Pair:
        """To make a move is to use its edge, and never the other way. Returns what is banned."""
        a, b = question.squares
        ban = (a, b)
        if value == 1:
            self._used.append((a, b))
            ban = (b, a)
        self._banned[ban] = None
        return ban

    def _note_as_a_fact(self, question: Question, value: int) -> bool:
        """False if no fact can say that the question has this answer."""
        squares = question.squares
        match question.method, value:
            case "edge", 0:
                self._avoided.append((squares[0], squares[1]))
            case _, 0:
                return False
            case "edge", 1:
                self._used.append((squares[0], squares[1]))
            case "bend", 1:
                self._used += [(squares[0], squares[1]), (squares[1], squares[2])]
            case "visits", 1:
                self._visited.append(squares[0])
            case "starts_at", 1:
                self._pins.append((1, squares[0]))
            case "ends_at", 1:
                self._pins.append((LAST_STEP, squares[0]))
            case "at", 1:
                assert question.step is not None
                self._pins.append((question.step, squares[0]))
            case "step", step:
                self._pins.append((step, squares[0]))
        return True

    def conclude(self) -> None:
        """Look at the pending sums. An order needs to know which squares are visited."""
        self._conclude_bans()
        self._conclude_steps()
        self._conclude_orders()

    def _conclude_bans(self) -> None:
        """A move that is banned both ways is avoided."""
        banned = self._banned
        self._avoided += [(a, b) for a, b in banned if a < b and (b, a) in banned]
        for constraint, bans in self._pending_bans.items():
            if all((b, a) in banned for a, b in bans):
                self.settled.add(constraint)

    def _conclude_steps(self) -> None:
        """The sums on one square's step may leave it a single number, or any but 0."""
        any_step = Domain(1, len(self._model.board))
        for square, sums in self._pending_steps.items():
            steps = Domain(0, len(self._model.board))
            for _, allowed in sums:
                steps = steps.intersection_with(allowed)
            if steps.is_empty():
                self._is_refuted = True
                continue
            if steps.contains(0):
                continue
            if steps.size() == 1:
                self._pins.append((steps.min(), square))
            elif self._model.skips_squares:
                self._visited.append(square)
            if steps.size() in (1, any_step.size()):
                self.settled.update(constraint for constraint, _ in sums)

    def _conclude_orders(self) -> None:
        """A square that is left out has step 0, which is before any other and yet no order."""
        visited = {*self._visited, *(square for _, square in self._pins)}
        visited.update(square for move in self._used for square in move)
        any_earlier = Domain(1 - len(self._model.board), -1)
        for constraint, earlier, later, differences in self._pending_orders:
            if self._model.skips_squares and earlier not in visited:
                continue
            self._order.append((earlier, later))
            visited.add(later)
            if differences.intersection_with(any_earlier).size() == any_earlier.size():
                self.settled.add(constraint)

    def as_facts(self, reads_steps: bool, complete: bool) -> AllFacts:
        """The findings by the squares' names."""
        model = self._model
        name = model.board.name

        def named(pairs: list[Pair]) -> list[tuple[str, str]]:
            return [(name(a), name(b)) for a, b in dict.fromkeys(pairs)]

        pins = []
        for step, square in dict.fromkeys(self._pins):
            is_the_last = step == len(model.board) and not model.skips_squares
            pins.append((LAST_STEP if is_the_last else step, name(square)))
        refutation = NO_TOUR if self._is_refuted else None
        return AllFacts(
            pins=pins,
            used=named(self._used),
            avoided=named(self._avoided),
            order=named(self._order),
            visited=[name(square) for square in self._visited],
            one_way=named([(a, b) for a, b in self._banned if (b, a) not in self._banned]),
            no_open_tour=refutation,
            no_closed_tour=refutation,
            reads_steps=reads_steps,
            complete=complete,
        )
