"""Expressions, sheets and commands."""

import json
import os
import warnings
from collections.abc import Mapping
from typing import Any

from . import _library
from ._library import Status
from ._results import Error, InputError, LimitError, Report, Result, Undecided
from ._values import Value, as_json

_ERRORS: dict[int, type[Error]] = {Status.INVALID: InputError, Status.UNDECIDED: Undecided}
_read_json = json.JSONDecoder().raw_decode


def options(
    digits: int | None, places: int | None, exact: bool, threads: int | None, time_limit: float | None
) -> list[str]:
    words = ["--exact"] if exact else []
    for name, value in ("digits", digits), ("places", places), ("threads", threads), ("time-limit", time_limit):
        if value is not None:
            words.append(f"--{name}={value}")
    return words


def _settings(values: Mapping[str, Value] | None, named: Mapping[str, Value]) -> list[str]:
    words = []
    for name, value in (*(values or {}).items(), *named.items()):
        if ":" in name or "=" in name:
            raise InputError(f"{name!r} cannot be the name of a definition")
        words.append(f"--set={name}:={as_json(value)}")
    return words


def _ask(words: list[str], text: str | None = None, partly: bool = False) -> tuple[Any, str | None, str | None]:
    """The report's JSON, its certificate and its Lean file. With `partly`, some of it may be undecided."""
    status, report, messages, diagnostic, certificate, lean = _library.command(
        [words[0], "--format=json", *words[1:]], text
    )
    told = messages.decode(errors="replace").strip()
    if status and not (partly and status == Status.UNDECIDED):
        settled = Report.from_json(json.loads(report)) if report.endswith(b"}\n") else None
        raise _ERRORS.get(status, LimitError)(told, diagnostic, settled)
    if told and not status:
        warnings.warn(told, stacklevel=3)
    return _read_json(report.decode())[0], certificate.decode() or None, lean.decode() or None


def _only_result(fields: Any) -> Result:
    if len(fields["results"]) != 1 or fields["tables"]:
        raise InputError("this is a random value; ask for a chance or a mean, or show it in exactodds.run")
    return Result(fields["results"][0])


def call(name: str, words: list[str], *arguments: tuple[str, Value | None, bool]) -> Result:
    """A built-in, with each argument's name, its value, and whether it takes texts."""
    given = []
    for parameter, value, textual in arguments:
        if type(value) is int and value.bit_length() < 64:
            given.append(f"{parameter} = {value}")
        elif value is not None:
            given.append(f"{parameter} = {parameter}_")
            words.append(f"--set={parameter}_:={as_json(value, textual)}")
    return _only_result(_ask(["eval", *words, f"{name}({', '.join(given)})" if given else name])[0])


def eval(
    expression: str,
    values: Mapping[str, Value] | None = None,
    /,
    *,
    digits: int | None = None,
    places: int | None = None,
    exact: bool = False,
    threads: int | None = None,
    time_limit: float | None = None,
    **named: Value,
) -> Result:
    """The value of an expression, to 12 significant digits unless `digits` or `places` is given.

    `values` and any further keywords define names. A float is the decimal that it prints as, and a
    string is a number if it is written as one. `exact` asks for the fraction, however long it is.
    Raises `InputError`, or `Undecided` if not all digits can be proved."""
    words = options(digits, places, exact, threads, time_limit) + _settings(values, named)
    return _only_result(_ask(["eval", *words, "--", expression])[0])


def run(
    sheet: str | os.PathLike[str],
    values: Mapping[str, Value] | None = None,
    /,
    *,
    digits: int | None = None,
    places: int | None = None,
    exact: bool = False,
    threads: int | None = None,
    time_limit: float | None = None,
    certificate: bool = False,
    lean: bool = False,
    **named: Value,
) -> Report:
    """Runs the text of a sheet, or the file that a `pathlib.Path` names.

    The values replace or add definitions, as in `eval`. A wrong claim or an undecided result is in
    the report and raises nothing. With `certificate`, the report has the text for exactodds-verify, and
    with `lean` its theorems for Lean 4."""
    words = options(digits, places, exact, threads, time_limit) + _settings(values, named)
    words += ["--certificate=certificate.cert"] * certificate + ["--lean=results.lean"] * lean
    path, text = ("-", sheet) if isinstance(sheet, str) else (os.path.abspath(sheet), None)
    return Report.from_json(*_ask(["run", *words, "--", path], text, partly=True))


def command(name: str, /, *words: str | os.PathLike[str], input: str | None = None) -> Report:
    """Any command of the program that gives results, with `input` as the file "-":

    >>> command("icm", "--stacks", "5000,3000,2000", "--payouts", "50,30,20").results[0][0]
    1075/28 ≈ 38.39
    """
    texts = [os.fspath(word) for word in words]
    if any(text.partition("=")[0] in ("--output", "--certificate", "--lean") for text in texts):
        raise InputError("command() writes no files; it returns the report")
    try:
        return Report.from_json(*_ask([name, *texts], input or ""))
    except json.JSONDecodeError:
        raise InputError("this command gives a document, and no results") from None
