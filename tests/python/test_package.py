"""The installed package. Expected values come from Python's fractions and from closed forms."""

import inspect
import math
import pickle
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from fractions import Fraction

import exactodds
import numpy
import pandas
import pytest

ENDLESS = "sum(mod((n + m)^30, 7) for n in 1..10^4, m in 1..9 * 10^3)"
UNDECIDED = "sum(1/n^2 for n in 1..inf) == pi^2/6"


@pytest.mark.parametrize(
    "given, meant",
    [
        (3, 3),
        (0.1, Fraction(1, 10)),
        (1.125, Fraction(9, 8)),
        (-1e-7, Fraction(-1, 10**7)),
        (1e22, 10**22),
        (Decimal("1.5E+3"), 1500),
        (Fraction(-2, 7), Fraction(-2, 7)),
        ("1/319.7", Fraction(10, 3197)),
        ("2.5%", Fraction(1, 40)),
        (numpy.float32(0.1), Fraction(1, 10)),
        (numpy.uint64(2**64 - 1), 2**64 - 1),
        (numpy.array(0.1, dtype="float32"), Fraction(1, 10)),
        (numpy.array([[0.1, 2], [3, 4]], dtype="float32"), [[Fraction(1, 10), 2], [3, 4]]),
        (numpy.array([True, False]), [True, False]),
        (pandas.Series([2, 3]), [2, 3]),
        (range(3), [0, 1, 2]),
        (exactodds.Text("22"), "22"),
    ],
)
def test_an_argument_means_what_it_shows(given, meant):
    assert exactodds.eval("x", x=given).exact_value() == meant


def test_long_numbers_pass_both_ways():
    x = Fraction(7**20000, 3**9001)
    assert exactodds.eval("x", x=x, exact=True).fraction == x


@pytest.mark.parametrize("text", ['1) + read("x"', '"\nclaim 1 == 2', "1 + 1", "pi", "\\", "円"])
def test_a_string_is_never_part_of_the_sheet(text):
    report = exactodds.run("show x", x=text)
    assert (report["x"].text, report.claims) == (text, [])


@pytest.mark.parametrize(
    "bad", [math.nan, math.inf, None, {1, 2}, {1: 2}, b"1", 1j, "a\0b", pandas.DataFrame([[1]]), numpy.ma.masked]
)
def test_what_has_no_clear_value_is_refused(bad):
    with pytest.raises((TypeError, ValueError)):
        exactodds.eval("x", x=bad)


def test_a_name_is_only_a_name():
    for name in "x = 1 #", "f(y)", "if":
        with pytest.raises(exactodds.InputError):
            exactodds.eval("1", {name: 2})
    assert exactodds.eval("digits", {"digits": 5}) == 5


def test_built_ins_take_values_and_have_help():
    p = Fraction(3, 10)
    tail = sum(math.comb(25, k) * p**k * (1 - p) ** (25 - k) for k in range(13))
    assert exactodds.binom_cdf(12, n=25, p=0.3, exact=True).fraction == tail
    assert exactodds.round("2/3", places=2) == Fraction(67, 100)
    assert exactodds.sum(["1/2", exactodds.abs(-1)]) == Fraction(3, 2)
    assert exactodds.combos("22") == 6
    assert exactodds.pi(digits=16).decimal == Decimal("3.141592653589793")
    assert "claim binom_cdf" in exactodds.binom_cdf.__doc__
    assert "from_" in inspect.signature(exactodds.refine_tries).parameters


def test_a_slice_of_a_list_is_a_list():
    assert exactodds.eval("[1/2, 2, 3]")[:2] == [Fraction(1, 2), 2]


def test_every_built_in_reaches_the_library():
    functions = inspect.getmembers(exactodds._functions, inspect.isfunction)
    assert len(functions) > 100
    for name, function in functions:
        parameters = inspect.signature(function).parameters.values()
        try:
            function(*(1 for it in parameters if it.kind != it.KEYWORD_ONLY))
        except exactodds.InputError as error:
            assert not any(word in error.problem for word in ("not defined", "argument named", "lacks")), name


def test_an_error_has_its_place_and_cure():
    with pytest.raises(ValueError) as caught:
        exactodds.run("rate = 1\nshow 2 * rtae")
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.line, error.column, error.cure) == (2, 10, "did you mean rate?")


def test_what_is_undecided_is_no_number():
    with pytest.raises(exactodds.Undecided):
        exactodds.eval(UNDECIDED)
    with pytest.raises(exactodds.LimitError) as caught:
        exactodds.run(f"show 1\nshow {ENDLESS}", time_limit=0.05)
    assert caught.value.report.results[0] == 1
    (result,) = exactodds.run("show sum(1/n^2 for n in 1..inf) - pi^2/6").results
    assert result.lower < 0 < result.upper and "undecided" in repr(result)
    for use in float, bool, exactodds.abs, lambda it: it.decimal, lambda it: it == 0:
        with pytest.raises(exactodds.Undecided):
            use(result)
    with pytest.raises(ValueError):
        exactodds.abs(exactodds.sqrt(2))


def test_a_report_pickles_and_shows_text_as_text(tmp_path):
    (tmp_path / "rates.csv").write_text("p\n50%\n")
    path = tmp_path / "-.odds"
    path.write_text('show read("rates.csv", "p")[0], "<b>"\nprove 1 + 1 == 3\ntable n^2 for n in 1..2')
    report = pickle.loads(pickle.dumps(exactodds.run(path, certificate=True, lean=True)))
    assert report.results[0].fraction == Fraction(1, 2)
    assert report.proofs[0].verdict == "refuted"
    assert report.tables[0].to_pandas().values.tolist() == [[1, 1], [2, 4]]
    assert "&lt;b&gt;" in report._repr_html_() and "<b>" not in report._repr_html_()
    assert report.certificate.startswith("exactodds")
    assert "theorem refuted" in report.lean


def test_a_command_writes_no_file(tmp_path):
    assert exactodds.command("icm", "--stacks", "-", "--payouts", "1", input="3\n1\n").results[0][0] == 0.75
    with pytest.raises(exactodds.InputError):
        exactodds.command("eval", "1", "--output", tmp_path / "x")


def test_ctrl_c_stops_a_call_while_other_threads_run():
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a job in the background ignores it
    for _ in range(3):
        threading.Timer(0.1, signal.raise_signal, [signal.SIGINT]).start()
        with pytest.raises(KeyboardInterrupt) as caught:
            exactodds.eval(ENDLESS)
        assert caught.traceback[-1].name == "watch"
        assert exactodds.eval("sum(mod(n^3, 7) for n in 1..7 * 10^5)") == 21 * 10**5


def test_threads_get_their_own_answers():
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(exactodds.factorial, range(15))) == [math.factorial(n) for n in range(15)]


@pytest.mark.parametrize("order", ["exactodds, flint, gmpy2", "gmpy2, flint, exactodds"])
def test_it_lives_beside_other_users_of_gmp(order):
    program = f"""
import {order}
for n in range(300, 310):
    ours = exactodds.factorial(n, exact=True).fraction
    assert ours == int(gmpy2.fac(n)) == int(flint.fmpz.fac_ui(n))
    assert str(exactodds.zeta(3).decimal) == flint.arb(3).zeta().str(12, radius=False)
"""
    subprocess.run([sys.executable, "-c", program], check=True)
