"""Each command and format on a small input, a large one and ten times that, and the costly kinds of
question that no other group has."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from harness import PROGRAM, ROOT, SCRATCH, Timing, duration, exactodds, heading, measure, memory, require, row

FORMATS = ("text", "csv", "json", "markdown", "latex", "html")
SMALL = 10
DATA = SCRATCH / "data.csv"


@dataclass(frozen=True)
class Job:
    name: str
    size: int
    words: Callable[[int], list[str]]
    sheet: Callable[[int], str]
    shows: Callable[[int], str]  # what a right and whole report holds


def machines(count: int) -> str:
    DATA.write_text("name,odds,balls,border\n" + "".join(
        f"m{k},{100 + k % 300},{1400 + k},{250 * (100 + k % 300) / (1400 + k) + 1e-9:.3f}\n"
        for k in range(1, count + 1)))
    return ""


def ladder(levels: int) -> str:
    DATA.write_text(f"method,level,success,failure,cost\nplain,0-{levels},30%,reset,2.5\n"
                    f"sky,0-{levels},50%,down,22.5\nsure,0-{levels},50%,stay,1\n")
    return ""


def sevenths(count: int) -> str:
    return f"{count / 7:.12g}"[:10]


def of_sheet(name: str, size: int, form: str, sheet: Callable[[int], str],
             shows: Callable[[int], str]) -> Job:
    return Job(name, size, lambda _: ["run", "-", "--format", form], sheet, shows)


def audit(form: str) -> Job:
    words = ["audit", str(DATA), "--check", "border = 250 * odds / balls", "--format", form]
    return Job(f"rows of `audit`, {form}", 10_000, lambda _: words, machines, lambda _: "hold")


JOBS = [
    *(of_sheet(f"rows of a table, {form}", 100_000, form,
               lambda n: f"table k / 7 for k in 1..{n}", sevenths) for form in FORMATS),
    *(audit(form) for form in FORMATS),
    *(of_sheet(f"points of a plot, {form}", 1_000, form,
               lambda n: f"plot hits = binom_cdf(3, k, 1/319.7) for k in 1..{n}", lambda _: "hits")
      for form in ("text", "svg")),
    of_sheet("rows that `read` gives one by one", 10_000, "text",
             lambda n: machines(n) + f'show sum(read("{DATA}", "balls")[k] for k in 0..{n - 1})',
             lambda n: str(1400 * n + n * (n + 1) // 2)),
    Job("levels of `refine`", 100, lambda n: ["refine", str(DATA), "--from", "0", "--to", str(n)],
        ladder, lambda n: str(2 * n)),
    Job("states of `--graph`", 1_000, lambda _: ["run", "-", "--graph", "s(0)"],
        lambda n: f"state s(k) {{ if k == {n} {{ stop }}; 1/2 -> s(k + 1); else -> s(0) }}",
        lambda n: f"s({n - 1})"),
    Job("digits of `eval`", 100_000, lambda n: ["eval", "exp(1/3)", "--digits", str(n)],
        lambda _: "", lambda _: f"{math.exp(1 / 3):.12f}"[:8]),
    of_sheet("proofs", 100, "text",
             lambda n: "".join(f"prove sum({j} * k for k in 1..n) == {j} * n * (n + 1) / 2 "
                               "for n in 0..inf\n" for j in range(n)), lambda _: "proved"),
]

TIES = [
    "clopper_pearson(30, 100, 5%)[0] == 1 - clopper_pearson(70, 100, 5%)[1]",
    "sum(1/(2^n + 1) for n in 0..inf) == 1/2 + sum(1/(2^n + 1) for n in 1..inf)",
    "sum(log(k) for k in 1..1000) == log(factorial(1000))",
]

ENDLESS_WALK = """state won { stop }
state w(x) { if x == 0 { 1 -> won } else { 1% -> stop; 49.5% -> w(x + 1); else -> w(x - 1) } }
show reach(w(5), won)"""


def timed(job: Job, size: int) -> Timing:
    timing = measure([PROGRAM, *job.words(size)], job.sheet(size))
    require(job.shows(size) in timing.output, f"{job.name}: {size}")
    return timing


def run() -> None:
    SCRATCH.mkdir(exist_ok=True)
    heading("Commands and formats", "Job", f"Time of {SMALL}", "Size", "Time", "Time at ten times",
            "Memory at ten times")
    for job in JOBS:
        small, large, larger = (timed(job, size) for size in (SMALL, job.size, 10 * job.size))
        row(job.name, duration(small), f"{job.size:,}", duration(large), duration(larger),
            memory(larger))

    heading("Other commands", "Command", "Time")
    for words in (["functions"], ["help", "binom_cdf"], ["example", "gacha"],
                  ["prism", "examples/die.prism", "--property", "P=? [ F face=6 ]"]):
        command = [word.replace("examples", str(ROOT / "examples")) for word in words]
        row(f"`{' '.join(words[:2])}`", duration(measure([PROGRAM, *command])))

    heading("Questions with no end", "Question", "Time")
    walk = exactodds("run", "-", stdin=ENDLESS_WALK)
    root = (1 - math.sqrt(1 - 0.99**2)) / 0.99  # of r = 0.495 (r^2 + 1)
    require(math.isclose(float(walk.results()[0]["decimal"]), root**5), "the endless walk")
    row("`reach` on an endless walk, by a cut-off", duration(walk))
    for tie in TIES:
        row(f"`{tie}`, undecided", duration(exactodds("eval", tie, statuses=(3,))))
