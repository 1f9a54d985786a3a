"""Small calls of the Python package, beside the same calls in C."""

import subprocess
import sys
import timeit
import zipfile
from importlib import import_module

from harness import PROGRAM, SCRATCH, heading, require, row, run_once, target

CALLS = {
    "xo_calc_eval": ('eval("1/4 + 1/8").decimal', "0.375"),
    "xo_calc_tail": ('binom_cdf(5000, 10000, "1/2").decimal', "0.503989323070"),
    "xo_calc_icm": ("icm([5000, 3000, 2000], [50, 30, 20])[0].decimal", "38.3928571429"),
}
REPEATS = 1000
ROUNDS = 5


def run() -> None:
    subprocess.run(["scripts/wheel"], check=True, stdout=sys.stderr)
    with zipfile.ZipFile(next((PROGRAM.parent / "wheel").glob("*.whl"))) as wheel:
        wheel.extractall(SCRATCH / "wheel")
    sys.path.insert(0, str(SCRATCH / "wheel"))
    names = vars(import_module("exactodds"))
    program = target("library_calls")
    lines = [line for _ in range(ROUNDS) for line in run_once([program], "", (0,)).output.splitlines()]
    heading("Calls from Python", "Call", "Python", "C", "Difference")
    for name, (call, answer) in CALLS.items():
        require(str(eval(call, names)) == answer, call)
        ours = min(timeit.repeat(call, globals=names, number=REPEATS, repeat=ROUNDS)) / REPEATS
        in_c = min(float(line.split("\t")[1]) for line in lines if line.startswith(f"`{name}`"))
        row(f"`{call}`", *(f"{seconds * 1e6:.0f} µs" for seconds in (ours, in_c, ours - in_c)))
