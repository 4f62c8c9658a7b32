import errno
import io
import os
import sys
from types import SimpleNamespace

import pytest

from cp_knight.cli import console
from cp_knight.cli.output import Output
from cp_knight.values.context import State


def test_a_file_takes_its_format_from_its_extension(cli, tmp_path):
    for name, beginning in (("t.svg", "<svg"), ("t.JSON", "{"), ("t.txt", "c3\n")):
        assert cli("fixed-start -o", tmp_path / name).out == ""
        assert (tmp_path / name).read_text().startswith(beginning)
    assert len(list(tmp_path.iterdir())) == 3


@pytest.mark.parametrize(
    ("line", "name", "note"),
    [
        ("--size 1", "t.tex", ".tex names no format, so the file gets listing"),
        ("list --size 1", "t.MD", ".md names no format, so the file gets line"),
        ("--size 1 --animate", "t.mp4", ".mp4 names no format, so the file gets svg"),
        ("--size 1 --format grid", "t.tex", None),
        ("--size 1", "t.txt", None),
        ("--size 1", "t.grid", None),
        ("--size 1", "t", None),
    ],
)
def test_an_unknown_extension_gets_a_note(cli, tmp_path, line, name, note):
    outcome = cli(line, "-o", tmp_path / name)
    assert (outcome.code, (tmp_path / name).exists()) == (0, True)
    assert outcome.err == (f"note: {note}; see --format\n" if note else "")


@pytest.mark.parametrize(
    "line",
    ["--closed", "--time-limit 0", "--start z1", "list --size 4", "list --time-limit 0.3", "draw"],
)
def test_a_failure_leaves_the_file_alone(cli, tmp_path, line):
    (path := tmp_path / "kept.txt").write_text("precious")
    assert cli(line, "-o", path).code != 0
    assert (path.read_text(), list(tmp_path.iterdir())) == ("precious", [path])


def test_a_full_disk_leaves_the_file_alone(cli, tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    (path := tmp_path / "kept.txt").write_text("precious")
    outcome = cli("-o", path)
    assert (outcome.code, "No space left" in outcome.err) == (2, True)
    assert (path.read_text(), list(tmp_path.iterdir())) == ("precious", [path])


@pytest.mark.skipif(os.name != "posix", reason="needs symbolic links and modes")
def test_replacing_a_file_keeps_its_link_and_mode(cli, tmp_path):
    (target := tmp_path / "target").touch(mode=0o600)
    (link := tmp_path / "link").symlink_to(target)
    cli("-o", link)
    assert (link.is_symlink(), target.stat().st_mode & 0o777) == (True, 0o600)
    assert len(target.read_text().split()) == 81


def test_an_empty_name_is_blamed(cli):
    outcome = cli("-o", "")
    assert (outcome.code, outcome.err) == (2, "cp-knight: -o needs the name of a file\n")


def test_a_character_that_standard_output_lacks_is_spelled_out(monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(written := io.BytesIO(), "ascii"))
    Output(None, console.Console()).write(["\u265e"])
    assert written.getvalue() == b"\\u265e"


@pytest.mark.parametrize(("platform", "code"), [("win32", 141), ("linux", 2)])
def test_einval_is_a_closed_pipe_on_windows(cli, monkeypatch, platform, code):
    class Closed(io.StringIO):
        def flush(self):
            raise OSError(errno.EINVAL, "Invalid argument")

    with monkeypatch.context() as patch:
        patch.setattr("cp_knight.cli.output.sys", SimpleNamespace(platform=platform))
        patch.setattr(sys, "stdout", Closed())
        assert cli("--size 1").code == code


class Terminal(io.StringIO):
    def isatty(self):
        return True

    def fileno(self):
        return 2


def shown(monkeypatch, state, size):
    monkeypatch.setattr(console, "QUIET_SECONDS", 0)
    monkeypatch.setattr(os, "get_terminal_size", size)
    monkeypatch.setattr(sys, "stderr", terminal := Terminal())
    with console.Console() as screen:
        screen.progress(state)
    return terminal.getvalue()


def test_progress_has_a_bar_only_if_it_has_a_share(monkeypatch):
    def size(_):
        return os.terminal_size((60, 24))

    assert "| 25%" in shown(monkeypatch, State("counting", 0.25), size)
    assert "counting" in (words := shown(monkeypatch, "counting", size))
    assert "%" not in words


def test_a_terminal_without_a_size_ends_no_work(monkeypatch):
    def gone(_):
        raise OSError(errno.EIO, "Input/output error")

    assert shown(monkeypatch, "solving", gone) == ""
