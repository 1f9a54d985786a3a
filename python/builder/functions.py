"""Writes the module of built-in functions from their records: exactodds help --as json"""

import json
import keyword
import sys
import textwrap
from typing import Any

# Random values and rounded inputs live only inside a sheet.
SHEET_ONLY = ("random", "rounded")
OPTIONS = {
    "digits": "int | None = None",
    "places": "int | None = None",
    "exact": "bool = False",
    "threads": "int | None = None",
    "time_limit": "float | None = None",
}
HEAD = '''"""The built-in functions of numbers and lists. Each takes the options of `eval`."""

from . import _calls, _results, _values
'''


def definition(record: dict[str, Any]) -> str:
    parameters, arguments, names = [], [], []
    for it in record["parameters"]:
        names.append(it["name"] + "_" * keyword.iskeyword(it["name"]))
        kind = "_values.Number" if it["takes"] == "number" else "_values.Value"
        parameters.append(f"{names[-1]}: {kind}" + " | None = None" * it["optional"])
        arguments.append(f", ({it['name']!r}, {names[-1]}, {it['takes'] == 'text'})")
    parameters += ["*", *(f"{name}: {kind}" for name, kind in OPTIONS.items() if name not in names)]
    options = ", ".join("None" if name in names else name for name in OPTIONS)
    doc = f"{textwrap.fill(record['help'], 90)}\n\nIn a sheet:\n\n{textwrap.indent(record['example'], '    ')}"
    return f'''

def {record["name"]}({", ".join(parameters)}) -> _results.Result:
    r"""{textwrap.indent(doc, "    ").lstrip()}
    """
    return _calls.call({record["name"]!r}, _calls.options({options}){"".join(arguments)})
'''


def module(records: str) -> str:
    return HEAD + "".join(
        definition(record)
        for record in json.loads(records)
        if all(it["takes"] != "syntax" for it in record["parameters"])
        and not any(word in record["group"].lower() for word in SHEET_ONLY)
    )


if __name__ == "__main__":
    print(module(sys.stdin.read()), end="")
