"""Timing whole processes, and printing the figures as Markdown."""

import json
import os
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

BENCH = Path(__file__).resolve().parent
ROOT = BENCH.parent
SCRATCH = ROOT / "build" / "bench"
PROGRAM = ROOT / "build" / "exactodds"
SYSTEM_PYTHON = "/usr/bin/python3"  # which has the system's SciPy
MOST_RUNS = 9
SECONDS_PER_COMMAND = 3.0

Words = Sequence[str | Path]


@dataclass(frozen=True)
class Timing:
    seconds: float
    mebibytes: float
    output: str

    def results(self) -> Any:
        return json.loads(self.output)["results"]


def run_once(command: Words, stdin: str, statuses: Sequence[int]) -> Timing:
    with tempfile.TemporaryFile("w+") as given, tempfile.TemporaryFile("w+") as out:
        given.write(stdin)
        given.seek(0)
        with tempfile.NamedTemporaryFile("r") as peak:
            # A child of this script would start with the script's own peak memory.
            measured: Words = ["time", "--quiet", "--format=%M", "--output", peak.name, *command]
            began = time.perf_counter()
            done = subprocess.run(measured, stdin=given, stdout=out, stderr=subprocess.PIPE)
            seconds = time.perf_counter() - began
            if done.returncode not in statuses:
                sys.exit(f"{shlex.join(map(str, command))}: {os.fsdecode(done.stderr)}")
            out.seek(0)
            return Timing(seconds, int(peak.read()) / 1024, out.read())


def fastest(run: Callable[[], Timing]) -> Timing:
    """Of as many runs as fit in a few seconds."""
    runs = [run()]
    while len(runs) < MOST_RUNS and sum(one.seconds for one in runs) < SECONDS_PER_COMMAND:
        runs.append(run())
    return min(runs, key=lambda one: one.seconds)


def measure(command: Words, stdin: str = "", statuses: Sequence[int] = (0,)) -> Timing:
    return fastest(lambda: run_once(command, stdin, statuses))


def in_process(work: Callable[[], float]) -> Timing:
    """A peer's computation alone; its memory is not measured."""
    def run() -> Timing:
        began = time.perf_counter()
        answer = work()
        return Timing(time.perf_counter() - began, 0, repr(answer))

    return fastest(run)


def exactodds(*words: str | Path, stdin: str = "", statuses: Sequence[int] = (0,)) -> Timing:
    return measure([PROGRAM, *words, "--format", "json"], stdin, statuses)


def target(name: str) -> Path:
    """Builds a program that CMakeLists.txt leaves out of the usual build."""
    build = PROGRAM.parent
    subprocess.run(["cmake", "--build", build, "--target", name], check=True, stdout=sys.stderr)
    return build / name


def require(agree: bool, what: str) -> None:
    """A time counts only beside the right answer."""
    if not agree:
        sys.exit(f"the answers differ: {what}")


def heading(title: str, *columns: str) -> None:
    print(f"\n## {title}\n")
    row(*columns)
    print("|---" * len(columns) + "|")


def row(*cells: str) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def duration(timing: Timing) -> str:
    return f"{timing.seconds:.3g} s" if timing.seconds >= 0.1 else f"{timing.seconds * 1000:.2g} ms"


def memory(timing: Timing) -> str:
    return f"{timing.mebibytes:.0f} MiB"


def ratio(ours: Timing, theirs: Timing) -> str:
    return f"{ours.seconds / theirs.seconds:.2g}"
