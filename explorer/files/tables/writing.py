"""Tables that a spreadsheet opens safely, and CSV that this program reads back exactly."""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from explorer.document.dataset import Dataset
from explorer.model.arrays import Mask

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
    return csv_in_blocks(header, _blocks(columns))


def csv_in_blocks(header: Sequence[str], blocks: Iterable[Sequence[Column]]) -> bytes:
    """UTF-8, with the byte-order mark that Excel needs to show accents.

    Each block holds the columns of some rows.
    """
    parts = ["\ufeff", *_lines(header, blocks, ",", _quoted)]
    return b"".join(part.encode(errors="replace") for part in parts)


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
    written = {text: quote(_guarded(str(text))) for text in set(column)}
    return [written[text] for text in column]


def _guarded(text: str) -> str:
    return "'" + text if RISKY.match(text) and not NUMBER.fullmatch(text) else text


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def _quoted_if_needed(text: str) -> str:
    return _quoted(text) if re.search(r'["\t\r\n]', text) else text
