"""Tables that a spreadsheet opens safely, and CSV that this program reads back exactly."""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from explorer.document.dataset import Dataset
from explorer.model.arrays import Floats, Mask
from explorer.model.dates import moment_texts, moments
from explorer.model.limits import MAX_PREDICTORS
from explorer.model.predictors import Predictor
from explorer.model.terms import axis_symbol

Column = NDArray[Any] | Sequence[str]


class CopiedText(list[str]):
    """Text as it was read from another table. It has quotes only where it needs them."""


ROWS_AT_ONCE = 10_000
_CELLS_AT_ONCE = 20_000
# A spreadsheet takes these for the start of a formula. The apostrophe guards against that,
# and keeps a header of nothing but spaces, quotes and commas from reading as an empty row.
RISKY = re.compile(r"\s*[=+\-@]|['\t\r\n]|[\s\",]*\Z")
NUMBER = re.compile(r"[+-]?\d+(?:\.\d+)?(?:[eE][+-]?\d+)?", re.ASCII)

_TEXT = r'"(?:[^"]|"")*+"'
_FLOAT = r"-?\d+(?:\.\d+(?:e[+-]\d+)?|e[+-]\d+)"
_BARE = rf"(?:{_FLOAT}|\d{{4}}-\d\d-\d\d(?: [\d:.]+)?)"
_MARK = r" \((?P<mark>number|count|category)(?:, reference (?P<reference>.*?))?\)"
_HEADER = rf"\ufeff{_TEXT}(?:,{_TEXT}){{1,{MAX_PREDICTORS + 1}}}"
_ROW = rf"(?:{_TEXT},)*{_BARE},(?:(?:{_BARE}|{_TEXT}),)*{_TEXT}"
OWN_OPENING = re.compile(
    rf'(?P<marked>(?=.*{_MARK}",))?{_HEADER}(?P<end>\r?\n)(?(marked)|(?:{_ROW}(?P=end)|\Z))'
)
"""How `points_csv` begins: a byte-order mark, and quotes round the text but not the numbers.

Where the cells would not show what a column is, its title has a mark, as in "rank (category)".
"""
MARKED = re.compile(rf"(?P<name>.*?){_MARK}", re.DOTALL)
COUNT_TITLE = "points (count)"


def points_csv(dataset: Dataset) -> bytes:
    header = [_title(predictor, dataset) for predictor in dataset.predictors]
    if header == [axis_symbol(i) for i in range(len(header))]:
        header = typed_symbols(len(header))
    columns = list(map(predictor_cells, dataset.predictors, dataset.points.T))
    if dataset.counts is not None:
        header, columns = [*header, COUNT_TITLE], [*columns, dataset.counts]
    names = np.array(dataset.class_names, dtype=object)
    return csv_bytes([*header, dataset.label_name], [*columns, names[dataset.labels]])


def typed_symbols(count: int) -> list[str]:
    """x₁, x₂, … as they are typed."""
    return [f"x{i + 1}" for i in range(count)]


def predictor_cells(predictor: Predictor, values: Floats) -> Column:
    """Its levels by name, its dates as dates, or its numbers."""
    if predictor.levels:
        return np.array(predictor.levels, dtype=object)[values.astype(np.intp)]
    return moments(values) if predictor.date else values


def _title(predictor: Predictor, dataset: Dataset) -> str:
    name, levels = predictor.name, predictor.levels
    if predictor.reference:
        return f"{name} (category, reference {levels[predictor.reference]})"
    # Other programs quote every cell, so a file of nothing but text needs a mark to be known.
    all_text = all(each.levels for each in dataset.predictors)
    if all_text or re.search(r"\d", "".join(levels)) or MARKED.fullmatch(name):
        return f"{name} ({'category' if levels else 'number'})"
    return name


def csv_bytes(header: Sequence[str], columns: Sequence[Column]) -> bytes:
    return csv_in_blocks(header, _blocks(columns))


def csv_in_blocks(header: Sequence[str], blocks: Iterable[Sequence[Column]]) -> bytes:
    """UTF-8, with the byte-order mark that Excel needs to show accents.

    Each block holds the columns of some rows.
    """
    parts = ["\ufeff", *_lines(header, blocks, ",", _quoted)]
    return b"".join(part.encode(errors="replace") for part in parts)


def rows_at_once(header: Sequence[str]) -> int:
    """A block's rows: few enough that the window's thread never waits long for the interpreter."""
    return _CELLS_AT_ONCE // len(header) + 1


def tab_separated(header: Sequence[str], columns: Sequence[Column]) -> str:
    """Text for the clipboard. As in a spreadsheet's, a cell has quotes only if it needs them."""
    return "".join(_lines(header, _blocks(columns), "\t", _quoted_if_needed))


def yes_or_no(flags: Mask) -> Column:
    return np.array(["no", "yes"], dtype=object)[flags.astype(np.intp)]


def unguarded(text: str) -> str:
    """The name that a cell written by `csv_bytes` stands for."""
    return text.removeprefix("'")


def _blocks(columns: Sequence[Column]) -> Iterator[list[Column]]:
    for start in range(0, max(map(len, columns), default=0), ROWS_AT_ONCE):
        yield [column[start : start + ROWS_AT_ONCE] for column in columns]


def _lines(
    header: Sequence[str],
    blocks: Iterable[Sequence[Column]],
    separator: str,
    quote: Callable[[str], str],
) -> Iterator[str]:
    yield separator.join(_cells(header, quote)) + "\n"
    for columns in blocks:
        rows = zip(*(_cells(column, quote) for column in columns), strict=True)
        yield "\n".join(map(separator.join, rows)) + "\n"


def _cells(column: Column, quote: Callable[[str], str]) -> list[str]:
    """NaN is an empty cell."""
    if isinstance(column, np.ndarray) and column.dtype.kind in "biuf":
        return ["" if math.isnan(value) else repr(value) for value in column.tolist()]
    if isinstance(column, np.ndarray) and column.dtype.kind == "M":
        return moment_texts(column)
    if isinstance(column, CopiedText):
        return [_quoted_if_needed(_guarded(text), ',"') if text else "" for text in column]
    written = {text: quote(_guarded(str(text))) for text in set(column)}
    return [written[text] for text in column]


def _guarded(text: str) -> str:
    return "'" + text if RISKY.match(text) and not NUMBER.fullmatch(text) else text


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def _quoted_if_needed(text: str, marks: str = '"') -> str:
    return _quoted(text) if re.search(rf"[{marks}\t\r\n]", text) else text
