"""Calls of the C library, without the start of a process."""

from harness import Timing, duration, heading, row, run_once, target


def run() -> None:
    heading("Calls of the library", "Call", "Time")
    for line in run_once([target("library_calls")], "", (0,)).output.splitlines():
        name, seconds = line.split("\t")
        row(name, duration(Timing(float(seconds), 0, "")))
