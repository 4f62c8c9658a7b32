"""`draw`: the picture of a tour or of a puzzle."""

from cp_knight.formats.svg.puzzle_picture import draw_puzzle
from cp_knight.formats.svg.tour_picture import draw_solution
from cp_knight.values.errors import InputError, true_or_false
from cp_knight.values.problem import Problem
from cp_knight.values.tour import Tour
from cp_knight.values.words import quoted


def draw(tour: Tour | Problem, *, title: str | None = None, animate: bool = False) -> str:
    """An SVG of a tour, which a knight walks if `animate`; or of a problem's board and clues."""
    if not isinstance(tour, Tour | Problem):
        raise InputError(f"draw takes a Tour or a Problem, not {quoted(tour)}")
    if not isinstance(title, str | None):
        raise InputError(f"a title is a string, not {quoted(title)}")
    animate = true_or_false(animate, "animate")
    if isinstance(tour, Problem):
        return draw_puzzle(tour, title)
    return draw_solution(tour, (), title, animate)
