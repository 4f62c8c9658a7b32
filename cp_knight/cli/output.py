"""Where a result goes: standard output, or a file that changes all at once or not at all."""

import errno
import os
import re
import secrets
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Literal, Self, TextIO

from cp_knight.cli.console import Console
from cp_knight.values.errors import InputError

MOST_LINKS = 40


class Output:
    """Open it before the work, so that a wrong path costs nothing. Only `keep` changes the file."""

    def __init__(self, path: str | None, console: Console) -> None:
        self._path = None if path == "-" else path
        self._console = console
        self._stream: TextIO | None = console.stdout
        self._draft: Path | None = None

    def __enter__(self) -> Self:
        if self._path == "":
            raise InputError("-o needs the name of a file")
        if self._path:
            self._stream = None
            with ExitStack() as on_failure, self._reporting():
                on_failure.push(self)
                self._stream = self._open(self._path)
                on_failure.pop_all()
        return self

    def _open(self, path: str) -> TextIO:
        target = Path(path)
        if link := _descriptor_link(target):
            # Whoever opened it decided where writing goes on, so the very descriptor is used.
            return _text(os.dup(int(link.name)), "w") if _is_ours(link) else _text(link, "a")
        if target.exists() and not target.is_file():
            return _text(target, "w")  # A device or a pipe cannot be replaced, only written to.
        if path.endswith(("/", os.sep)):
            raise IsADirectoryError(0, "that names a folder")
        if target.exists() and not os.access(target, os.W_OK):
            raise PermissionError(0, "the file is read-only")
        self._target = Path(os.path.realpath(target))
        self._draft = self._target.with_name(f".cp-knight-{secrets.token_hex(6)}")
        # Until it takes an old file's place, the draft is for its owner alone.
        mode = target.stat().st_mode & 0o400 | 0o200 if target.exists() else 0o666
        self._draft.touch(mode, exist_ok=False)
        return _text(self._draft, "w")

    def __exit__(self, *_error: object) -> None:
        if self._path and self._stream:
            with suppress(OSError):
                self._stream.close()
        if self._draft:
            with suppress(OSError):
                self._draft.unlink()

    def write(self, pieces: Iterable[str]) -> None:
        """Write some text, and send it on at once."""
        with self._writing() as stream:
            stream.writelines(pieces)

    def write_bytes(self, data: bytes) -> None:
        """The same for what is not text."""
        with self._writing() as stream:
            stream.buffer.write(data)

    @contextmanager
    def _writing(self) -> Iterator[TextIO]:
        if self._stream is None:
            raise InputError("cannot write to standard output: it is closed")
        if self._stream.isatty():
            self._console.clear()
        with self._reporting():
            yield self._stream
            self._stream.flush()

    def keep(self) -> None:
        """Put what was written in the file's place."""
        if self._draft and self._stream:
            with self._reporting():
                os.fsync(self._stream.fileno())
                self._stream.close()
                if self._target.exists():
                    _pass_on_access(self._target, self._draft)
                self._draft.replace(self._target)

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except BrokenPipeError:
            raise
        except OSError as error:
            if error.errno == errno.EINVAL and sys.platform == "win32" and not self._draft:
                raise BrokenPipeError from None  # That is how Windows reports a closed pipe.
            missing = isinstance(error, FileNotFoundError)
            cause = "its folder does not exist" if missing else error.strerror or error
            raise InputError(
                f"cannot write to {self._path or 'standard output'}: {cause}"
            ) from None


def _text(file: Path | int, mode: Literal["w", "a"]) -> TextIO:
    return open(file, mode, encoding="utf-8", errors="backslashreplace", newline="\n")


def _descriptor_link(path: Path) -> Path | None:
    """Where a name such as /dev/stdout leads, if that is to a file which is already open."""
    for _ in range(MOST_LINKS):
        path = Path(os.path.realpath(path.parent), path.name)
        if re.fullmatch(r"/(dev|proc/.+)/fd/[0-9]{1,9}", path.as_posix()):
            return path
        if not path.is_symlink():
            break
        path = path.parent / path.readlink()
    return None


def _is_ours(link: Path) -> bool:
    return link.parent == Path(os.path.realpath("/dev/fd"))


def _pass_on_access(old: Path, new: Path) -> None:
    """Give a file the owner and mode of another, but never open it to a different group."""
    was = old.stat()
    for owner in (-1, was.st_uid) if sys.platform != "win32" else ():
        with suppress(OSError):
            os.chown(new, owner, was.st_gid)
    barred = 0 if new.stat().st_gid == was.st_gid else stat.S_IRWXG
    new.chmod(stat.S_IMODE(was.st_mode) & ~barred)
