"""Whole processes and threads: signals, pipes, imports, and work that is abandoned."""

import builtins
import os
import re
import shutil
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import ROOT

from cp_knight import Board, GaveUpError, Problem, check, count, solve, tours

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs signals and terminals")
RUN = "from cp_knight.cli import run; run()"
WITHOUT_OR_TOOLS = f"import sys; sys.modules['ortools'] = None; {RUN}"


@pytest.fixture
def start(tmp_path):
    """Start Python, away from the checkout, on some code or else on the command."""
    started = []

    def popen(line="", code=None, **streams):
        program = ["-c", code] if code else ["-m", "cp_knight"]
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams
        command = [sys.executable, *program, *line.split()]
        started.append(subprocess.Popen(command, cwd=tmp_path, text=True, **streams))
        return started[-1]

    # A background job ignores Ctrl-C, and its children would too. A handler is not passed on.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield popen
    signal.signal(signal.SIGINT, before)
    for process in started:
        with process:  # That closes its pipes.
            process.kill()


def finish(process):
    out, err = process.communicate(timeout=60)
    return process.returncode, out, err


def at_work(process):
    """Wait until a command with -v is solving."""
    while not process.stderr.readline().startswith("engine:"):
        assert process.poll() is None
    return process


@pytest.mark.parametrize("line", ["--help", "--engine warnsdorff", "--closed", "--start b1"])
def test_these_never_import_or_tools(start, line):
    spy = f"import atexit, sys; atexit.register(lambda: print('ortools' in sys.modules)); {RUN}"
    code, out, _ = finish(start(line, spy))
    assert code in (0, 1)
    assert out.endswith("False\n")


def test_auto_falls_back_to_the_search_with_a_notice(start):
    code, out, err = finish(start("", WITHOUT_OR_TOOLS))
    assert (code, len(out.split()), err.count("\n")) == (0, 81, 1)
    assert "using the warnsdorff engine" in err
    assert finish(start("--engine cp-sat", WITHOUT_OR_TOOLS))[0] == 2


def test_without_or_tools_only_facts_can_say_what_a_count_of_loops_means(start, tmp_path):
    model = ROOT / "tests" / "exercises" / "no_straight.py"
    stated = tmp_path / "stated.py"
    stated.write_text(
        f"{model.read_text()}\nfrom cp_knight import Facts\n"
        "type(problem.rules[0]).facts = lambda self, board: Facts()"
    )
    shutil.copytree(model.parent, tmp_path, dirs_exist_ok=True)
    loops = "--size 3x10 --closed"
    assert finish(start(f"no_straight.py {loops}", WITHOUT_OR_TOOLS))[0] == 0
    code, _, err = finish(start(f"count no_straight.py {loops}", WITHOUT_OR_TOOLS))
    assert (code, "unless its facts(board) say" in err) == (2, True)
    assert finish(start(f"count stated.py {loops}", WITHOUT_OR_TOOLS))[0] == 0


@posix_only
@pytest.mark.parametrize(
    "line",
    [
        "--size 8 --magic",
        "--size 8 --magic --engine warnsdorff",
        "count --size 8",
        "list --size 8 -o tours.txt",
        "--size 3000 -o tour.txt",
    ],
)
def test_ctrl_c(start, tmp_path, line):
    process = at_work(start(f"{line} -v --time-limit none"))
    process.send_signal(signal.SIGINT)
    code, out, err = finish(process)
    assert (code, out, list(tmp_path.iterdir())) == (-signal.SIGINT, "", [])
    assert "Traceback" not in err


ENDLESS = "--size 8 --magic --engine warnsdorff -v --time-limit none"


@posix_only
@pytest.mark.parametrize("name", ["SIGHUP", "SIGTERM"])
def test_a_draft_is_private_and_outlives_no_signal(start, tmp_path, name):
    (target := tmp_path / "tour.txt").touch(mode=0o640)
    process = at_work(start(f"{ENDLESS} -o tour.txt"))
    [draft] = set(tmp_path.iterdir()) - {target}
    assert draft.stat().st_mode & 0o777 == 0o600
    process.send_signal(getattr(signal, name))
    assert (finish(process)[0], list(tmp_path.iterdir())) == (130, [target])


SWALLOWS_A_SIGNAL = """
import signal
from cp_knight import Problem

class Never:
    def constrain(self, model):
        pass

    def violations(self, tour):
        return ["never"]

try:
    signal.raise_signal(signal.SIGTERM)
except KeyboardInterrupt:
    problem = Problem(rules=[Never()])
"""


@posix_only
def test_a_signal_whose_exception_is_swallowed_still_ends_the_run(start, tmp_path):
    (tmp_path / "swallows.py").write_text(SWALLOWS_A_SIGNAL)
    assert finish(start("swallows.py --engine warnsdorff --time-limit none"))[0] == 130


@posix_only
def test_a_termination_amid_generated_code_is_not_taken_for_ctrl_c(start, tmp_path):
    # Importing a dataclass runs such code, so a signal may land in it by chance.
    model = "import signal\nexec('signal.raise_signal(signal.SIGTERM)')"
    (tmp_path / "generates.py").write_text(model)
    assert finish(start("generates.py"))[0] == 130


@posix_only
def test_a_hang_up_that_is_ignored_stays_so(start):
    nohup = "import atexit, signal; signal.signal(signal.SIGHUP, signal.SIG_IGN)"
    spy = "atexit.register(lambda: print(signal.getsignal(signal.SIGHUP) == signal.SIG_IGN))"
    assert finish(start("--version", f"{nohup}; {spy}; {RUN}"))[1].endswith("True\n")


@posix_only
@pytest.mark.parametrize(("name", "stream"), [("stdout", "stdout"), ("fd/2", "stderr")])
def test_a_file_behind_a_standard_stream_is_written_on(start, tmp_path, name, stream):
    with open(tmp_path / "log", "wb", buffering=0) as log:
        log.write(b"before\n")
        finish(start(f"--size 1 --engine warnsdorff -o /dev/{name}", **{stream: log}))
        log.write(b"after\n")
    assert (tmp_path / "log").read_text() == "before\na1\nafter\n"


@posix_only
def test_a_terminal_shows_progress_and_ctrl_c_prints_the_best_tour(start):
    screen, terminal = os.openpty()
    process = start("--size 12 --closed --minimize crossings", stderr=terminal)
    os.close(terminal)
    shown = b""
    while b"best" not in shown:
        shown += os.read(screen, 1000)
    process.send_signal(signal.SIGINT)
    code, out, _ = finish(process)
    os.close(screen)
    assert (code, len(out.split())) == (-signal.SIGINT, 144)


@posix_only
@pytest.mark.parametrize("line", ["list --size 8", "--size 400"])
def test_a_closed_pipe_ends_quietly(start, line):
    process = start(line)
    assert process.stdout.readline()
    process.stdout.close()
    assert (process.wait(60), process.stderr.read()) == (141, "")


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
def test_a_full_standard_output(start):
    with open("/dev/full", "w") as full:
        code, _, err = finish(start("--engine warnsdorff", stdout=full))
    assert (code, err.count("\n")) == (2, 1)


# Under these, CP-SAT can spin for ever.
ENDLESS_SEARCH = "--param use_probing_search=true --param use_feasibility_jump=false"


@posix_only
def test_a_limit_and_a_signal_end_a_search_that_does_not_end_by_itself(start):
    line = f"count --size 3x7 --before a1,c4 --engine cp-sat {ENDLESS_SEARCH}"
    code, out, err = finish(start(f"{line} --time-limit 0.5"))
    assert (code, out, err.count("\n")) == (3, "", 1)
    process = at_work(start(f"{line} --time-limit none -v"))
    process.stderr.readline()
    process.terminate()
    assert finish(process)[0] == 130


def test_a_list_that_is_still_open_at_exit_does_no_harm(start):
    code = "from cp_knight import *; kept = tours(Problem()); next(kept); next(kept)"
    assert finish(start(code=code)) == (0, "", "")


def test_an_abandoned_list_leaves_no_thread():
    before = threading.active_count()
    for number, _ in enumerate(tours(Problem())):
        if number == 3:
            assert threading.active_count() == before + 1
            break
    assert threading.active_count() == before


def test_a_count_cut_short_is_not_returned():
    def stop_once_there_are_tours(state):
        if re.search(r"[1-9]\d* tours?", state):
            raise GaveUpError("enough")

    before = threading.active_count()
    with pytest.raises(GaveUpError, match="there may be more") as caught:
        count(Problem(), engine="cp-sat", time_limit=None, progress=stop_once_there_are_tours)
    assert caught.value.found > 0
    assert threading.active_count() == before


def test_the_time_limit_covers_building_the_model():
    class Endless:
        def constrain(self, model):
            while True:
                model.edge("a1", "b3")

        def violations(self, tour):
            return []

    assert solve(Problem(rules=[Endless()]), time_limit=0.2).status == "unknown"


def test_solving_from_several_threads():
    sizes = [8, 9, 30, 50] * 2
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda size: solve(Problem(Board(size))).tour, sizes))
    assert all(map(check, found))
    assert found[:4] == found[4:]


def test_ctrl_c_while_or_tools_loads_is_not_a_reason_to_fall_back(monkeypatch):
    real_import = builtins.__import__

    def interrupted(name, *arguments, **keywords):
        if name.startswith("ortools"):
            raise ImportError("initialization failed") from KeyboardInterrupt()
        return real_import(name, *arguments, **keywords)

    monkeypatch.setattr(builtins, "__import__", interrupted)
    with pytest.raises(KeyboardInterrupt):
        solve(Problem())
