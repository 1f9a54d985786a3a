"""Rounded inputs: what an audit pays for them, and extremes inside a box."""

import json
import random
import tempfile
from fractions import Fraction

from harness import duration, exactodds, heading, ratio, require, row

INPUTS = "x = [between(0, 1) for i in 0..9]\n"
RANGES = {
    "range(product(x[i]^(i + 1) * (1 - x[i]) for i in 0..9))[1]":
        Fraction(1, 11**11),  # k^k / (k + 1)^(k + 1) telescopes
    "range(1 + sum((x[i] - x[i + 1] / 2)^2 for i in 0..8) + (x[9] - 0.3)^2)[0]": Fraction(1),
}


def slot_table(rows: int) -> str:
    """Odds of 65536/k, all correctly rounded."""
    draws = random.Random(1)
    counts = [(draws.randint(180, 300), draws.randint(120, 280)) for _ in range(rows)]
    return "big,reg,both\n" + "".join(
        f"{65536 / a:.1f},{65536 / b:.1f},{65536 / (a + b):.1f}\n" for a, b in counts)


def run() -> None:
    heading("Auditing slot odds", "Rows", "Inputs as rounded", "As exact", "Ratio")
    for rows in (64, 10000):
        with tempfile.NamedTemporaryFile("w", suffix=".csv") as table:
            table.write(slot_table(rows))
            table.flush()
            words = ("audit", table.name, "--check", "both = 1 / (1/big + 1/reg)")
            ours = exactodds(*words)
            exact = exactodds(*words, "--unrounded", "all", statuses=(0, 1))
        verdicts = {claim["verdict"] for claim in json.loads(ours.output)["claims"]}
        require(verdicts <= {"holds", "consistent"}, "correctly rounded rows")
        row(f"{rows:,}", duration(ours), duration(exact), ratio(ours, exact))
    heading("An extreme inside a box of ten inputs", "Question", "Time")
    for question, expected in RANGES.items():
        ours = exactodds("run", "-", stdin=f"{INPUTS}show {question}")
        found = Fraction(ours.results()[0]["decimal"])
        require(abs(found / expected - 1) < Fraction(1, 10**11), question)
        row(f"`{question}`", duration(ours))
