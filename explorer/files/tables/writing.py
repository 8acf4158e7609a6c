"""CSV that a spreadsheet opens safely and that this program reads back exactly."""

import math
import re
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from explorer.document.dataset import Dataset

Column = NDArray[Any] | Sequence[str]

ROWS_AT_ONCE = 10_000
# A spreadsheet takes these for the start of a formula. The apostrophe guards against that,
# and keeps a header of nothing but spaces, quotes and commas from reading as an empty row.
RISKY = re.compile(r"\s*[=+\-@]|['\t\r\n]|[\s\",]*\Z")
NUMBER = re.compile(r"[+-]?\d+(?:\.\d+)?(?:[eE][+-]?\d+)?", re.ASCII)

_TEXT = r'"(?:[^"]|"")*+"'
_FLOAT = r"-?\d+(?:\.\d+(?:e[+-]\d+)?|e[+-]\d+)"
_HEADER = rf"\ufeff{_TEXT}(?:,{_TEXT}){{1,2}}"
_ROW = rf"(?:{_FLOAT},){{1,2}}{_TEXT}"
OWN_OPENING = re.compile(rf"{_HEADER}(?P<end>\r?\n)(?:{_ROW}(?P=end)|\Z)")
"""How `points_csv` begins: a byte-order mark, and quotes round the text but not the numbers."""


def points_csv(dataset: Dataset) -> bytes:
    names = np.array(dataset.class_names, dtype=object)
    return csv_bytes(
        [*dataset.axis_names, dataset.label_name], [*dataset.points.T, names[dataset.labels]]
    )


def csv_bytes(header: Sequence[str], columns: Sequence[Column]) -> bytes:
    starts = range(0, max(map(len, columns), default=0), ROWS_AT_ONCE)
    blocks = ([column[start : start + ROWS_AT_ONCE] for column in columns] for start in starts)
    return csv_in_blocks(header, blocks)


def csv_in_blocks(header: Sequence[str], blocks: Iterable[Sequence[Column]]) -> bytes:
    """UTF-8, with the byte-order mark that Excel needs to show accents. NaN is an empty cell.

    Each block holds the columns of some rows.
    """
    parts = ["\ufeff" + ",".join(map(_text_cell, header)) + "\n"]
    for columns in blocks:
        rows = zip(*map(_cells, columns), strict=True)
        parts.append("\n".join(map(",".join, rows)) + "\n")
    return b"".join(part.encode(errors="replace") for part in parts)


def unguarded(text: str) -> str:
    """The name that a cell written by `csv_bytes` stands for."""
    return text.removeprefix("'")


def _cells(column: Column) -> list[str]:
    if isinstance(column, np.ndarray) and column.dtype.kind in "biuf":
        return ["" if math.isnan(value) else repr(value) for value in column.tolist()]
    written = {text: _text_cell(str(text)) for text in set(column)}
    return [written[text] for text in column]


def _text_cell(text: str) -> str:
    guard = "'" if RISKY.match(text) and not NUMBER.fullmatch(text) else ""
    return '"' + guard + text.replace('"', '""') + '"'
