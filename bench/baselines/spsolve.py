"""spsolve.py NAME SIZE solves the chain of bench/NAME.odds in doubles, with no bound on the error.
It prints the number of unknowns, the answer, and the seconds that the solver alone took."""

# mypy: disable-error-code=import

import functools
import sys
import time
from typing import Any

import numpy
from scipy import sparse
from scipy.sparse.linalg import splu, spsolve

Problem = tuple[Any, Any, int]  # P and b of x = b + P x, and the start


def grid(size: int, dimensions: int) -> Problem:
    line = sparse.diags([1, 1], [-1, 1], shape=(size - 1, size - 1))
    arrows = functools.reduce(sparse.kronsum, [line] * dimensions) / (2 * dimensions)
    return arrows, numpy.ones(arrows.shape[0]), sum((size - 1) ** k for k in range(dimensions))


def scattered(size: int) -> Problem:
    i = numpy.arange(size)
    chances = numpy.concatenate([numpy.full(2 * size, 0.33), 0.33 * (i % 5 != 0)])
    targets = numpy.concatenate([2 * i + 1, i * i + 7, i + 1]) % size
    return sparse.csr_matrix((chances, (numpy.tile(i, 3), targets))), numpy.ones(size), 0


def ruin(size: int) -> Problem:
    """State a size + b has the chips a, b and size - a - b."""
    a, b = numpy.divmod(numpy.arange(size * size), size)
    playing = numpy.flatnonzero((a > 0) & (b > 0) & (a + b < size))
    moves = [sign * step for step in (1, size - 1, size) for sign in (1, -1)]
    arrows = sparse.diags([1 / 6] * 6, moves, shape=(size * size, size * size)).tocsr()[playing]
    won = arrows @ ((a + b == size) * a / size)
    return arrows[:, playing], won, int(numpy.searchsorted(playing, 39 * size + 70))


def main(name: str, size: int) -> None:
    if name in ("square", "cube"):
        arrows, side, start = grid(size, 2 if name == "square" else 3)
    else:
        arrows, side, start = {"scattered": scattered, "ruin": ruin}[name](size)
    system = (sparse.identity(len(side)) - arrows).tocsc()
    began = time.perf_counter()
    if name == "ruin":  # the best of SuperLU's settings for it
        answer = splu(system, "MMD_AT_PLUS_A", 0, options={"SymmetricMode": True}).solve(side)[start]
    else:
        answer = spsolve(system, side)[start]
    print(len(side), answer, time.perf_counter() - began)


main(sys.argv[1], int(sys.argv[2]))
