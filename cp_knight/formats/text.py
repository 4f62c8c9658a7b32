"""From a file to its text, within limits. Nothing here knows what the text is about."""

import logging
import os
import re
from typing import BinaryIO

from cp_knight.values.errors import InputError, LimitError
from cp_knight.values.words import quoted

MAX_BYTES = 256_000_000
MAX_MODEL_BYTES = 20_000_000
MAX_NESTING = 20
TERMINAL_CODE = re.compile(r"\x1b \[ [0-9;?]* [A-Za-z]  # ESC[32m, for green", re.VERBOSE)
CONTROL_CHARACTER = re.compile(r"[\0-\x08\x0e-\x1f]")
LINE_END = re.compile(r"\r\r?\n | \r  # Windows', once or twice over; or an old Mac's", re.VERBOSE)
END_OF_FILE = "\x1a\0"  # The Ctrl-Z that ends typing on Windows, and padding.

# The decoder takes an empty text for a failure, and would say so on standard error.
logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())


def read_file(path: str | os.PathLike[str], limit: int = MAX_BYTES) -> bytes:
    """A file's bytes."""
    try:
        with open(path, "rb") as file:
            return read_stream(file, limit)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror or error}") from None
    except LimitError:
        raise
    except ValueError:
        raise InputError(f"{quoted(str(path))} is not a file's name") from None


def read_stream(stream: BinaryIO, limit: int = MAX_BYTES) -> bytes:
    """A stream's bytes. An endless one is read only as far as the limit."""
    data = bytearray()
    while chunk := stream.read(1 << 20):
        data += chunk
        _refuse_if_past(limit, data)
    return bytes(data)


def _refuse_if_past(limit: int, data: str | bytes | bytearray) -> None:
    if len(data) > limit:
        raise LimitError(f"the input is past the limit of {limit // 1_000_000} MB")


def decode(data: str | bytes) -> str:
    """Text with Unix line ends. Bytes go by their mark, or else are UTF-8 or Windows' code page."""
    if not isinstance(data, str | bytes):
        raise InputError(f"expected the text of a file, as str or bytes, not {quoted(data)}")
    _refuse_if_past(MAX_BYTES, data)
    text = data if isinstance(data, str) else _characters_of(data)
    text = TERMINAL_CODE.sub("", text).lstrip("\ufeff").rstrip(END_OF_FILE)
    _refuse_if_binary(text)
    return LINE_END.sub("\n", text)


def _characters_of(data: bytes) -> str:
    from bs4.dammit import UnicodeDammit  # noqa: PLC0415

    return UnicodeDammit(data, user_encodings=["utf-8", "cp1252", "latin-1"]).unicode_markup or ""


def _refuse_if_binary(text: str) -> None:
    """Of random bytes, one in ten is a control character. A text has hardly any."""
    beginning = text[:10_000]
    if len(CONTROL_CHARACTER.findall(beginning)) > len(beginning) / 30:
        raise InputError("the input is not text, or its encoding is unknown; save it as UTF-8")


def refuse_deep_nesting(text: str) -> None:
    """The JSON and TOML parsers recurse, and no tour or board needs deep brackets."""
    depth = 0
    for bracket in re.finditer(r"[\[\]{}]", text):
        if bracket[0] in "[{":
            depth += 1
        elif depth > 0:
            depth -= 1
        if depth > MAX_NESTING:
            raise LimitError(f"brackets are nested past the limit of {MAX_NESTING} levels")
