"""ICM on seeded synthetic fields."""

import random
from fractions import Fraction
from pathlib import Path

from harness import SCRATCH, duration, exactodds, heading, measure, memory, ratio, require, row, target

BUY_IN = 2000
HALF_A_CENT = 0.00501  # with room for the baseline's own error


def field(players: int, paid: int) -> tuple[Path, Path]:
    """Log-normal stacks, and prizes that fall as a power of the place."""
    generator = random.Random(players)
    stacks = [int(generator.lognormvariate(11, 0.8)) + 1 for _ in range(players)]
    weights = [place**-0.85 for place in range(1, paid + 1)]
    unit = BUY_IN * players / sum(weights)
    SCRATCH.mkdir(exist_ok=True)
    files = SCRATCH / f"stacks-{players}.txt", SCRATCH / f"payouts-{players}.txt"
    for path, numbers in zip(files, (stacks, [round(unit * weight) for weight in weights]), strict=True):
        path.write_text("".join(f"{number}\n" for number in numbers))
    return files


def large_fields() -> None:
    heading("ICM with proven bounds", "Players/paid", "To the cent", "Memory", "Baseline", "Ratio",
            "Ratio on one thread", "12 digits")
    plain = target("icm_plain")
    for players, paid in ((1000, 150), (10000, 1500)):
        stacks, payouts = field(players, paid)
        words: tuple[str | Path, ...] = ("icm", "--stacks", stacks, "--payouts", payouts)
        ours, theirs = exactodds(*words), measure([plain, stacks, payouts])
        pairs = zip(ours.results()[0]["items"], theirs.output.split(), strict=True)
        require(all(abs(float(item["decimal"]) - float(line)) < HALF_A_CENT for item, line in pairs),
                f"ICM of {players}")
        row(f"{players:,}/{paid:,}", duration(ours), memory(ours), duration(theirs),
            ratio(ours, theirs), ratio(exactodds(*words, "--threads", "1"), theirs),
            duration(exactodds(*words, "--digits", "12")))


def growth() -> None:
    heading("ICM as the field grows", "Players/paid", "To the cent", "Memory", "Ratio to a tenth of the field")
    tenth, whole = (exactodds("icm", "--stacks", stacks, "--payouts", payouts)
                    for stacks, payouts in (field(10000, 1500), field(100000, 15000)))
    row("100,000/15,000", duration(whole), memory(whole), ratio(whole, tenth))


def questions() -> None:
    jobs = {"A table of 9": ("icm", "--table", "1-9"), "A deal": ("icm", "--deal"),
            "An all-in with bounties": ("allin", "--shove", "1", "--call", "2", "--bounties", "100"),
            "30 digits": ("icm", "--digits", "30")}
    heading("Other questions of ICM", "Players/paid", *jobs)
    for players, paid in ((30, 10), (1518, 855)):
        stacks, payouts = field(players, paid)
        row(f"{players:,}/{paid:,}",
            *(duration(exactodds(*job, "--stacks", stacks, "--payouts", payouts))
              for job in jobs.values()))


def fractions() -> None:
    heading("ICM in exact fractions", "Players/paid", "Time")
    stacks, payouts = field(15, 15)
    ours = exactodds("icm", "--stacks", stacks, "--payouts", payouts, "--exact")
    paid = sum(Fraction(item["exact"]) for item in ours.results()[0]["items"])
    require(paid == sum(map(int, payouts.read_text().split())), "the pool of 15 players")
    row("15/15", duration(ours))


def certificates() -> None:
    heading("Verifying an ICM certificate", "Players/paid", "To the cent", "10 digits")
    stacks, payouts = field(1000, 150)
    certificate = SCRATCH / "icm.cert"
    times: list[str] = []
    for digits in ((), ("--digits", "10")):
        exactodds("icm", "--stacks", stacks, "--payouts", payouts, *digits, "--certificate",
                  certificate)
        times.append(duration(measure([target("exactodds-verify"), certificate])))
    row("1,000/150", *times)


def run() -> None:
    large_fields()
    growth()
    questions()
    fractions()
    certificates()
