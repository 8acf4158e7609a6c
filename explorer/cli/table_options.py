"""The options that say how a table is read. They load nothing, so the window starts no later."""

import argparse
from collections.abc import Iterable
from typing import Any

_COLUMN: dict[str, Any] = {"metavar": "COL"}
_COLUMNS = {**_COLUMN, "action": "append"}
_VALUES = {"metavar": "VALUE", "action": "append"}

# Each is the keyword of `choose_columns`, or of `read_table`, that has its name.
CHOOSING: dict[str, tuple[str, dict[str, Any]]] = {
    "x1": ("the first predictor (default: guessed)", _COLUMN),
    "x2": ("the second, or none (default: guessed, but none after --x1 and --with)", _COLUMN),
    "further": ("a further predictor; repeatable", _COLUMNS),
    "label": ("the class (default: guessed); or A,B,C, one column for each class", _COLUMN),
    "categorical": ("a predictor whose numbers name categories; repeatable", _COLUMNS),
    "reference": ("a category's reference level; repeatable", {**_VALUES, "metavar": "COL=LEVEL"}),
    "log": ("use this predictor's natural logarithm; repeatable", _COLUMNS),
    "count": ("each row stands for so many points; or none", _COLUMN),
    "trials": ("the label counts the successes among so many trials", _COLUMN),
    "cut": ("the label is positive from this value up", {"metavar": "VALUE", "type": float}),
    "missing": ("this value is missing; COL=VALUE for one column; repeatable", _VALUES),
    "keep": ("this value is data, though it looks missing; repeatable", _VALUES),
}
READING: dict[str, tuple[str, dict[str, Any]]] = {
    "sheet": ("a workbook's sheet", {"metavar": "NAME"}),
    "decimal": ("the decimal mark", {"choices": [".", ","], "metavar": "MARK"}),
    "dates": ("the order of day, month and year", {"choices": ["dmy", "mdy", "ymd"]}),
    "header": ("whether the first row holds names", {"action": argparse.BooleanOptionalAction}),
    "encoding": ("the text's encoding, such as cp1251 (default: detected)", {"metavar": "NAME"}),
}


def add_table_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("table", "COL is a header name, or a number from 1.")
    for name, (meaning, how) in (CHOOSING | READING).items():
        group.add_argument(
            "--with" if name == "further" else f"--{name}", dest=name, help=meaning, **how
        )


def given(arguments: argparse.Namespace, options: Iterable[str]) -> dict[str, Any]:
    """Those of these options that are on the command line."""
    return {name: value for name in options if (value := getattr(arguments, name)) is not None}
