import re
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import EXAMPLE, OwnRule

from cp_knight import Board, InputError, LimitError, Problem, Tour, draw, solve
from cp_knight.formats.svg.painting import END
from cp_knight.formats.svg.strokes import strokes_by_move
from cp_knight.formats.svg.tour_picture import draw_solution
from cp_knight.rules import At, Avoid, Before, End, Magic, Start, Use

TOUR = Tour(Board(4, 5), EXAMPLE.split())


def elements(svg, tag):
    return ElementTree.fromstring(svg).findall(f".//{{http://www.w3.org/2000/svg}}{tag}")


def test_a_small_picture_has_coordinates_and_every_step():
    texts = {text.text for text in elements(draw(TOUR), "text")}
    assert texts >= {*"abcd", *map(str, range(1, 21)), "Open tour on the 4x5 board, a1 to d3"}


def test_a_large_picture_drops_the_numbers_and_keeps_the_ends():
    svg = draw(solve(Problem(Board(200))).tour)
    assert len(elements(svg, "circle")) == 2
    assert len(svg) < 1_000_000


def test_only_an_animation_moves():
    assert not elements(draw(TOUR), "animateMotion")
    [walk] = elements(draw(TOUR, animate=True), "animateMotion")
    assert walk.get("path").count("L") == 19


@given(st.text(st.characters()) | st.just("</text><script>alert(1)</script>&"))
def test_a_title_stays_text(title):
    svg = draw(TOUR, title=title)
    assert not elements(svg, "script")
    assert not title.isprintable() or not title or elements(svg, "title")[0].text == title


@pytest.mark.parametrize("wrap", ["cylinder", "torus"])
def test_a_wrapped_move_stays_on_the_board_and_keeps_its_length(wrap):
    moves = strokes_by_move(solve(Problem(Board(5, 4, wrap=wrap), closed=True)).tour)
    assert max(map(len, moves)) > 1
    for move in moves:
        assert sum(abs(complex(*a) - complex(*b)) for a, b in move) == pytest.approx(5**0.5)
        assert all(-0.5 <= x <= 4.5 and -0.5 <= y <= 3.5 for stroke in move for x, y in stroke)


def test_a_notebook_shows_a_tour_unless_it_is_too_large():
    assert TOUR._repr_svg_() == draw(TOUR)
    assert solve(Problem(Board(1)))._repr_svg_().startswith("<svg")
    assert solve(Problem(Board(3)))._repr_svg_() is None
    huge = Tour(Board(501), ["a1"])
    assert huge._repr_svg_() is None
    with pytest.raises(LimitError):
        draw(huge)


def test_an_animation_that_is_not_played_shows_the_finished_tour():
    svg = draw(TOUR, animate=True)
    lines = [path for path in elements(svg, "path") if path.get("pathLength")]
    assert [line.get("stroke-dasharray") for line in lines] == [None] * 19
    [knight] = (group for group in elements(svg, "g") if group.find("{*}animateMotion") is not None)
    assert (knight.get("opacity"), knight.find("{*}set").get("to")) == ("0", "1")


def test_a_puzzle_shows_its_clues_and_no_others():
    svg = draw(Problem(Board(5), rules=[At(13, "c3"), End("a1")]))
    assert len(elements(svg, "circle")) == 2
    assert {text.text for text in elements(svg, "text")} >= {"13", "25"}


def words(svg):
    return " ".join(text.text for text in elements(svg, "text"))


@pytest.mark.parametrize(
    ("problem", "phrases"),
    [
        (Problem(), ["open tour", "knight visits every square"]),
        (Problem(Board(6, leaper="king"), closed=True), ["closed tour", "the king"]),
        (Problem(Board(6, leaper=(1, 4), wrap="torus")), ["(1,4)-leaper", "top to the bottom"]),
        (Problem(may_skip=True, rules=[End("c3")]), ["may leave some out", "--end c3"]),
        (Problem(rules=[Use("a1", "b3"), Before("a1", "c3")]), ["Make this move", "a1,c3"]),
        (Problem(rules=[Magic(), OwnRule(lambda model: None)]), ["Equal row sums", "my rule"]),
        (Problem(rules=[Start("a1"), At(3, "a1")]), ["--at 3=a1"]),
    ],
)
def test_a_caption_says_what_the_board_does_not_show(problem, phrases):
    caption = words(draw(problem))
    assert [phrase for phrase in phrases if phrase not in caption] == []


def test_a_long_caption_stays_on_the_page():
    svg = draw(Problem(Board(4), rules=[Avoid(a, b) for a, b in Board(4).edges()]))
    page = ElementTree.fromstring(svg)
    assert words(svg).count("--avoid") == 24
    for text in elements(svg, "text"):
        assert 7 * len(text.text) <= int(page.get("width"))
        assert float(text.get("y")) < int(page.get("height"))


def test_a_large_puzzle_keeps_its_numbers():
    assert "777" in words(draw(Problem(Board(40), rules=[At(777, "c3")])))


def test_a_path_that_may_skip_ends_on_its_own_last_clue():
    svg = draw(Problem(Board(5), may_skip=True, rules=[At(13, "c3"), End("c3")]))
    assert [circle.get("fill") for circle in elements(svg, "circle")] == [END]
    assert "25" not in words(svg)


def test_a_solution_frames_its_clues():
    plain = {path.get("d") for path in elements(draw(TOUR), "path")}
    marked = elements(draw_solution(TOUR, ["a1", "d4"], None, False), "path")
    [frames] = {path.get("d") for path in marked} - plain
    corners = re.findall(r"M([\d.]+) ([\d.]+)", frames)
    assert [(float(x) // 56, float(y) // 56) for x, y in corners] == [(0, 4), (3, 1)]


@pytest.mark.parametrize("wrong", [None, 5, ["a1"], Board(5)])
def test_a_wrong_type_is_named(wrong):
    with pytest.raises(InputError, match="takes a Tour"):
        draw(wrong)
    with pytest.raises(InputError, match="a title is a string"):
        draw(TOUR, title=[wrong])
