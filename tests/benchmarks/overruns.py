"""Do time limits hold? python tests/benchmarks/overruns.py [--cpu] [--limit SECONDS] [PATTERN]

Each task is run on each board, in a process of its own. Two figures are taken:

- the overrun: how long after its limit the process ends, with Python's start-up added;
- the longest stretch without a look at the deadline, which some shorter limit would have met.

Both are also given in U, the time to import CP-SAT. It needs a POSIX machine.
"""

import argparse
import multiprocessing
import os
import re
import resource
import signal
import subprocess
import sys
import time
import traceback
from dataclasses import dataclass
from pathlib import Path

import cp_knight.engines.best_tour  # noqa: F401  (Once, and not in each process.)
from cp_knight.cli.main import main
from cp_knight.values.context import Deadline
from cp_knight.values.squares import square_name

MOST_U = 4
SECONDS_BEFORE_STOPPING = 6
SECONDS_BETWEEN_SAMPLES = 0.05
OWN_RULE = Path(__file__).with_name("own_rule.py")

PIECES = {
    "twenty-long": "+".join(f"{short},30" for short in range(10, 29)) + "+29,29",
    "twenty-mixed": "+".join(f"{long // 2},{long}" for long in [*range(1, 11), *range(21, 31)]),
    "twenty-straight": "+".join(f"0,{long}" for long in range(11, 31)),
}
BOARDS = [
    (100, 100, "knight", ""),
    (500, 500, "knight", ""),
    (1400, 1400, "knight", ""),
    (4000, 4000, "knight", ""),
    (3999, 3999, "knight", "--wrap torus"),
    (3, 3332, "knight", ""),
    (3, 300_000, "knight", ""),
    (3, 80_001, "knight", "--wrap torus"),
    (5_000_000, 3, "knight", ""),
    (4, 60_000, "knight", ""),
    (500, 500, "wazir", ""),
    (1, 2_000_000, "wazir", ""),
    (2, 120_000, "king", ""),
    (4000, 4000, "king", ""),
    (1000, 1000, "29,30", ""),
    (1500, 1500, "0,3", ""),
    (60, 60, "twenty-long", ""),
    (100, 100, "twenty-mixed", ""),
    (99, 99, "twenty-long", "--wrap torus"),
    (490, 490, "twenty-mixed", ""),
    (890, 890, "twenty-long", ""),
    (1, 10_000, "twenty-straight", ""),
]
TASKS = [
    "solve",
    "solve --closed",
    "solve --start a1 --end {far} --holes {middle}",
    "solve --start a1 --at {late}={far}",
    "solve --closed --start a1 --at {early}={middle}",
    "solve --before {far},{middle} --before {middle},a1",
    "solve --symmetry half-turn",
    "solve --closed --symmetry quarter-turn",
    "solve --magic",
    "solve --uncrossed --longest",
    "solve --first",
    "solve --longest --holes {middle}",
    "solve --may-skip --start a1 --end {far}",
    "solve --may-skip --start a1 --end {far} --minimize moves",
    "solve --minimize turns",
    "solve --minimize crossings",
    "solve {own_rule}",
    "solve --require straight=0",
    "solve --engine warnsdorff --start a1 --at {late}={far}",
    "solve --engine warnsdorff --may-skip --start a1 --end {far} --uncrossed",
    "solve --engine warnsdorff --symmetry half-turn",
    "list --closed --undirected",
    "list --engine warnsdorff --undirected",
    "starts",
    "count",
    "count --closed --distinct",
    "count --estimate",
    "count --may-skip --by straight",
    "make-puzzle",
    "compare --closed",
    "audit --uncrossed",
]


def cases():
    """Each as its name and its command line."""
    for width, height, piece, wrap in BOARDS:
        area = width * height
        far_file, far_rank = width - 1, height - 1
        # The colour of a1 suits an odd step, and the other colour suits the end of an even board.
        if (far_file + far_rank) % 2 == area % 2:
            far_rank -= 1
        middle_file, middle_rank = width // 2, height // 2
        places = {
            "far": square_name(far_file, far_rank),
            "middle": square_name(middle_file, middle_rank),
            "late": area // 3 * 2 + 1 - (far_file + far_rank) % 2,
            "early": (width + height) // 4 * 2 - 1 + (middle_file + middle_rank) % 2,
        }
        for task in TASKS:
            board = f"--size {width}x{height} {wrap}".strip()
            name = f"{task.format(**places, own_rule=OWN_RULE.name)} {board} --leaper {piece}"
            words = [word.format(**places, own_rule=OWN_RULE) for word in task.split()]
            yield name, [*words, *board.split(), "--leaper", PIECES.get(piece, piece)]


@dataclass(order=True)
class Stretch:
    """A time without a look at the deadline, and the functions in which it was spent."""

    seconds: float = 0.0
    blame: str = ""


class Watch:
    """Times the stretches of this process, and samples its stack to say where they are."""

    def __init__(self, limit, report):
        self.longest = Stretch()
        self._began = self._last_look = time.monotonic()
        self._limit = limit
        self._report = report
        self._stacks = []
        check = Deadline.check

        def watched_check(deadline):
            self._end_a_stretch()
            check(deadline)

        Deadline.check = watched_check
        signal.signal(signal.SIGALRM, self._sample)
        signal.setitimer(signal.ITIMER_REAL, SECONDS_BETWEEN_SAMPLES, SECONDS_BETWEEN_SAMPLES)

    def finish(self, ending):
        signal.setitimer(signal.ITIMER_REAL, 0)
        self._end_a_stretch()
        self._report.send((ending, time.monotonic() - self._began, self.longest))
        os._exit(0)

    def _sample(self, _signal, frame):
        codes = [each.f_code for each, _ in traceback.walk_stack(frame)]
        ours = [code for code in reversed(codes) if f"cp_knight{os.sep}" in code.co_filename]
        self._stacks.append([f"{Path(code.co_filename).stem}.{code.co_name}" for code in ours])
        if time.monotonic() - self._began > self._limit + SECONDS_BEFORE_STOPPING:
            self.finish("stopped")

    def _end_a_stretch(self):
        now = time.monotonic()
        if now - self._last_look > self.longest.seconds:
            self.longest = Stretch(now - self._last_look, blame(self._stacks))
        self._last_look = now
        self._stacks = []


def blame(stacks):
    """The innermost calls that a third of the samples or more have in common."""
    calls = []
    enough = len(stacks) / 3
    while True:
        names = [stack[len(calls)] for stack in stacks if len(stack) > len(calls)]
        commonest = max(names, key=names.count, default=None)
        if not names or names.count(commonest) < enough:
            return " > ".join(calls[-4:])
        calls.append(commonest)
        stacks = [stack for stack in stacks if stack[: len(calls)] == calls]


def work(words, options, report):
    nowhere = os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, sys.stdout.fileno())
    os.dup2(nowhere, sys.stderr.fileno())
    if options.cpu:
        time.monotonic = time.process_time
    watch = Watch(options.limit, report)
    watch.finish(f"exit {main([*words, '--time-limit', str(options.limit)])}")


def run(words, options):
    """How a case ended, its seconds, and its longest stretch."""
    processes = multiprocessing.get_context("fork")
    results, report = processes.Pipe(duplex=False)
    process = processes.Process(target=work, args=(words, options, report))
    process.start()
    report.close()
    result = results.recv()
    process.join()
    return result


def seconds_to_import(module, cpu):
    """The least of a few tries, each in a new Python."""

    def now():
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime if cpu else time.monotonic()

    times = []
    for _ in range(3):
        began = now()
        subprocess.run([sys.executable, "-c", f"import {module}"], check=True)
        times.append(now() - began)
    return min(times)


def sweep(options):
    """Print each case that is 2 U late or more, and then the worst. True if the limits hold."""
    unit = seconds_to_import("ortools.sat.python.cp_model", options.cpu)
    start_up = seconds_to_import("cp_knight.cli.main", options.cpu)
    print(f"U is {unit:.2f} s, and start-up takes {start_up:.2f} s", flush=True)

    def shown(seconds):
        return f"{seconds:5.2f} s {seconds / unit:4.1f} U"

    overruns, stretches = [], []
    for name, words in cases():
        if not re.search(options.pattern, name):
            continue
        ending, seconds, stretch = run(words, options)
        # `compare` gives the whole limit to each of two engines.
        runs = 2 if words[0] == "compare" else 1
        overrun = max(start_up + seconds / runs - options.limit, 0)
        overruns.append((overrun, name))
        stretches.append((stretch.seconds, name))
        if options.all or max(overrun, stretch.seconds) >= 2 * unit:
            print(f"{shown(overrun)}  {name}: {ending}")
            print(f"    a stretch of {shown(stretch.seconds)} in {stretch.blame}", flush=True)
    if not overruns:
        sys.exit(f"no case matches {options.pattern}")

    late = sum(overrun > MOST_U * unit for overrun, _ in overruns)
    print(f"{late} of {len(overruns)} cases overran by more than {MOST_U} U")
    for words, (seconds, name) in (("overrun", max(overruns)), ("stretch", max(stretches))):
        print(f"worst {words}: {shown(seconds)}  {name}")
    return not late


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("pattern", nargs="?", default="", help="only cases whose names match this")
    parser.add_argument("--limit", type=float, default=1, help="the time limit (default 1)")
    parser.add_argument("--cpu", action="store_true", help="go by CPU time, on a busy machine")
    parser.add_argument("--all", action="store_true", help="print the punctual cases too")
    sys.exit(not sweep(parser.parse_args()))
