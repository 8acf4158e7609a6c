"""JSON and JSON Lines: rows as objects or as lists, or columns as lists, as pandas writes them."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from explorer.files.progress import Progress
from explorer.files.tables.layout import find_table
from explorer.files.tables.limits import MAX_LOADED_CELLS, check_cells
from explorer.files.tables.marks import Marks
from explorer.files.tables.rows import Rows
from explorer.files.tables.source import Source
from explorer.files.tables.text_table import TextTable
from explorer.files.tables.variables import Variable, table_of
from explorer.model.limits import Refusal

OPENING = re.compile(
    r"""\s*(?:[\[\s]*\{\s*["'}]|\[\s*[\[\]]|\[\s*["\d-][^\]]*,[^\]]*\][\s,]*(?:\n\s*\[|$))"""
)
BLANKS = re.compile(r"(?:[\s,]|(?:#|//|```).*)*+")
# Numbers keep their text, as in any other table.
DECODER = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str)
ROWS_AT_ONCE = 10_000
WORDS = {None: "", True: "true", False: "false"}


def recognises(source: Source) -> bool:
    return bool(OPENING.match(source.opening))


def read(source: Source) -> TextTable:
    try:
        values = list(_values(source.text(), source.progress))
        return _table(values[0] if len(values) == 1 else values, source)
    except json.JSONDecodeError as error:
        raise Refusal(
            f"Line {error.lineno}, character {error.colno}: this is not valid JSON. "
            f"{error.msg.removesuffix(' at')}."
        ) from None
    except UnicodeError:
        raise Refusal("This JSON has a \\u escape that is only half of a character.") from None
    except RecursionError:
        raise Refusal("This JSON is nested too deeply to be a table.") from None


def _values(text: str, progress: Progress) -> Iterator[Any]:
    """The file's one value, or those of its lines."""
    if max(text.count(","), text.count("[") + text.count("{")) > MAX_LOADED_CELLS:
        raise Refusal(f"The file has too many values; the limit for JSON is {MAX_LOADED_CELLS:,}.")
    end = count = 0
    while (blanks := BLANKS.match(text, end)) and blanks.end() < len(text):
        value, end = DECODER.raw_decode(text, blanks.end())
        check_cells(count := count + 1, 0)
        if count % ROWS_AT_ONCE == 1:
            progress(0)
        yield value


def _table(value: Any, source: Source) -> TextTable:
    lists = {name: rows for name, rows in _lists(value, "") if rows}
    rows = next(iter(lists.values())) if len(lists) == 1 else [None]
    if not isinstance(rows[0], list):
        variables = {name: _columns(rows, source.progress) for name, rows in lists.items()}
        return table_of(variables, source.sheet)
    # Only lists, of which the first may hold the names. A short one does not show what it lacks.
    check_cells(len(rows), 0)
    cells = (
        [cell for _, cell in _cells(row, "")] or [""] for row in _watched(rows, source.progress)
    )
    table = find_table(Rows.of(enumerate(cells, 1)), source.header, aligned=True)
    return replace(table, marks=Marks(settled="."))


def _watched(rows: list[Any], progress: Progress) -> Iterator[Any]:
    """A file may have many lists, so this only lets the reading be cancelled."""
    for start in range(0, len(rows), ROWS_AT_ONCE):
        progress(0)
        yield from rows[start : start + ROWS_AT_ONCE]


def _lists(value: Any, name: str) -> Iterator[tuple[str, list[Any]]]:
    """Every list in it, by name. An object of like objects is pandas' rows or columns, by index."""
    if isinstance(value, list):
        yield name, value
    elif isinstance(value, dict) and _is_grid(value):
        inner = dict.fromkeys(key for each in value.values() for key in each)
        numbered = [all(map(str.isdecimal, keys)) for keys in (value, inner)]
        if numbered[0] if numbered[0] != numbered[1] else len(value) > len(inner):
            yield name, list(value.values())
        else:
            check_cells(len(inner), len(value))
            yield from ((key, [each.get(row) for row in inner]) for key, each in value.items())
    elif isinstance(value, dict):
        for key, each in value.items():
            yield from _lists(each, f"{name}.{key}" if name else key)


def _is_grid(value: dict[str, Any]) -> bool:
    return all(
        isinstance(each, dict) and not any(isinstance(cell, list | dict) for cell in each.values())
        for each in value.values()
    )


def _columns(rows: list[Any], progress: Progress) -> Variable:
    """A cell that a row lacks is empty."""
    check_cells(len(rows), 0)

    def empty() -> list[str]:
        check_cells(len(rows), len(columns) + 1)
        return [""] * len(rows)

    columns: dict[str, list[str]] = defaultdict(empty)
    for row, value in enumerate(_watched(rows, progress)):
        for title, cell in _cells(value, ""):
            columns[title or "1"][row] = cell
    return {title: np.array(cells, object) for title, cells in columns.items()}


def _cells(value: Any, title: str) -> Iterator[tuple[str, str]]:
    """Nested values are columns too: size.width, or x.1 and x.2."""
    if not isinstance(value, list | dict):
        yield title, WORDS.get(value, value)
        return
    for key, each in value.items() if isinstance(value, dict) else enumerate(value, 1):
        name = f"{title}.{key}" if title else str(key)
        if isinstance(each, str):
            yield name, each
        else:
            yield from _cells(each, name)
