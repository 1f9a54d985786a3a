"""Random values: long sums, pachinko days and dice."""

import math

from harness import BENCH, ROOT, SYSTEM_PYTHON, Timing, duration, exactodds, heading, measure, ratio, require, row

DICE = (
    "pmf(repeat(500, die(6)), 1750)",
    "sf(repeat(10^6, die(6)), 5 * 10^6)",
    "mean(highest(50, 100, die(10)))",
    "mean(highest(3, 6, explode(die(10))))",
    "chance(h[4] - h[0] == 4 for h in draw(5, [1..52]))",
    "ruin(10000, die([-1, 1]), 100)",
)


def poker() -> None:
    heading("Being ahead at video poker, to 12 digits", "Hands", "exactodds", "NumPy's FFT alone",
            "Ratio")
    for hands in (10**5, 10**6):
        ours = exactodds("run", BENCH / "poker.odds", "--set", f"hands={hands}")
        peer = measure([SYSTEM_PYTHON, BENCH / "baselines" / "fft.py", str(hands)])
        answer, seconds = peer.output.split()
        require(math.isclose(float(ours.results()[0]["decimal"]), float(answer), rel_tol=1e-6),
                f"{hands} hands")
        theirs = Timing(float(seconds), peer.mebibytes, answer)
        row(f"{hands:,}", duration(ours), duration(theirs), ratio(ours, theirs))


def pachinko() -> None:
    questions = ("ahead", "bad_day", "broke")
    heading("Pachinko sessions of the `st` example", "Spins", *(f"`{name}`" for name in questions))
    lines = (ROOT / "examples" / "st.odds").read_text().splitlines()
    model = "\n".join(line for line in lines if not line.startswith(("show", "claim")))
    for spins in (2000, 40000):
        row(f"{spins:,}", *(duration(exactodds("run", "-", "--set", f"spins={spins}",
                                               stdin=f"{model}\nshow {name}"))
                            for name in questions))


def dice() -> None:
    heading("Dice and cards", "Question", "Time")
    for question in DICE:
        row(f"`{question}`", duration(exactodds("eval", question)))


def run() -> None:
    poker()
    pachinko()
    dice()
