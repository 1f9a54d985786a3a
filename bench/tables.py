"""Large tables: their time, their memory as the rows grow, and the work that rows share."""

import json
from decimal import ROUND_HALF_UP, Context, Decimal
from math import comb

from harness import PROGRAM, duration, exactodds, heading, measure, memory, ratio, require, row

DIGITS = 30
TAILS = 100
SHEET = f"table binom_sf(k, n, 1/319.7) for n in 101..{{last}}, k in 0..{TAILS - 1}"

ONE_CHAIN = {
    "`mean` from each of 1,999 starts": (
        "state s(n) { if n == 0 or n == 2000 { stop }; 49% -> s(n + 1); else -> s(n - 1) }",
        "mean(s(k), steps) for k in 1..1999"),
    "`reach` within each of 2,000 horizons": (
        "state w(x) { if x == 200 { stop }; 70% -> w(x + 1); else -> w(max(0, x - 1)) }",
        "reach(w(0), stop, within = n) for n in 1..2000"),
}


def tail(k: int, n: int) -> Decimal:
    """The chance of more than k hits, summed in whole numbers."""
    at_most = sum(comb(n, j) * 10**j * 3187**(n - j) for j in range(k + 1))
    return Context(DIGITS, ROUND_HALF_UP).divide(Decimal(3197**n - at_most), Decimal(3197**n))


def one_chain() -> None:
    heading("A table of one chain", "Cells", "As a table", "As a list", "Ratio")
    for name, (states, cells) in ONE_CHAIN.items():
        table = exactodds("run", "-", stdin=f"{states}\ntable {cells}")
        listed = exactodds("run", "-", stdin=f"{states}\nshow [{cells}]")
        rows = json.loads(table.output)["tables"][0]["rows"]
        require([cells[1]["decimal"] for cells in rows] ==
                [item["decimal"] for item in listed.results()[0]["items"]], name)
        row(name, duration(table), duration(listed), ratio(table, listed))


def run() -> None:
    one_chain()
    heading(f"A table of binomial tails at {DIGITS} digits, as CSV", "Tails", "Time", "Memory")
    for count in (10**5, 10**6):
        sheet = SHEET.format(last=100 + count // TAILS)
        ours = measure([PROGRAM, "run", "-", "--digits", str(DIGITS), "--format", "csv"], sheet)
        lines = ours.output.splitlines()[1:]
        require(len(lines) == count, "the number of rows")
        for line in lines[::count // 50 + 1]:
            n, k, value = line.split(",")
            require(Decimal(value) == tail(int(k), int(n)), line)
        row(f"{count:,}", duration(ours), memory(ours))
