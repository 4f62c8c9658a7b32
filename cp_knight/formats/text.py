"""From whatever people save to plain text."""

import logging
import os
import re
import unicodedata
from typing import BinaryIO

from cp_knight.values.errors import InputError, LimitError
from cp_knight.values.words import listed, quoted

MAX_BYTES = 256_000_000
MAX_MODEL_BYTES = 20_000_000
MAX_NESTING = 20
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
# What word processors and web pages make of plain characters.
PLAIN = str.maketrans(
    "\u2010\u2012\u2013\u2014\u2212\u2018\u2019\u201c\u201d\u00b7\u00d7\u2502\u2503\u2551"
    "\u0085\u2028\u2029\f\v",
    "-----''\"\".x|||\n\n\n\n\n",
    "\ufeff\u200b\u200e\u200f\u2060\u00ad",
)
LOOKALIKES = dict(zip("\u0430\u0441\u0435\u0410\u0412\u0421\u0415\u041d", "aceABCEH", strict=True))
LOOKALIKE = re.compile(rf"[{''.join(LOOKALIKES)}](?<![^\W\d_N].)(?=[0-9])")
log = logging.getLogger(__name__)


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
    """Text with Unix line ends, from UTF-8, UTF-16, UTF-32 or Windows' code page."""
    if not isinstance(data, str | bytes):
        raise InputError(f"expected the text of a file, as str or bytes, not {quoted(data)}")
    _refuse_if_past(MAX_BYTES, data)
    if isinstance(data, bytes):
        import chardet  # noqa: PLC0415

        # A terminal's colours, and the Ctrl-Z that ends a file typed on Windows, are no text.
        data = re.sub(rb"\x1b\[[0-9;]*m", b"", data).removesuffix(b"\x1a")
        if not (encoding := chardet.detect(data, include_encodings=ENCODINGS)["encoding"]):
            raise InputError("the input is not text; save it as plain text or CSV, in UTF-8")
        data = data.decode(encoding, errors="replace")
    return re.sub(r"\r\r?\n|\r", "\n", data.lstrip("\ufeff"))


def plain(text: str) -> str:
    """Without what only dresses a text: typography, fences, LaTeX, 12.0 or 1.2e+01 for 12."""
    text = unicodedata.normalize("NFKC", text).translate(PLAIN)
    if not text.isascii() and (letters := sorted(set(LOOKALIKE.findall(text)))):
        latin = listed(map(LOOKALIKES.get, letters))
        log.warning("reading Cyrillic %s as Latin %s", listed(letters), latin)
        text = LOOKALIKE.sub(lambda found: LOOKALIKES[found[0]], text)
    if "+" in text:
        text = re.sub(r"\b\d(\.\d+)?[eE]\+0?[0-8]\b", lambda found: f"{float(found[0]):f}", text)
    text = re.sub(r"\.(?<=\d\.)0+\b(?!\.\d)", "", text)
    return re.sub(r"\\(?:\\|hline|[a-z]+rule|[a-z]+(?=\{\d))", " ", re.sub(r"```\w*", "", text))


def refuse_deep_nesting(text: str) -> None:
    """The JSON and TOML parsers recurse, so keep deep brackets from them."""
    depth = 0
    for bracket in re.finditer(r"[\[\]{}]", text):
        depth = depth + 1 if bracket[0] in "[{" else max(depth - 1, 0)
        if depth > MAX_NESTING:
            raise LimitError(f"brackets are nested past the limit of {MAX_NESTING} levels")
