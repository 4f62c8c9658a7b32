import os

import pytest


def test_a_file_takes_its_format_from_its_extension(cli, tmp_path):
    for name, beginning in (("t.svg", "<svg"), ("t.JSON", "{"), ("t.txt", "c3\n")):
        assert cli("fixed-start -o", tmp_path / name).out == ""
        assert (tmp_path / name).read_text().startswith(beginning)
    assert len(list(tmp_path.iterdir())) == 3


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
