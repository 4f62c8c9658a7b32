"""Reading a text only to see what it would give."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def without_notices() -> Iterator[None]:
    """What the readers say of a trial is not for the user."""
    logger = logging.getLogger("cp_knight.formats.reading")
    level = logger.level
    logger.setLevel(logging.ERROR)
    try:
        yield
    finally:
        logger.setLevel(level)
