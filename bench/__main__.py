"""Runs the groups of benchmarks named as arguments, or all of them."""

import sys
from collections.abc import Callable

import analysis
import cards
import certificates
import chains
import commands
import formulas
import growth
import icm
import library
import machine
import policies
import prism
import rounded
import series
import sessions
import tables
import tails

import python

GROUPS: dict[str, Callable[[], None]] = {
    "analysis": analysis.run,
    "cards": cards.run,
    "certificates": certificates.run,
    "chains": chains.run,
    "commands": commands.run,
    "formulas": formulas.run,
    "growth": growth.run,
    "icm": icm.run,
    "library": library.run,
    "machine": machine.run,
    "policies": policies.run,
    "prism": prism.run,
    "python": python.run,
    "rounded": rounded.run,
    "series": series.run,
    "sessions": sessions.run,
    "tables": tables.run,
    "tails": tails.run,
}

if unknown := set(sys.argv[1:]) - set(GROUPS):
    sys.exit(f"no group is named {unknown.pop()}; there are: {' '.join(GROUPS)}")
sys.set_int_max_str_digits(0)
for name in sys.argv[1:] or GROUPS:
    GROUPS[name]()
