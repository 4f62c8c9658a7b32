"""Windows: forced onto small boards and held against the oracle; then on large ones."""

import random
from collections import Counter
from dataclasses import replace
from itertools import islice

import oracle
import pytest
from random_rules import KINDS, a_term, random_rule
from support import EXERCISES, OwnMeasure, OwnRule, holed_board

from cp_knight import (
    Board,
    Interrupted,
    LimitError,
    Maximize,
    Minimize,
    Problem,
    RuleError,
    check,
    load_model,
    solve,
)
from cp_knight.compiled import CompiledProblem
from cp_knight.engines import routes
from cp_knight.engines.shortcuts.local_search import repair
from cp_knight.engines.shortcuts.local_search.assignment import best_assignment
from cp_knight.engines.shortcuts.local_search.demands import Demands
from cp_knight.engines.shortcuts.local_search.subproblem import Subproblem, movable
from cp_knight.measures import Crossings, Turns
from cp_knight.or_tools.parameters import BRIEF
from cp_knight.or_tools.runner import attempt
from cp_knight.rules import Before, Start, Symmetry, Use
from cp_knight.values.context import Context, Options

LISTABLE = [
    Board(4, 3, leaper=(0, 1)),
    Board(4, 4, ["a1", "d1"], leaper=(0, 1)),
    Board(3, 3, wrap="cylinder"),
    Board(2, 4, wrap="torus"),
]
ROOMY = [Board(6), Board(7, 6, ["a1", "b1"]), Board(5, 6, wrap="cylinder"), Board(6, leaper=(0, 1))]
PAST_ONE_CIRCUIT = Board(6, 1670)


def rules_of(name):
    return load_model(EXERCISES / f"{name}.py").rules


def by_windows(problem, turns=300, seed=0):
    """Their tour, with no circuit beside them; or None."""
    context = Context(Options(seed=seed))
    tries = repair.tries(
        CompiledProblem(problem, Context()), context, routes.for_first_tours(context)
    )
    answer = next(filter(None, islice(tries, turns)), None)
    return answer.tour if answer else None


def keeps(problem, tour):
    return all(oracle.keeps(rule, tour.board, tuple(tour), tour.closed) for rule in problem.rules)


@pytest.mark.parametrize("kind", KINDS)
def test_forced_onto_small_boards_they_give_the_oracles_tours(kind):
    chance, outcomes = random.Random(kind), Counter()
    while outcomes["found"] < 2:
        bare = Problem(chance.choice(LISTABLE), closed=chance.random() < 0.5)
        problem = bare.with_rules(random_rule(chance, bare, kind))
        expected = oracle.listings(problem)
        if len(expected) == len(oracle.listings(bare)):
            continue
        tour = by_windows(problem, turns=40 if expected else 1)
        if tour:
            assert check(tour) and keeps(problem, tour)
        outcomes["found" if tour else "missed" if expected else "none"] += 1
        assert outcomes["missed"] <= 2


def random_measure(chance, problem):
    names = ["edge", "bend"] * 20 + chance.sample(
        ["move", "starts_at", "ends_at", "visits", "step"], 2
    ) * 6
    terms = [a_term(chance, problem.board, problem.closed, name) for name in names]
    weights = [chance.randint(-5, 5) for _ in terms]
    return OwnMeasure(
        lambda model: sum(w * ask(model) for w, (ask, _) in zip(weights, terms, strict=True)),
        lambda tour: sum(w * of(tuple(tour)) for w, (_, of) in zip(weights, terms, strict=True)),
    )


@pytest.mark.parametrize("may_skip", [False, True], ids=["whole", "may skip"])
@pytest.mark.parametrize("closed", [False, True], ids=["open", "closed"])
@pytest.mark.parametrize("board", ROOMY, ids=str)
def test_any_window_keeps_what_holds_and_knows_the_cost(board, closed, may_skip):
    """The windows are random squares, so that the tour has stretches outside them."""
    chance, context = random.Random(f"{board}, {closed}, {may_skip}"), Context()
    problem = Problem(board, closed, may_skip=may_skip)
    tour = solve(Problem(board, closed)).tour
    candidates = (random_rule(chance, problem, chance.choice(list(KINDS))) for _ in range(6))
    rules = [rule for rule in candidates if rule.holds(tuple(tour))]
    measure = random_measure(chance, problem)
    problem = replace(problem, rules=rules, goal=Minimize(measure))

    assignment = best_assignment(
        Demands(CompiledProblem(problem, Context()), context), tour, context
    )
    seen = {tour}
    for _ in range(8):
        chosen = chance.sample(board.squares, len(board) * 3 // 4)
        squares = movable([board.index(square) for square in chosen], assignment)
        if not set(squares) & set(assignment.loop.tolist()):
            continue
        subproblem = Subproblem(assignment, squares, may_break=False)
        subproblem.minimize()
        subproblem.hint_at_the_tour()
        subproblem.apply(attempt(subproblem.cp, context, BRIEF, 0.01).solution.values)

        tour = assignment.tour
        seen.add(tour)
        assert check(tour, problem) and keeps(problem, tour) and not assignment.broken
        assert assignment.score == measure.value(tour)
    assert len(seen) > 1


def test_a_window_in_the_last_corner_still_has_the_present_tour():
    """Its stretches are numbered from the board's area, which is also the dummy's number."""
    context, problem = Context(), Problem(Board(8), closed=True, goal=Minimize(Turns()))
    tour = solve(problem.without_goal()).tour
    assignment = best_assignment(
        Demands(CompiledProblem(problem, Context()), context), tour, context
    )
    subproblem = Subproblem(assignment, movable(list(range(32, 64)), assignment), may_break=False)
    assert attempt(subproblem.cp, context, BRIEF).solution


@pytest.mark.parametrize(
    ("name", "board", "closed", "more"),
    [
        ("no_straight", Board(21), False, [Start("c3"), Use("h8", "j9")]),
        ("no_straight", Board(22), True, [Symmetry("half-turn")]),
        ("no_straight", holed_board(24, 0.04, 1), True, [Before("a1", "x24")]),
        ("never_straight", Board(22), True, [Start("c3")]),
        ("crosses_twice", Board(1670, 6), True, []),
        ("crosses_twice", Board(16, 11, wrap="torus"), False, []),
    ],
    ids=lambda value: " ".join(map(str, value)) if isinstance(value, list) else str(value),
)
def test_a_users_rule_on_a_large_board(name, board, closed, more):
    problem = Problem(board, closed, [*rules_of(name), *more])
    assert check(by_windows(problem), problem)


@pytest.mark.parametrize("how", ["assumption", "domain", "scaled", "wide_variable", "hint_twice"])
def test_all_of_or_tools_is_kept(how):
    problem = load_model(EXERCISES / "five_moves.py", how=how)
    once = replace(problem, rules=[problem.rules[0].constrain])
    assert check(by_windows(once), problem)


def test_a_bound_that_stands_for_none():
    assert solve(load_model(EXERCISES / "wide_bound.py")).route == "windows"


def test_a_window_that_cannot_be_built_leaves_the_turn_to_the_circuit():
    def out_of_reach(model):
        for square in ("a1", "c3", "e5"):
            model.cp.add(model.edge(square, model.board.neighbours(square)[0]) >= 2**62)

    assert solve(Problem(Board(22), rules=[out_of_reach])).status == "impossible"


def test_windows_do_not_starve_the_circuit():
    result = solve(replace(load_model(EXERCISES / "quadrants.py"), board=Board(20)))
    assert result.tour
    assert result.statistics["solves"] < 60


def test_the_ends_are_chosen_to_suit_a_rule():
    def constrain(model):
        model.cp.add_exactly_one(model.starts_at(square) for square in ("bz80", "m13"))
        model.cp.add_implication(model.starts_at("m13"), model.ends_at("m15"))
        model.cp.add(model.ends_at("f7") == 1).only_enforce_if(model.starts_at("bz80"))

    ends = [("bz80", "f7"), ("m13", "m15")]
    rule = OwnRule(constrain, lambda path: (path[0], path[-1]) in ends)
    tour = solve(Problem(Board(102), rules=[rule])).tour
    assert (tour[0], tour[-1]) == ("bz80", "f7")


def test_a_rule_on_steps():
    corners = ["a1", "a24", "x1", "x24"]
    late = OwnRule(
        lambda model: [model.cp.add(model.step(corner) > 200) for corner in corners],
        lambda path: all(path.index(corner) >= 200 for corner in corners),
    )
    result = solve(Problem(Board(24), rules=[late]))
    assert result.route == "windows"
    assert min(map(result.tour.step, corners)) > 200


def test_a_stall_on_steps_is_soon_left_for_another_tour():
    at_once = OwnRule(lambda model: model.cp.add(model.step("a1") == model.step("c3")))
    context, first_tours = Context(), []

    def solving(relaxed):
        first_tours.append(relaxed)
        return routes.tries(relaxed, context)

    tries = repair.tries(
        CompiledProblem(Problem(Board(6), rules=[at_once]), Context()), context, solving
    )
    assert not any(islice(tries, 15))
    assert len(first_tours) >= 2


def test_a_stall_lets_the_circuit_refute_a_rule_soon():
    board = Board(30)
    no_way_into_the_corner = OwnRule(
        lambda model: model.cp.add(model.edge("a1", "b3") + model.edge("a1", "c2") <= 1),
        lambda path: False,
    )
    compiled = CompiledProblem(Problem(board, True, [no_way_into_the_corner]), Context())
    context = Context()
    answer = routes.find(compiled, context)
    assert (answer.route, answer.tour) == ("circuit", None)
    assert context.statistics.solves < 100


def test_a_seed_repeats_with_one_worker():
    problem = Problem(Board(10), True, rules_of("no_straight"))
    one, same, other = (by_windows(problem, seed=seed) for seed in (1, 1, 2))
    assert one == same != other


@pytest.mark.parametrize("board", [Board(6, 70), PAST_ONE_CIRCUIT], ids=str)
def test_halves_that_differ_are_reported_as_that(board):
    too_lax = OwnRule(lambda model: None, lambda path: False)
    with pytest.raises(RuleError, match="two halves of my rule disagree: constrain allows"):
        solve(Problem(board, rules=[too_lax]))
    too_strict = OwnRule(lambda model: model.cp.add(False))
    with pytest.raises(RuleError, match="two halves of my rule disagree"):
        solve(Problem(board, rules=[too_strict]))
    off_by_one = OwnMeasure(lambda model: model.edge("a1", "b3") + 1, lambda tour: 1)
    with pytest.raises(RuleError, match="expression gives 2 and value gives 1"):
        solve(Problem(board, closed=True, goal=Minimize(off_by_one)))


def test_their_failure_proves_nothing():
    def not_both_moves_of_a1(model):
        model.cp.add(model.edge("a1", "b3") + model.edge("a1", "c2") <= 1)

    never = OwnRule(not_both_moves_of_a1, lambda path: False)
    assert solve(Problem(PAST_ONE_CIRCUIT, True, [never]), time_limit=1).status == "unknown"
    assert solve(Problem(Board(8), True, [never])).status == "impossible"


def test_past_their_limit_a_board_is_refused_before_a_rule_has_posted_much():
    posts = []

    def never_both(model):
        for file in range(2, 500):
            for rank in range(2, 500):
                posts.append(None)
                a, b, c = (model.board.square_at(file + k, rank + k * 2) for k in (-1, 0, 0))
                model.cp.add(model.edge(a, b) + model.starts_at(c) <= 1)

    with pytest.raises(LimitError, match="250,000"):
        solve(Problem(Board(501), rules=[never_both]))
    assert 0 < len(posts) < 20_000
    posts.clear()
    with pytest.raises(LimitError, match="250,000"):
        solve(Problem(Board(501), goal=Minimize(OwnMeasure(posts.append, len))))
    assert not posts


def best_after(problem, improvements, **limits):
    """The values so far, and the result when Ctrl-C comes after so many of them."""
    values = []

    def watch(state):
        if state.startswith("best"):
            value = int(state.split()[1].rstrip(","))
            if value not in values:
                values.append(value)
        if len(values) > improvements:
            raise KeyboardInterrupt

    with pytest.raises(Interrupted) as caught:
        solve(problem, progress=watch, **limits)
    return values, caught.value.result


@pytest.mark.parametrize(("measure", "workers"), [(Turns(), 1), (Crossings(), 2)], ids=str)
def test_windows_improve_on_the_first_tours(measure, workers):
    problem = Problem(Board(20), closed=True, goal=Minimize(measure))
    values, result = best_after(problem, 3, workers=workers)
    assert result.route == "windows"
    assert measure.value(result.tour) == result.objective <= min(values)


def test_a_measure_under_a_users_rule_past_the_limit_of_one_circuit():
    left = [(f"a{rank}", f"b{rank + 2}") for rank in range(1, 8)]
    measure = OwnMeasure(
        lambda model: sum(model.edge(*move) for move in left),
        lambda tour: sum(tour.uses(*move) for move in left),
    )
    rule = OwnRule(
        lambda model: model.cp.add(model.move("c13", "d15") == 1),
        lambda path: ("c13", "d15") in oracle.moves(path, False),
    )
    result = solve(Problem(PAST_ONE_CIRCUIT, rules=[rule], goal=Maximize(measure)), workers=1)
    assert (result.status, result.objective) == ("optimal", len(left))
