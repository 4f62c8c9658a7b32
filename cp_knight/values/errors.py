"""What can go wrong, sorted by whose fault it is."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from inspect import isroutine
from numbers import Integral, Real

import numpy as np

from cp_knight.values.limits import MAX_WINDOWS_SQUARES
from cp_knight.values.words import quoted


class KnightError(Exception):
    """The base of every error that this package raises on purpose."""


class InputError(KnightError, ValueError):
    """A problem, option or file that makes no sense as it stands."""


class LimitError(InputError):
    """An input that is larger than a stated limit."""


class InvalidTourError(KnightError, ValueError):
    """A readable text whose steps do not form a sequence of squares of the board."""


class RuleError(KnightError):
    """A rule, measure or Python model raised, or its two halves disagree."""


class UnusableError(InputError, RuleError):
    """A user's code runs, but is not the rule or measure that it was given as."""


class TooLargeToKeepError(LimitError, RuleError):
    """A user's rule says more than facts, on a board of too many squares for that."""

    def __init__(self, squares: int) -> None:
        super().__init__(
            f"a rule of your own can be kept up to a limit of {MAX_WINDOWS_SQUARES:,} squares, not"
            f" {squares:,}, unless it only gives ends, clues, an order, and used or banned moves"
        )


class EngineError(KnightError):
    """A fault of this program, such as an engine's tour that the checker rejects."""


class GaveUpError(KnightError):
    """The work stopped undecided. `found` is how many results came before that."""

    found = 0


def expect(value: object, kind: type, example: str) -> None:
    """Refuse an argument of the wrong type, in its caller's terms."""
    if not isinstance(value, kind):
        raise InputError(f"{quoted(value)} is not a {kind.__name__}, such as {example}")


def whole_number(value: object, least: int, what: str) -> int:
    """The value as an int, if it is a whole number of at least `least`."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{what} must be a whole number, {least} or more, not {quoted(value)}")
    return int(value)


def whole_measure(number: object, measure: object, source: str) -> int:
    """A number from a measure as an int. A float will do, as long as it is exact."""
    if isinstance(number, Integral):
        return int(number)
    if isinstance(number, Real) and abs(float(number)) <= 2**53 and number % 1 == 0:
        return int(float(number))
    raise RuleError(
        f"a measure is a whole number, but for {describe(measure)}, {source}"
        f" {quoted(number)}; scale it to integers of at most 62 bits"
    )


def true_or_false(value: object, name: str) -> bool:
    """A Boolean argument, which may also be 0, 1 or None. A word such as "no" would be true."""
    if not isinstance(value, int | np.integer | np.bool_ | None):
        raise InputError(f"{name} is True or False, not {quoted(value)}")
    return bool(value)


def describe(part: object) -> str:
    """A rule or measure in its user's terms: its `str` if it has one, else its class's name.

    A function is named as it was defined.
    """
    if isinstance(part, partial):
        return describe(part.func)
    if isroutine(part):
        return part.__name__
    kind = type(part)
    has_words = kind.__str__ is not object.__str__ or kind.__repr__ is not object.__repr__
    return str(part) if has_words else kind.__name__


@contextmanager
def blaming(part: object, *, may_refuse: bool = False) -> Iterator[None]:
    """Turn whatever a user's code raises into one line that names it and the place."""
    try:
        yield
    except (GaveUpError, RuleError, MemoryError):
        raise
    except (Exception, SystemExit) as error:
        if may_refuse and isinstance(error, InputError):
            raise
        raise RuleError(
            f"{describe(part)} raised {type(error).__name__}: {error}{_place_of(error)}"
            + _cure_of(error)
        ) from error


def _cure_of(error: BaseException) -> str:
    """For the two slips that nearly every newcomer to a model makes."""
    if isinstance(error, NotImplementedError) and "as a Boolean" in str(error):
        return (
            "; a variable has no value while a rule is posted, so for not, or and if write ~x,"
            " model.cp.add_bool_or(x, y) and model.cp.add(...).only_enforce_if(x)"
        )
    if isinstance(error, AttributeError) and hasattr(
        getattr(error.obj, "cp", None), str(error.name)
    ):
        return f"; write model.cp.{error.name}"
    return ""


def _place_of(error: BaseException) -> str:
    """The user's file and line. The first two frames are `blaming` and its caller."""
    for frame in traceback.extract_tb(error.__traceback__)[2:]:
        if not frame.filename.startswith("<"):
            return f" ({frame.filename}, line {frame.lineno})"
    return ""


def as_step(step: object) -> int:
    """The first argument of `model.at`."""
    if isinstance(step, bool) or not isinstance(step, Integral):
        raise InputError(
            f"at takes a step and then a square, as in at(25, 'd4'), not {quoted(step)}"
        )
    return int(step)
