"""What can go wrong, sorted by whose fault it is."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager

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


class EngineError(KnightError):
    """A fault of this program, such as an engine's tour that the checker rejects."""


class GaveUpError(KnightError):
    """The work stopped undecided. `found` is how many results came before that."""

    found = 0


def expect(value: object, kind: type, example: str) -> None:
    """Refuse an argument of the wrong type, in its caller's terms."""
    if not isinstance(value, kind):
        raise InputError(f"{quoted(value)} is not a {kind.__name__}, such as {example}")


def describe(part: object) -> str:
    """A rule or measure in its user's terms: its `str` if it has one, else its class's name."""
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
        frames = traceback.extract_tb(error.__traceback__)
        theirs = [frame for frame in frames[2:] if not frame.filename.startswith("<")][:1]
        place = "".join(f" ({frame.filename}, line {frame.lineno})" for frame in theirs)
        raise RuleError(
            f"{describe(part)} raised {type(error).__name__}: {error}{place}"
        ) from error
