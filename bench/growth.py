"""Each kind of job at a large size and at ten times that: neither time nor memory may outrun it."""

from collections.abc import Callable
from dataclasses import dataclass

from harness import Timing, duration, exactodds, heading, memory, ratio, require, row


@dataclass(frozen=True)
class Job:
    name: str
    size: int
    sheet: Callable[[int], str]
    answer: Callable[[int], int]


JOBS = [
    Job("definitions in a sheet", 20_000,
        lambda n: "".join(f"x{k} = {k}\n" for k in range(n)) + f"show x{n - 1}",
        lambda n: n - 1),
    Job("claims in a sheet", 10_000,
        lambda n: "".join(f"x{k} = {k} / 2\nclaim x{k} ~ {k / 2}\n" for k in range(n)) + "show 1",
        lambda n: 1),
    Job("items of a typed list", 100_000,
        lambda n: f"show sum([{', '.join(map(str, range(n)))}])",
        lambda n: n * (n - 1) // 2),
    Job("items sorted", 100_000,
        lambda n: f"show sort([mod(7919 * k, {n}) for k in 1..{n}])[{n // 2}]",
        lambda n: n // 2),
    Job("turns of a loop", 1_000_000,
        lambda n: f"show sum(mod(k, 2) for k in 1..{n})",
        lambda n: n // 2),
    Job("depth of a recursion", 15_000,
        lambda n: f"f(k) = if k == 0 then 0 else f(k - 1) + 1\nshow f({n})",
        lambda n: n),
    Job("states in a row", 100_000,
        lambda n: f"state s(k) {{ if k == {n} {{ stop }}; 1/2 -> s(k + 1); else -> s(k) }}\n"
                  "show mean(s(0), steps)",
        lambda n: 2 * n),
    Job("levels of a ladder", 10_000,
        lambda n: f'show refine_tries(0, {n}, 1/2, "down")',
        lambda n: n * (n + 1)),
    Job("steps of play", 100_000,
        lambda n: "state s(k) { 1 -> s(mod(k + 1, 1000)) }\n" f"show after(s(0), {n}, s(0))",
        lambda n: 1),
]


def timed(job: Job, size: int) -> Timing:
    timing = exactodds("run", "-", stdin=job.sheet(size))
    require(float(timing.results()[0]["decimal"]) == job.answer(size), f"{job.name}: {size}")
    return timing


def run() -> None:
    heading("Ten times the size", "Job", "Size", "Time", "Memory", "Time at ten times",
            "Memory at ten times", "Ratio of times")
    for job in JOBS:
        small, large = timed(job, job.size), timed(job, 10 * job.size)
        row(job.name, f"{job.size:,}", duration(small), memory(small), duration(large),
            memory(large), ratio(large, small))
