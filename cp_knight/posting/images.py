"""Whether a symmetry of the board takes what was posted to itself.

Under a flip of 8x8, step(a1) <= 20 becomes step(h1) <= 20. If a rule has posted that too, and
likewise for all its constraints, it treats a tour and its image alike. The converse does not hold:
a rule may say the same thing in two ways, or through variables of its own.
"""

from collections.abc import Hashable

from ortools.sat.python.cp_model import CpModel

from cp_knight.or_tools.messages import add_copy
from cp_knight.posting.constraints import LARGEST_BOUND, Constraint, Opaque, Sum
from cp_knight.posting.posted import Posted, Question
from cp_knight.values.squares import Indices


def is_unchanged(posted: Posted, symmetry: Indices) -> bool:
    """Whether the images of the constraints are the constraints, and the measure's is itself."""
    if posted.own or posted.opens_the_proto:
        return False
    same = {variable: variable for variable in range(len(posted.domains))}
    images = same | _images_of_tour_variables(posted, symmetry)
    if posted.measure != {images[each]: weight for each, weight in posted.measure.items()}:
        return False
    as_posted = {_form(constraint, same) for constraint in posted.constraints}
    return as_posted == {_form(constraint, images) for constraint in posted.constraints}


def _images_of_tour_variables(posted: Posted, symmetry: Indices) -> dict[int, int]:
    """An image that nobody has asked for gets a new number, which no constraint has."""
    variables = {question: variable for variable, question in posted.questions.items()}
    images = {}
    for variable, (method, squares, step) in posted.questions.items():
        image = tuple(int(symmetry[square]) for square in squares)
        if method in ("edge", "bend"):
            image = min(image, image[::-1])
        images[variable] = variables.get(Question(method, image, step), len(posted.domains))
    return images


def _form(constraint: Constraint, variables: dict[int, int]) -> Hashable:
    """A constraint on other variables, in a form that can be compared."""
    if isinstance(constraint, Opaque):
        cp = CpModel()
        places = {
            place: add_copy(interval, cp, variables, intervals={})
            for place, interval in constraint.intervals.items()
        }
        add_copy(constraint.message, cp, variables, places)
        for copy in cp.proto.constraints:
            copy.clear_name()
        return str(cp.proto)
    conditions = frozenset(
        variables[literal] if literal >= 0 else ~variables[~literal]
        for literal in constraint.conditions
    )
    # x - y >= 0 is y - x <= 0.
    return conditions, frozenset(_signed(constraint, variables, sign) for sign in (1, -1))


def _signed(constraint: Sum, variables: dict[int, int], sign: int) -> Hashable:
    terms = frozenset((variables[each], sign * weight) for each, weight in constraint.terms.items())
    bounds = [min(max(sign * bound, -LARGEST_BOUND), LARGEST_BOUND) for bound in constraint.domain]
    return terms, tuple(sorted(bounds))
