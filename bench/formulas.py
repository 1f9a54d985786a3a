"""Formulas in unknown rates, beside PARI/GP's linear algebra over rational functions."""

from fractions import Fraction

from harness import duration, exactodds, heading, measure, ratio, require, row

SHEET = """unknown p, q, c
assume 0 < p <= 1, 0 < q <= 1
state level(m) {{
  if m == {top} {{ stop }}
  yen += c * (m + 1)
  (if 2 * m < {top} then p else q) -> level(m + 1)
  else -> level(max(0, m - 1))
}}
show mean(level(0), yen)
"""

IN_GP = """top = {top}; M = matid(top);
for(m = 0, top - 1, r = if(2 * m < top, p, q); if(m + 1 < top, M[m + 1, m + 2] -= r); \
M[m + 1, max(1, m)] -= 1 - r);
x = matsolve(M, vectorv(top, i, c * i))[1];
print(substvec(x, [p, q, c], [1/2, 2/5, 3]))
"""


def run() -> None:
    heading("A ladder's mean in three unknowns", "Levels", "exactodds", "PARI/GP `matsolve`", "Ratio")
    for top in (12, 30):
        ours = exactodds("run", "-", stdin=SHEET.format(top=top))
        theirs = measure(["gp", "-q", "-f", "-s", "2G"], IN_GP.format(top=top))
        sheet = f"p = 1/2; q = 2/5; c = 3\nshow {ours.results()[0]['formula']}"
        value = exactodds("run", "-", "--exact", stdin=sheet).results()[0]["exact"]
        require(Fraction(value) == Fraction(theirs.output.strip()), f"ladder of {top}")
        row(str(top), duration(ours), duration(theirs), ratio(ours, theirs))
