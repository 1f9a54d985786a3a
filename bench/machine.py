"""Loops and recursion beside CPython, and the time that it takes to refuse an endless game."""

import functools
import math
import sys
from collections.abc import Callable
from fractions import Fraction

from harness import duration, exactodds, heading, in_process, memory, ratio, require, row


def triangles() -> float:
    sides = range(1, 201)
    return sum(max(a, b) if a * a + b * b > c * c else 0
               for a in sides for b in sides for c in sides)


def calls() -> float:
    pays = [0, 5, 0, 1, 20, 0, 2]

    def prize(a: int, b: int) -> int:
        return pays[(a * b) % 7] if a != b else -1

    return sum(prize(a, b) for a in range(1, 1501) for b in range(1, 1501))


def fractions() -> float:
    return float(sum(Fraction(a, a + b) for a in range(1, 301) for b in range(1, 301)))


def dice() -> float:
    @functools.cache
    def ways(n: int, s: int) -> int:
        if s < n or s > 6 * n:
            return 0
        return 1 if n == 0 else sum(ways(n - 1, s - d) for d in range(1, 7))

    return float(ways(400, 1200) / 6**400)


JOBS: dict[str, tuple[str, Callable[[], float]]] = {
    "8,000,000 turns on integers": (
        "show sum(if a*a + b*b > c*c then max(a, b) else 0\n"
        " for a in 1..200, b in 1..200, c in 1..200)", triangles),
    "2,250,000 calls that read a list": (
        "pays = [0, 5, 0, 1, 20, 0, 2]\nprize(a, b) = if a != b then pays[mod(a*b, 7)] else -1\n"
        "show sum(prize(a, b) for a in 1..1500, b in 1..1500)", calls),
    "90,000 fractions added": ("show sum(a / (a + b) for a in 1..300, b in 1..300)", fractions),
    "a recursion over 400 dice": (
        "ways(n, s) = if s < n or s > 6*n then 0 else if n == 0 then 1 else "
        "sum(ways(n - 1, s - d) for d in 1..6)\nshow ways(400, 1200) / 6^400", dice),
}

ENDLESS = {
    "two arrows, steered by `rates[min(n, 2)]`":
        "rates = [1/2, 1/3, 1/4]\nstate s(n) { rates[min(n, 2)] -> s(n + 1); else -> stop }\n"
        "show mean(s(0), steps)",
    "five arrows, on a plane":
        "state s(x, y) { 1/4 -> s(x + 1, y); 1/4 -> s(x - 1, y); 1/4 -> s(x, y + 1)\n"
        " 1/5 -> s(x, y - 1); else -> stop }\nshow mean(s(0, 0), steps)",
}


def run() -> None:
    sys.setrecursionlimit(10_000)
    heading("Loops and recursion", "Job", "exactodds", "CPython, without starting", "Ratio")
    for name, (sheet, peer) in JOBS.items():
        ours, theirs = exactodds("run", "-", stdin=sheet), in_process(peer)
        require(math.isclose(float(ours.results()[0]["decimal"]), float(theirs.output)), name)
        row(name, duration(ours), duration(theirs), ratio(ours, theirs))
    heading("Refusing an endless game", "Game", "Time", "Memory")
    for name, sheet in ENDLESS.items():
        ours = exactodds("run", "-", stdin=sheet, statuses=(3,))
        row(name, duration(ours), memory(ours))
