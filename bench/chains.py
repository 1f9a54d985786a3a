"""Sheets and chains."""

import math
from fractions import Fraction

from harness import (
    BENCH,
    ROOT,
    SYSTEM_PYTHON,
    Timing,
    duration,
    exactodds,
    heading,
    measure,
    memory,
    ratio,
    require,
    row,
    target,
)


def articles() -> None:
    heading("Article sheets", "Sheet", "Time")
    row("`eval 1`, the cost of starting", duration(exactodds("eval", "1")))
    for name in ("symphogear", "idolmaster", "refine", "icm", "bounty"):
        row(name, duration(exactodds("run", ROOT / "examples" / f"{name}.odds", statuses=(0, 1))))


def ladders() -> None:
    heading("An exact ladder on the general engine", "Levels", "exactodds", "Baseline", "Its time",
            "Ratio")
    by_hand = target("ladder")
    in_gp = "top = 1000;\n" + (BENCH / "baselines" / "ladder.gp").read_text()
    for levels, name, theirs in (
        (1000, "PARI/GP `matsolve`", measure(["gp", "-q", "-f", "-s", "2G"], in_gp)),
        (1000, "the recurrence in C", measure([by_hand, "1000"])),
        (10000, "the recurrence in C", measure([by_hand, "10000"])),
    ):
        ours = exactodds("run", BENCH / "ladder.odds", "--exact", "--set", f"top={levels}")
        require(ours.results()[0]["exact"] == theirs.output.strip(), f"ladder of {levels}")
        row(f"{levels:,}", duration(ours), name, duration(theirs), ratio(ours, theirs))


def scaling() -> None:
    heading("A chain with three arrows a state, to 12 digits", "States", "Time", "Memory")
    for states in (10**5, 10**6, 10**7):
        ours = exactodds("run", BENCH / "million.odds", "--set", f"top={states}")
        row(f"{states:,}", duration(ours), memory(ours))


def wide() -> None:
    heading("Wide chains, to 12 digits", "Chain", "States", "exactodds", "Its memory",
            "SciPy's solver alone", "Ratio")
    for name, size in (("square", 300), ("cube", 24), ("scattered", 6007), ("ruin", 300),
                       ("ruin", 1287)):
        ours = exactodds("run", BENCH / f"{name}.odds", "--set", f"size={size}")
        peer = measure([SYSTEM_PYTHON, BENCH / "baselines" / "spsolve.py", name, str(size)])
        states, answer, seconds = peer.output.split()
        require(math.isclose(float(ours.results()[0]["decimal"]), float(answer), rel_tol=1e-8), name)
        theirs = Timing(float(seconds), peer.mebibytes, answer)
        row(name, f"{int(states):,}", duration(ours), memory(ours), duration(theirs),
            ratio(ours, theirs))


def brackets() -> None:
    heading("Brackets on Star Force", "Question", "Time", "Width over value")
    model = (ROOT / "examples" / "starforce.odds").read_text().split("\nshow ")[0]
    for question in ("cdf(best, money, 1000)", "quantile(best, money, 90%)"):
        ours = exactodds("run", "-", stdin=f"{model}\nshow {question}", statuses=(0, 3))
        lower, upper = (Fraction(ours.results()[0][end]) for end in ("lower", "upper"))
        row(f"`{question}`", duration(ours), f"{float((upper - lower) / lower):.1e}")


def run() -> None:
    articles()
    ladders()
    scaling()
    wide()
    brackets()
