"""Models from the Quantitative Verification Benchmark Set, which are not part of the project."""

import os
from pathlib import Path

from harness import duration, exactodds, heading, memory, row

CASES: list[tuple[str, str, str]] = [
    ("dtmc/brp/brp.prism", "N=64,MAX=5", "P=? [ F s=5 ]"),
    ("dtmc/crowds/crowds.prism", "TotalRuns=6,CrowdSize=5", "P=? [ F observe0>1 ]"),
    ("mdp/consensus/consensus.2.prism", "K=16", 'Pmax=? [ F "finished" & !"agree" ]'),
    ("dtmc/nand/nand.prism", "N=20,K=1", "P=? [ F s=4 & z/N<0.1 ]"),
    ("dtmc/haddad-monmege/haddad-monmege.pm", "N=300,p=0.7", 'P=? [ F "Target" ]'),
    ("dtmc/herman/herman.11.prism", "", 'filter(max, R=? [ F "stable" ], "init")'),
    ("dtmc/herman/herman.15.prism", "", 'filter(max, R=? [ F "stable" ], "init")'),
    ("mdp/consensus/consensus.6.prism", "K=2", 'Pmax=? [ F "finished" & !"agree" ]'),
    ("mdp/wlan/wlan.5.prism", "COL=0", 'R{"cost"}min=? [ F s1=12 & s2=12 ]'),
]

LONG_HORIZONS: list[tuple[str, str, str]] = [
    ("mdp/consensus/consensus.2.prism", "K=16", 'Pmax=? [ F<=1000000 "finished" & !"agree" ]'),
    ("dtmc/haddad-monmege/haddad-monmege.pm", "N=20,p=0.7", 'P=? [ F<=1000000 "Target" ]'),
    ("mdp/resource-gathering/resource-gathering.pm", "B=1000000,GOLD_TO_COLLECT=0,GEM_TO_COLLECT=0",
     'R{"rew_gold"}max=? [ C<=B ]'),
]


def table(title: str, folder: Path, cases: list[tuple[str, str, str]], *options: str) -> None:
    heading(title, "Model", "Constants", "Property", "Time", "Memory")
    for model, constants, question in cases:
        given = ["--const", constants] if constants else []
        ours = exactodds("prism", folder / model, "--property", question, *options, *given)
        row(Path(model).stem, constants, f"`{question}`", duration(ours), memory(ours))


def run() -> None:
    folder = os.environ.get("PRISM_MODELS")
    if not folder:
        print("\nSkipping the PRISM models: set PRISM_MODELS to the folder with dtmc/ and mdp/.")
        return
    table("PRISM models, in exact fractions", Path(folder), CASES, "--exact")
    table("PRISM models over a million steps, to 12 digits", Path(folder), LONG_HORIZONS)
