"""What a model says of given tours. One search answers for many, by choosing among them."""

from collections.abc import Generator, Mapping, Sequence
from contextlib import closing

from ortools.sat.python.cp_model import (
    CHOOSE_FIRST,
    FIXED_SEARCH,
    SELECT_MAX_VALUE,
    CpModel,
    IntVar,
)

from cp_knight.auditing.alone import Alone
from cp_knight.engines.cp_sat.parameters import BRIEF
from cp_knight.engines.cp_sat.runner import Run, Solution, attempt
from cp_knight.values.tour import Tour, Tours

CHOICES_FIRST = {**BRIEF, "search_branching": FIXED_SEARCH}


def listings(alone: Alone) -> Tours:
    """Every tour of a model without rules."""
    for solution in _solutions(alone, alone.copy()):
        yield alone.model.tour_in(solution.values)


def admitted(alone: Alone, tours: Sequence[Tour]) -> set[Tour]:
    """Those of the tours for which the model has a solution."""
    allowed = set[Tour]()
    while others := [tour for tour in tours if tour not in allowed]:
        cp, choices = _one_of(alone, others)
        with closing(_solutions(alone, cp)) as solutions:
            for solution in solutions:
                if (tour := others[_place(solution, choices)]) in allowed:
                    break  # A free variable of the rule's could give it any number of solutions.
                allowed.add(tour)
            else:
                break
    return allowed


def other_value(alone: Alone, values: Mapping[Tour, int]) -> tuple[Tour, int] | None:
    """A tour on which the measure's expression can be other than the given value, and what."""
    tours = list(values)
    cp, choices = _one_of(alone, tours)
    # Many tours share a value, so the long expression is stated once for each value.
    differs = {value: cp.new_bool_var("") for value in set(values.values())}
    for value, literal in differs.items():
        cp.add(alone.measure != value).only_enforce_if(literal)
    for tour, choice in zip(tours, choices, strict=True):
        cp.add_implication(choice, differs[values[tour]])
    solution, finished = attempt(cp, alone.context, CHOICES_FIRST)
    if solution:
        return tours[_place(solution, choices)], alone.measure_in(solution.values)
    if not finished:
        raise alone.context.deadline.out_of_time()
    return None


def _one_of(alone: Alone, tours: Sequence[Tour]) -> tuple[CpModel, list[IntVar]]:
    cp = alone.copy()
    choices = [cp.new_bool_var("") for _ in tours]
    cp.add_exactly_one(choices)
    for tour, choice in zip(tours, choices, strict=True):
        cp.add_bool_and(alone.model.literals_of(tour)).only_enforce_if(choice)
    # Once a tour is chosen, the rest is mostly propagation.
    cp.add_decision_strategy(choices, CHOOSE_FIRST, SELECT_MAX_VALUE)
    return cp, choices


def _place(solution: Solution, choices: list[IntVar]) -> int:
    return int(solution.values[choices[0].index :][: len(choices)].argmax())


def _solutions(alone: Alone, cp: CpModel) -> Generator[Solution, None, None]:
    with Run(cp, alone.context, {**CHOICES_FIRST, "enumerate_all_solutions": True}) as run:
        yield from run.solutions()
    if not run.finished:
        raise alone.context.deadline.out_of_time()
