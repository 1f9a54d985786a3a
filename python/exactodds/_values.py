"""Python's values as the JSON that the library takes as data."""

import numbers
from collections.abc import Iterable, Mapping, Set
from decimal import Decimal
from fractions import Fraction
from json.encoder import encode_basestring
from typing import Any, SupportsFloat, TypeAlias

from ._results import Result

Number: TypeAlias = int | float | Fraction | Decimal | str | SupportsFloat
Value: TypeAlias = Number | bool | Iterable[Any]


class Text(str):
    """A string that stays text, though it looks like a number: `Text("22")` is a pair of deuces."""


def _whole(x: int) -> str:
    """`str` refuses more than a few thousand digits."""
    return str(x) if x.bit_length() < 2000 else str(Decimal(x))


def as_json(value: Any, textual: bool = False) -> str:
    if type(value) is int:
        return f'"{_whole(value)}"'
    if isinstance(value, str):
        string = encode_basestring(value)
        return f'{{"text":{string}}}' if textual or isinstance(value, Text) else string
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, numbers.Rational):
        return f'"{_whole(int(value.numerator))}/{_whole(int(value.denominator))}"'
    if isinstance(value, (numbers.Real, Decimal)):
        if not Decimal(str(value)).is_finite():
            raise ValueError(f"exactodds takes finite numbers, not {value}")
        return f'"{value!s}"'
    if isinstance(value, Result):
        return as_json(value.exact_value(), textual=True)
    # NumPy's booleans and arrays of no dimension
    if getattr(value, "ndim", None) == 0 and value.dtype.kind in "biuf" and not hasattr(value, "mask"):
        return as_json(bool(value) if value.dtype.kind == "b" else value[()])
    # The items of these have no order, or are not what the caller sees.
    unlike_a_list = isinstance(value, (Mapping, Set, bytes)) or hasattr(value, "columns")
    if isinstance(value, Iterable) and not unlike_a_list and getattr(value, "ndim", 1) > 0:
        return f"[{','.join([as_json(item, textual) for item in value])}]"
    raise TypeError(f"exactodds takes numbers, strings and lists of them, not {type(value).__name__}")
