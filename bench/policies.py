"""Best policies of large sheets."""

from harness import BENCH, duration, exactodds, heading, memory, row


def run() -> None:
    heading("Best policies, to 12 digits", "Sheet", "Size", "Time", "Memory")
    for name, size in (("steered_walk", "n=200"), ("pity", "top=300"), ("pig", "goal=500")):
        ours = exactodds("run", BENCH / f"{name}.odds", "--set", size)
        row(name, size, duration(ours), memory(ours))
