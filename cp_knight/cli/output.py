"""Where a result goes: standard output, or a file that changes all at once or not at all."""

import errno
import os
import re
import secrets
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Literal, Self, TextIO

from cp_knight.cli.console import Console
from cp_knight.values.errors import InputError

MOST_LINKS = 40
DESCRIPTOR = re.compile(
    r"""
    / (dev | proc/.+) /fd/ [0-9]{1,9}    # /dev/fd/1, /proc/4711/fd/1
    """,
    re.VERBOSE,
)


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
            try:
                with self._reporting():
                    self._stream = self._open(self._path)
            except BaseException:
                self.__exit__()  # Python does not call it when entering fails.
                raise
        return self

    def _open(self, path: str) -> TextIO:
        target = Path(path)
        link = _descriptor_link(target)
        if link and _is_ours(link):
            # Whoever opened it decided where writing goes on, so the very descriptor is used.
            return _text(os.dup(int(link.name)), "w")
        if link:
            return _text(link, "a")
        if target.exists() and not target.is_file():
            return _text(target, "w")  # A device or a pipe cannot be replaced, only written to.
        if path.endswith(("/", os.sep)):
            raise IsADirectoryError(0, "that names a folder")
        if target.exists() and not os.access(target, os.W_OK):
            raise PermissionError(0, "the file is read-only")
        self._target = Path(os.path.realpath(target))
        self._draft = self._target.with_name(f".cp-knight-{secrets.token_hex(6)}")
        self._draft.touch(_mode_of_draft(target), exist_ok=False)
        return _text(self._draft, "w")

    def __exit__(self, *_error: object) -> None:
        if self._path and self._stream:
            with suppress(OSError):
                self._stream.close()
        if self._draft:
            with suppress(OSError):
                self._draft.unlink()

    @property
    def is_a_terminal(self) -> bool:
        """Whether a person reads it as it is written."""
        return self._stream is not None and self._stream.isatty()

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
            cause = error.strerror or error
            if isinstance(error, FileNotFoundError):
                cause = "its folder does not exist"
            name = self._path or "standard output"
            raise InputError(f"cannot write to {name}: {cause}") from None


def _text(file: Path | int, mode: Literal["w", "a"]) -> TextIO:
    return open(file, mode, encoding="utf-8", errors="backslashreplace", newline="\n")


def _mode_of_draft(target: Path) -> int:
    """Until it takes an old file's place, a draft is for its owner alone."""
    if not target.exists():
        return 0o666  # As for any new file: the umask narrows it.
    may_read = target.stat().st_mode & stat.S_IRUSR
    return may_read | stat.S_IWUSR


def _descriptor_link(path: Path) -> Path | None:
    """Where a name such as /dev/stdout leads, if that is to a file which is already open."""
    for _ in range(MOST_LINKS):
        path = Path(os.path.realpath(path.parent), path.name)
        if DESCRIPTOR.fullmatch(path.as_posix()):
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
    if sys.platform != "win32":
        # In two steps, since a user may be allowed to change the group but not the owner.
        with suppress(OSError):
            os.chown(new, -1, was.st_gid)
        with suppress(OSError):
            os.chown(new, was.st_uid, was.st_gid)
    mode = stat.S_IMODE(was.st_mode)
    if new.stat().st_gid != was.st_gid:
        mode &= ~stat.S_IRWXG
    new.chmod(mode)
