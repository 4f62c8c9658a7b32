"""Pieces with several leaps, through each part of the product."""

import json
import random
from dataclasses import replace
from itertools import islice

import oracle
import pytest
from random_problems import board_for_several_leaps, by_tours, random_problems, sample
from support import ENGINES, holed_board, listings

from cp_knight import (
    Board,
    InputError,
    LimitError,
    Maximize,
    Minimize,
    Problem,
    Tour,
    check,
    count,
    load_model,
    read_board,
    read_tour,
    solve,
    tours,
    write_tour,
)
from cp_knight.formats.svg.strokes import strokes_by_move
from cp_knight.measures import Crossings, Turns
from cp_knight.measures.crossings import crossing_edges
from cp_knight.rules import At, End, Magic, Start, Symmetry, Uncrossed

HUNDRED_GAME = "0,3+2,2"
STRIDER = "0,1+0,2+0,3"


@pytest.mark.parametrize(
    ("given", "leaper", "name"),
    [
        ([(2, 1)], (1, 2), "knight"),
        ([(1, 2), [2, 1]], (1, 2), "knight"),
        ("knight", (1, 2), "knight"),
        ("wazir", (0, 1), "(0,1)-leaper"),
        ("camel", (1, 3), "(1,3)-leaper"),
        ("zebra", (2, 3), "(2,3)-leaper"),
        ("giraffe", (1, 4), "(1,4)-leaper"),
        (" King ", ((0, 1), (1, 1)), "king"),
        ("1,1 + 1,0 + wazir", ((0, 1), (1, 1)), "king"),
        ([(2, 2), (3, 0)], ((0, 3), (2, 2)), "(0,3)+(2,2)-leaper"),
        ("(0,3)+(2, 2)", ((0, 3), (2, 2)), "(0,3)+(2,2)-leaper"),
    ],
)
def test_equal_pieces_give_equal_boards(given, leaper, name):
    board = Board(5, leaper=given)
    assert (board.leaper, board.piece) == (leaper, name)
    assert {board} == {Board(5, leaper=leaper)}


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ("kign", "did you mean king"),
        ("queen", "choose king, knight"),
        ("0,3+", "such as 0,3"),
        ("0,3,2,2", "such as 0,3"),
        ("", "such as 1,4"),
        ("0,3+2,-2", "0 or more"),
        ("0,3+0,0", "cannot move"),
        ("0,3+2,31", "limit of 30"),
        ([], "a list of such leaps"),
        ([(0, 3), 2], "a list of such leaps"),
        ([(0, 3), (1, 2, 3)], "a list of such leaps"),
        ([(0, length) for length in range(1, 22)], "21 leaps is past the limit"),
    ],
)
def test_a_bad_piece_is_refused_with_the_cause(given, cause):
    with pytest.raises(InputError, match=cause):
        Board(5, leaper=given)


def test_more_moves_leave_room_for_fewer_squares():
    with pytest.raises(LimitError, match="8,000,000 squares for a piece with 16 moves"):
        Board(3000, leaper="king+knight")


@pytest.mark.parametrize("engine", ENGINES)
def test_a_square_may_have_more_moves_than_a_byte_counts(engine):
    piece = [(short, long) for long in range(2, 7) for short in range(1, long)]
    piece += [(0, 1), (1, 1), (0, 2), (2, 2)]
    board = Board(13, leaper=piece)
    assert len(board.neighbours("g7")) == 136
    assert check(solve(Problem(board, rules=[Start("g7")]), engine=engine).tour)


@pytest.mark.parametrize(
    ("side", "published"), [(2, 3), (3, 16), (4, 2830), (5, 2462064), (6, 22853860116)]
)
def test_closed_tours_of_the_king(side, published):
    """OEIS A140519."""
    assert count(Problem(Board(side, leaper="king"), closed=True), undirected=True) == published


def test_open_tours_of_the_hundred_game_on_5x5():
    assert count(Problem(Board(5, leaper=HUNDRED_GAME))) == 12400


def test_the_engines_list_what_the_oracle_lists():
    problems = random_problems(1, make_board=board_for_several_leaps)
    for problem in sample(problems, by_tours, {"none": 10, "few": 5, "some": 15}):
        expected = oracle.listings(problem)
        assert count(problem) == len(expected), problem
        for engine in ENGINES:
            assert listings(tours(problem, engine=engine)) == expected, problem


@pytest.mark.parametrize("closed", [False, True])
def test_distinct_tours_with_moves_along_a_mirror_and_across_it(closed):
    problem = Problem(Board(3, leaper="king"), closed)
    listed = count(problem, distinct=True, engine="warnsdorff")
    assert count(problem, distinct=True, engine="frontier") == listed > 1


@pytest.mark.parametrize(
    "problem",
    [
        Problem(Board(5, leaper="king"), closed=True),
        Problem(Board(5, leaper="king"), rules=[Start("a2")]),
        Problem(Board(4, leaper="king"), rules=[Symmetry("half-turn")]),
        Problem(Board(4, leaper="king"), True, [Symmetry("quarter-turn")]),
        Problem(Board(4, leaper="king"), rules=[Magic("ranks")]),
        Problem(Board(4, 6, leaper="knight+wazir"), closed=True),
    ],
)
def test_what_rules_out_a_knight_spares_other_pieces(problem):
    assert check(solve(problem).tour, problem)


@pytest.mark.parametrize(
    ("piece", "reason"),
    [
        ("1,1+0,2", "a (0,2)+(1,1)-leaper keeps its colour"),
        ("0,3+3,3", "the board falls apart"),
        ("0,1+1,2", "a closed tour alternates colours"),
    ],
)
def test_proofs_that_hold_for_every_leap(piece, reason):
    assert reason in solve(Problem(Board(9, leaper=piece), closed=True)).reason


@pytest.mark.parametrize(
    ("squares", "turns", "crossings"),
    [
        ("a1 b1 d1", 0, 0),  # Straight on, by a longer leap.
        ("a1 c1 b1", 1, 1),  # Back along itself.
        ("b1 c1 a1 d1", 2, 3),
        ("a2 c2 c3 b3 b2", 3, 1),  # It ends on a square that it passed over.
        ("a2 c2 c3 b3 b2 b1", 3, 2),  # It goes on through that square.
        ("a2 c2 c3 b3 b1", 3, 1),  # Both moves pass over the square.
        ("a2 c2 c3 a3", 2, 0),
    ],
)
def test_turns_and_crossings_of_parallel_leaps(squares, turns, crossings):
    path = Tour(Board(4, leaper=STRIDER), squares.split())
    verdict = check(path, Problem(path.board, may_skip=True))
    assert (verdict.turns, verdict.crossings) == (turns, crossings)
    uncrossed = Problem(path.board, rules=[Uncrossed()], may_skip=True)
    assert check(path, uncrossed).valid == (crossings == 0)


@pytest.mark.parametrize("piece", ["king", HUNDRED_GAME, STRIDER, "0,1+1,2+2,4+3,3+1,1"])
def test_both_halves_of_the_measures_match_plain_geometry(piece):
    board = Board(6, 7, ["c3"], piece)
    tour = solve(Problem(board, closed=True)).tour
    crossings = oracle.crossings(board, tuple(tour), True)
    in_model = [pair for pair in crossing_edges(board) if all(tour.uses(*edge) for edge in pair)]
    assert Crossings().value(tour) == len(in_model) == crossings
    assert Turns().value(tour) == oracle.turns(board, tuple(tour), True)


def test_the_optima_are_the_oracles():
    chance = random.Random(2)
    problems = random_problems(2, most_rules=0, make_board=board_for_several_leaps)
    for problem in islice((each for each in problems if by_tours(each) == "some"), 24):
        measure = Turns() if problem.board.wrap else chance.choice([Turns(), Crossings()])
        aimed = replace(problem, goal=chance.choice([Minimize, Maximize])(measure))
        assert solve(aimed, workers=1).objective == oracle.best(aimed), aimed


@pytest.mark.parametrize("piece", ["king", HUNDRED_GAME, "knight+wazir", "1,2+9,9"])
@pytest.mark.parametrize(("closed", "rules"), [(True, []), (False, [Start("b1"), End("a1")])])
def test_large_boards_are_covered_and_joined(piece, closed, rules):
    board = replace(holed_board(42, 0.03, seed=1), leaper=piece)
    problem = Problem(board, closed, rules)
    result = solve(problem)
    assert result.route == "cover-and-join"
    assert check(result.tour, problem)


def test_a_king_needs_no_balance_of_colours_past_the_limit_of_a_circuit():
    problem = Problem(Board(101, 103, ["e5", "g7", "k9"], "king"), closed=True)
    assert check(solve(problem).tour, problem)


def test_a_king_is_steered():
    problem = Problem(Board(30, leaper="king"), rules=[At(200, "e5"), At(700, "t21")])
    result = solve(problem)
    assert result.route == "steering"
    assert check(result.tour, problem)


def test_a_large_board_without_a_route_is_refused():
    with pytest.raises(LimitError, match="limit of 10,000 squares"):
        solve(Problem(Board(101, leaper="0,2+1,1", wrap="torus")))


@pytest.mark.parametrize(
    ("piece", "saved", "name"),
    [
        ("giraffe", [1, 4], "(1,4)-leaper"),
        ("king", [[0, 1], [1, 1]], "king"),
        (HUNDRED_GAME, [[0, 3], [2, 2]], "(0,3)+(2,2)-leaper"),
    ],
)
def test_a_saved_tour_brings_its_piece(cli, piece, saved, name):
    text = cli("--size 10 --format json --leaper", piece).out
    assert json.loads(text)["board"]["leaper"] == saved
    assert read_tour(text).board == Board(10, leaper=piece)
    assert f"valid: an open tour of the 10x10 board for a {name}," in cli("check", stdin=text).out
    assert "<svg" in cli("draw", stdin=text).out


@pytest.mark.parametrize("form", ["listing", "line", "grid", "pairs"])
def test_check_takes_the_piece_for_any_format(cli, form):
    text = write_tour(solve(load_model("hundred-game")).tour, form)
    assert cli("check --leaper", HUNDRED_GAME, stdin=text).code == 0


def test_a_wrong_move_names_the_piece(cli):
    assert "is no king's move" in cli("check --leaper king", stdin="a1 c1 b1").out


def test_a_move_round_the_back_is_drawn_as_the_shortest_leap_that_makes_it():
    board = Board(5, 1, leaper="0,1+0,9", wrap="cylinder")
    (strokes,) = strokes_by_move(Tour(board, ["e1", "a1"]))
    assert strokes == [((4, 0), (4.5, 0)), ((-0.5, 0), (0, 0))]


HIDATO = """\
{s} {s}  8 {h}
 1 {s} {s} {s}
{h} 12 {s}  5
{h} {h} {s} {s}
"""


@pytest.mark.parametrize(
    ("square", "hole"),
    [
        (" .", " #"),
        ("__", ".."),
        ("__", "  "),
        (" _", " X"),
        (" .", " x"),
        (" .", "  "),
        (" .", " -"),
        (" -", " ."),
        ("--", "  "),
        (" -", " #"),
        ("  ", " #"),
        (" 0", "-1"),
    ],
)
def test_a_hidato_as_people_paste_it(square, hole):
    puzzle = read_board(HIDATO.format(s=square, h=hole), leaper="king")
    assert puzzle.board == Board(4, 4, ["a1", "a2", "b1", "d4"], "king")
    assert set(puzzle.rules) == {Start("a3"), At(5, "d2"), At(8, "c4"), At(12, "b2")}


def test_only_a_kings_last_step_overrules_a_custom_that_has_room_for_it():
    drawn = "1 . x\nx . x\nx x 4"
    assert len(read_board(drawn, leaper="king").board) == 4
    assert len(read_board(drawn).board) == 7
    assert len(read_board(drawn, "free=x", leaper="king").board) == 7
