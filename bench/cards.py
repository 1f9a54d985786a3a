"""Poker hands, beside the verifier's plain count of every board."""

from harness import SCRATCH, duration, exactodds, heading, measure, memory, ratio, require, row, target

WIDE = "22+,A2s+,K2s+,Q2s+,J3s+,T5s+,95s+,85s+,74s+,64s+,53s+,43s,A2o+,K2o+,Q8o+,J8o+,T8o+,98o,87o"
SHOWDOWNS = {
    "AsKs, QdQc": ("AsKs", "QdQc"),
    "AA, a random hand": ("AA", "random"),
    "K9o, a range of 55%": ("K9o", WIDE),
    "AA, KK, QQ": ("AA", "KK", "QQ"),
    "two ranges on a flop": ("TT+,AJs+,KQs,AQo+", WIDE, "--board", "Qh7h2c"),
    "two Omaha hands": ("AsKsQdJd", "8h8c7h6c"),
}
NINE = ("--stacks", "31;12;8;25;17;40;6;14;21", "--blinds", "0.5/1", "--bb-ante", "1")
PRIZES = ("--payouts", "30;20;14;10;8;6;5;4;3")


def showdowns() -> None:
    heading("Equities", "Hands", "Time", "Plain count", "Ratio")
    SCRATCH.mkdir(exist_ok=True)
    certificate = SCRATCH / "cards.cert"
    verifier = target("exactodds-verify")
    for name, hands in SHOWDOWNS.items():
        exactodds("equity", *hands, "--certificate", certificate)
        ours, plain = exactodds("equity", *hands), measure([verifier, certificate])
        require(plain.output.startswith("Valid"), name)
        row(name, duration(ours), duration(plain), ratio(ours, plain))


def decisions() -> None:
    jobs = {
        "calling ranges against 55%": ("allin", *NINE, *PRIZES, "--bounties", "2", "--sb", "8", "--bb", "9",
                                       "--shove", "8", "--call", "9", "--range", WIDE),
        "push or fold, heads-up": ("pushfold", "--stacks", "13;13", "--blinds", "0.5/1"),
        "push or fold, nine players under ICM": ("pushfold", *NINE, *PRIZES),
    }
    heading("Decisions in poker", "Job", "Time", "Memory")
    for name, job in jobs.items():
        ours = exactodds(*job)
        row(name, duration(ours), memory(ours))


def run() -> None:
    showdowns()
    decisions()
