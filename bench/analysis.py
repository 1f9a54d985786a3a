"""Series, limits, integrals and statistics beside mpmath and PARI/GP, whose digits are unproven.

Each time is that of one first call in a new process, without the start of that process.
"""

import subprocess
from decimal import Decimal, InvalidOperation
from typing import NamedTuple

from harness import SYSTEM_PYTHON, Timing, Words, duration, fastest, heading, ratio, row, target

MOST_SECONDS = 10
IN_MPMATH = """from mpmath import *
from time import perf_counter
mp.dps = {digits}
began = perf_counter()
value = {call}
print(value, perf_counter() - began, sep="\\t")
"""
IN_GP = """default(realprecision, {digits})
began = getwalltime(); value = 1. * ({call}); took = getwalltime() - began;
printf("%.{digits}g\\t%.3f", value, took / 1000)
"""


class Case(NamedTuple):
    ours: str
    mpmath: str
    gp: str = ""
    long: bool = False  # it is timed at 1,000 digits too


CASES = [
    Case("1/7", ""),
    Case("sum(log(n)/n^3 for n in 1..inf)", "nsum(lambda n: log(n)/n**3, [1, inf], method='e')",
         "sumnum(n=1, log(n)/n^3)", True),
    Case("sum(log(n)^2/n^2 for n in 1..inf)",
         "nsum(lambda n: log(n)**2/n**2, [1, inf], method='e')", "sumnum(n=1, log(n)^2/n^2)"),
    Case("sum(1/(n*log(n)^2) for n in 2..inf)", "nsum(lambda n: 1/(n*log(n)**2), [2, inf])",
         "sumnum(n=2, 1/(n*log(n)^2))", True),
    Case("sum(1/n - log(1 + 1/n) for n in 1..inf)", "nsum(lambda n: 1/n - log(1+1/n), [1, inf])",
         "sumnum(n=1, 1/n - log1p(1/n))", True),
    Case("sum(sin(n)/n for n in 1..inf)", "nsum(lambda n: sin(n)/n, [1, inf])", "", True),
    Case("sum(sin(1/sqrt(n))/n for n in 1..inf)", "nsum(lambda n: sin(1/sqrt(n))/n, [1, inf])",
         "sumnum(n=1, sin(1/sqrt(n))/n)"),
    Case("sum(harmonic(k)/(k + 1)^5 for k in 0..inf)",
         "nsum(lambda k: harmonic(k)/(k+1)**5, [0, inf])", "sumnum(k=1, (psi(k+1)+Euler)/(k+1)^5)"),
    Case("sum(1/(n^2 + 9) for n in -inf..inf)", "nsum(lambda n: 1/(n**2+9), [-inf, inf])",
         "1/9 + 2*sumnumrat(1/(n^2+9), 1)", True),
    Case("sum(1/n^n for n in 1..inf)", "nsum(lambda n: n**-n, [1, inf])", "suminf(n=1, 1./n^n)",
         True),
    Case("sum(1/2^(n^2) for n in 0..inf)", "nsum(lambda n: 2**-n**2, [0, inf])",
         "suminf(n=0, 2.^-n^2)"),
    Case("sum(poisson_sf(n, 3) for n in 0..inf)",
         "nsum(lambda n: gammainc(n+1, 0, 3, regularized=True), [0, inf])",
         "suminf(n=0, incgamc(n+1, 3)/n!)"),
    Case("limit(factorial(n)/(sqrt(n)*(n/exp(1))^n) for n in 1..inf)",
         "limit(lambda n: factorial(n)/(sqrt(n)*(n/e)**n), inf)",
         "limitnum(n -> n!/(sqrt(n)*(n/exp(1))^n))", True),
    Case("limit((1/n - sin(1/n))*n^3 for n in 1..inf)",
         "limit(lambda n: (1/n - sin(1/n))*n**3, inf)", "limitnum(n -> (1/n - sin(1/n))*n^3)"),
    Case("limit((3^n + 5^n)^(1/n) for n in 1..inf)", "limit(lambda n: (3**n + 5**n)**(1/n), inf)",
         "limitnum(n -> (3^n + 5^n)^(1./n))"),
    Case("product(gamma(k/3) for k in 1..8)", "fprod(gamma(mpf(k)/3) for k in range(1, 9))",
         "prod(k=1, 8, gamma(k/3))", True),
    Case("integral(1 - product(1 - exp(-k*t/465) for k in 1..30) for t in 0..inf)",
         "quad(lambda t: 1 - fprod(1 - exp(-k*t/465) for k in range(1, 31)), [0, inf])",
         "intnum(t=0, [oo, 1/465], 1 - prod(k=1, 30, 1 - exp(-k*t/465)))"),
    Case("integral(log(t)/sqrt(1 - t) for t in 0..1)", "quad(lambda t: log(t)/sqrt(1-t), [0, 1])",
         "intnum(t=0, [1, -1/2], log(t)/sqrt(1-t))", True),
    Case("integral(exp(-t^2) for t in 0..inf)", "quad(lambda t: exp(-t*t), [0, inf])",
         "intnum(t=0, [oo, 2], exp(-t^2))", True),
    Case("norm_sf(9)", "ncdf(-9)", "erfc(9/sqrt(2))/2", True),
    Case("2*t_sf(2.2, 28)", "betainc(14, 0.5, 0, 28/(28 + mpf('2.2')**2), regularized=True)", "",
         True),
    Case("chi2_sf(3.84, 1)", "gammainc(0.5, mpf('1.92'), regularized=True)",
         "incgam(1/2, 1.92)/sqrt(Pi)", True),
    Case("poisson_interval(10, 5%)[1]",
         "findroot(lambda x: gammainc(11, x, regularized=True) - mpf(1)/40, 18)",
         "solve(x=10, 30, incgam(11, x)/10! - 1/40)", True),
    Case("beta_quantile(0.9999999999997369, 75, 66334470)",
         "findroot(lambda x: log(betainc(66334470, 75, 0, 1-x, regularized=True)/mpf('2.631e-13')),"
         " (2.3e-6, 2.4e-6))"),
    Case("binomtest(682, 925, 3/4)",
         "(lambda m: fsum(x for x in m if x <= m[682]))"
         "([binomial(925, k) * 0.75**mpf(k) * 0.25**mpf(925-k) for k in range(926)])",
         "(m -> vecsum([x | x <- m, x <= m[683]]) / 4^925)"
         "(vector(926, k, binomial(925, k-1) * 3^(k-1)))"),
    Case("fisher_exact([[5829225, 5692693], [5760959, 5760959]])", ""),
    Case("binomtest(1, 10^16, 1e-15)", ""),
]


def timed(command: Words, script: str = "") -> Timing:
    """The output is the value, or nothing if there is none in time."""
    def once() -> Timing:
        try:
            done = subprocess.run(command, input=script, capture_output=True, text=True,
                                  timeout=MOST_SECONDS, check=False)
            value, seconds = done.stdout.split("\t")
            return Timing(float(seconds), 0, value.replace(" ", ""))
        except (subprocess.TimeoutExpired, ValueError):
            return Timing(MOST_SECONDS, 0, "")

    return fastest(once)


def is_right(theirs: Timing, ours: Timing, digits: int) -> bool:
    try:
        error = Decimal(theirs.output) - Decimal(ours.output)
        return abs(error) <= abs(Decimal(ours.output)).scaleb(3 - digits)
    except InvalidOperation:
        return False


def cell(theirs: Timing | None, ours: Timing, digits: int) -> str:
    if theirs is None or not theirs.output:
        return "" if theirs is None else f"none in {MOST_SECONDS} s"
    took = duration(theirs) if theirs.seconds > 0 else "under 1 ms"
    return took if is_right(theirs, ours, digits) else f"wrong, {took}"


def run() -> None:
    program = target("library_calls")
    for digits in (24, 1000):
        heading(f"Analysis and statistics, to {digits:,} digits", "Expression", "exactodds",
                "mpmath", "Ratio", "PARI/GP")
        for case in (case for case in CASES if case.long or digits == 24):
            ours = timed([program, case.ours, str(digits)])
            mpmath = (timed([SYSTEM_PYTHON, "-"], IN_MPMATH.format(digits=digits, call=case.mpmath))
                      if case.mpmath else None)
            gp = (timed(["gp", "-q", "-f", "-s", "2G"], IN_GP.format(digits=digits, call=case.gp))
                  if case.gp else None)
            row(f"`{case.ours}`", cell(ours, ours, digits), cell(mpmath, ours, digits),
                ratio(ours, mpmath) if mpmath and is_right(mpmath, ours, digits) else "",
                cell(gp, ours, digits))
