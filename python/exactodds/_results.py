"""What the library found, over the JSON of its report (docs/reference/formats.md#json)."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from html import escape
from importlib import import_module
from typing import Any

from ._library import Diagnostic


class Error(Exception):
    """Says what the `problem` is, its `cure`, and the `file`, `line` and `column` where it has a
    place. `report` has what was settled before it."""

    def __init__(self, message: str, diagnostic: Diagnostic | None = None, report: Report | None = None):
        super().__init__(message)
        self.problem, self.cure, self.file, self.line, self.column = diagnostic or Diagnostic(message)
        self.report = report


class InputError(Error, ValueError):
    """The input is wrong, or has two readings."""


class Undecided(Error, ArithmeticError):
    """What was asked for could not be proved."""


class LimitError(Undecided):
    """A limit of size, memory or time was reached."""


def _fraction(text: str) -> Fraction:
    """Through Decimal, since `int` refuses more than a few thousand digits."""
    top, _, bottom = text.partition("/")
    return Fraction(int(Decimal(top)), int(Decimal(bottom or 1)))


def _html_table(title: str | None, columns: Iterable[str], rows: Iterable[Iterable[object]]) -> str:
    def row(cells: Iterable[object], tag: str) -> str:
        texts = ("" if cell is None else escape(str(cell)) for cell in cells)
        return "<tr>" + "".join(f"<{tag}>{text}</{tag}>" for text in texts) + "</tr>"

    body = "".join(row(cells, "td") for cells in rows)
    caption = f"<caption>{escape(title)}</caption>" if title else ""
    # The classes keep Jupyter from reading the text between two dollar signs as TeX.
    start = '<table class="tex2jax_ignore mathjax_ignore">'
    return f"{start}{caption}<thead>{row(columns, 'th')}</thead><tbody>{body}</tbody></table>" if body else ""


class Result:
    """A number, a truth value, a text, a formula, or a list of results.

    One that is undecided has bounds at most, and raises `Undecided` when it is used as a value."""

    __slots__ = ("_fields",)

    def __init__(self, fields: Mapping[str, Any]):
        self._fields = fields

    def _get(self, field: str) -> Any:
        if self.undecided:
            raise Undecided(self.undecided)
        if field not in self._fields:
            raise TypeError(f"{self} has no {field}")
        return self._fields[field]

    def _bound(self, field: str) -> Decimal | None:
        text = self._fields.get(field)
        return None if text is None else Decimal(text)

    @property
    def name(self) -> str | None:
        return self._fields.get("name")

    @property
    def undecided(self) -> str | None:
        """Why not all that was asked for is given, or None."""
        return self._fields.get("undecided")

    @property
    def fraction(self) -> Fraction | None:
        """The value itself; None if it is irrational, or needs `exact=True` to be found."""
        text = self._get("exact")
        return None if text is None else _fraction(text)

    @property
    def decimal(self) -> Decimal:
        """Correctly rounded to the digits or places that were asked for."""
        return Decimal(self._get("decimal"))

    @property
    def lower(self) -> Decimal | None:
        """A proven bound; None if nothing could be computed."""
        return self._bound("lower")

    @property
    def upper(self) -> Decimal | None:
        """A proven bound; None if nothing could be computed."""
        return self._bound("upper")

    @property
    def range(self) -> tuple[Result, Result] | None:
        """The least and the greatest value over the rounded inputs, if it has any."""
        fields = self._fields
        return (Result(fields["least"]), Result(fields["greatest"])) if "least" in fields else None

    @property
    def text(self) -> str:
        """Of a text or a formula."""
        return str(self._get("formula" if "formula" in self._fields else "text"))

    @property
    def conditions(self) -> list[str]:
        """Under which a formula holds."""
        return list(self._fields.get("conditions", ()))

    @property
    def value(self) -> Any:
        """A Decimal, a bool, a str, a list of them, or None for a blank cell."""
        fields = self._fields
        if "items" in fields:
            return [item.value for item in self]
        if "truth" in fields:
            return bool(self)
        if "text" in fields or "formula" in fields:
            return self.text
        return None if self._get("decimal") is None else self.decimal

    def exact_value(self) -> Any:
        """The same with fractions. A number that is known only by its bounds raises ValueError."""
        if "items" in self._fields:
            return [item.exact_value() for item in self]
        if "exact" not in self._fields:
            return self.value
        if self.fraction is None:
            raise ValueError(f"{self} is not exact; use its .decimal, or put all in one expression")
        return self.fraction

    def __float__(self) -> float:
        fraction = self.fraction
        return float(self.decimal if fraction is None else fraction)

    def __bool__(self) -> bool:
        return bool(self._get("truth"))

    def __len__(self) -> int:
        return len(self._get("items"))

    def __getitem__(self, index: int | slice) -> Result:
        found = self._get("items")[index]
        return Result({"items": found} if isinstance(index, slice) else found)

    def __iter__(self) -> Iterator[Result]:
        return map(Result, self._get("items"))

    def __eq__(self, other: object) -> bool:
        """Only exact values can be compared."""
        return bool(self.exact_value() == (other.exact_value() if isinstance(other, Result) else other))

    def __reduce__(self) -> tuple[type[Result], tuple[Mapping[str, Any]]]:
        return Result, (self._fields,)

    def __str__(self) -> str:
        fields = self._fields
        if "items" in fields:
            return f"[{', '.join(str(Result(item)) for item in fields['items'])}]"
        if self.undecided:
            return "undecided" + (f", between {fields['lower']} and {fields['upper']}" * bool(fields.get("lower")))
        if "decimal" not in fields:
            return " where ".join([str(self.value), " and ".join(self.conditions)][: 1 + bool(self.conditions)])
        return str(fields["decimal"] or "")

    def __repr__(self) -> str:
        fields = self._fields
        exact = fields.get("exact")
        rounded = not self.undecided and fields.get("lower") != fields.get("upper")
        fraction = f"{exact} " if exact and "/" in exact and len(exact) <= 40 else ""
        return fraction + ("≈ " if rounded else "= " if fraction else "") + str(self)

    def _repr_html_(self) -> str:
        return f"<code>{escape(repr(self))}</code>"


@dataclass(frozen=True)
class Claim:
    """`verdict` is holds, consistent, truncated, carried, wrong or undecided. `right` is the figure
    as it should stand, and `why` the reason."""

    line: int
    expression: str
    printed: str | None
    verdict: str
    value: Result
    right: str | None
    why: str | None
    guess: str | None


@dataclass(frozen=True)
class Proof:
    """`verdict` is proved, refuted or undecided."""

    line: int
    statement: str
    verdict: str
    counterexample: dict[str, Fraction]


@dataclass(frozen=True, repr=False)
class Table:
    """A column whose name ends in (%) holds hundredths."""

    title: str | None
    columns: list[str]
    rows: list[list[Result]]

    def to_pandas(self) -> Any:
        """A DataFrame of Decimals, which keep every digit; `.astype(float)` gives floats."""
        rows = [[cell.value for cell in row] for row in self.rows]
        return import_module("pandas").DataFrame(rows, columns=self.columns)

    def __repr__(self) -> str:
        return f"<Table of {len(self.rows)} rows: {', '.join(self.columns)}>"

    def _repr_html_(self) -> str:
        shown = 100
        more = f"<p>and {len(self.rows) - shown} more rows</p>" * (len(self.rows) > shown)
        return _html_table(self.title, self.columns, self.rows[:shown]) + more


@dataclass(frozen=True)
class Report:
    """All that a sheet or a command found. `report["x"]` is the result of that name, and the
    points of plots are the last tables."""

    results: Sequence[Result]
    claims: Sequence[Claim]
    proofs: Sequence[Proof]
    tables: Sequence[Table]
    certificate: str | None = None
    lean: str | None = None

    @staticmethod
    def from_json(fields: Mapping[str, Any], certificate: str | None = None, lean: str | None = None) -> Report:
        claims = [
            Claim(
                it["line"], it["expression"], it["printed"], it["verdict"], Result(it["value"]),
                it["right"], it["why"], it.get("guess"),
            )
            for it in fields["claims"]
        ]  # fmt: skip
        proofs = [
            Proof(
                it["line"], it["statement"], it["verdict"],
                {name: _fraction(text) for name, text in (it.get("counterexample") or {}).items()},
            )
            for it in fields["proofs"]
        ]  # fmt: skip
        tables = [
            Table(it["title"], it["columns"], [[Result(cell) for cell in row] for row in it["rows"]])
            for it in fields["tables"]
        ]
        return Report([Result(it) for it in fields["results"]], claims, proofs, tables, certificate, lean)

    def __getitem__(self, name: str) -> Result:
        return {result.name: result for result in self.results}[name]

    def _repr_html_(self) -> str:
        claims = ((it.line, it.verdict, it.expression, it.printed, it.value, it.right) for it in self.claims)
        proofs = ((it.line, it.verdict, it.statement) for it in self.proofs)
        return "".join([
            _html_table(None, ("name", "value"), ((it.name, repr(it)) for it in self.results)),
            *(table._repr_html_() for table in self.tables),
            _html_table(None, ("line", "verdict", "claim", "printed", "true value", "should be"), claims),
            _html_table(None, ("line", "verdict", "statement"), proofs),
        ])  # fmt: skip
