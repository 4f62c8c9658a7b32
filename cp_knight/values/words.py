"""Small pieces of English for reasons and messages."""

import difflib
from collections.abc import Collection, Iterable

LONGEST_LIST = 6
NEAR = 0.75


def listed(items: Iterable[object], conjunction: str = "and") -> str:
    """'a', 'a and b', 'a, b and c'."""
    *others, last = map(str, items)
    return f"{', '.join(others)} {conjunction} {last}" if others else last


def counted(number: int, noun: str) -> str:
    """'1 square', '2 squares'."""
    return f"1 {noun}" if number == 1 else f"{number} {noun}s"


def range_in_words(least: int | None, most: int | None) -> str:
    """'3', 'at least 3', 'at most 5' or 'from 3 to 5'. None is no bound."""
    if least is None:
        return "anything" if most is None else f"at most {most}"
    if most is None:
        return f"at least {least}"
    return str(least) if least == most else f"from {least} to {most}"


def quoted(value: object) -> str:
    """A user's text, cut short and with its control characters spelled out."""
    text = repr(value)
    return text if len(text) <= 40 else f"{text[:36]}...{text[-1]}"


def nearest(word: object, choices: Iterable[str]) -> str | None:
    """The choice that a word probably means: a slip or two away, or cut short."""
    typed = str(word)[:80].lower().lstrip("-")  # The dashes make any two flags look alike.
    by_name = {choice.lstrip("-"): choice for choice in choices}
    near = difflib.get_close_matches(typed, by_name, n=1, cutoff=NEAR)
    near += [name for name in by_name if sorted(name) == sorted(typed)]
    near += [name for name in by_name if len(typed) > 2 and name.startswith(typed)]
    return by_name[near[0]] if near else None


def suggestion(word: object, choices: Collection[str]) -> str:
    """The nearest choice as a question, or else all the choices."""
    meant = nearest(word, choices)
    return f"did you mean {meant}?" if meant else f"choose {listed(choices, 'or')}"
