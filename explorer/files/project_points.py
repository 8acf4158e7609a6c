"""Points as they stand in a project: rows of [number, coordinates…, class], and any count.

A point that is still where its table puts it leaves out its coordinates.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import chain

import msgspec
import numpy as np

from explorer.document.dataset import Dataset
from explorer.model.arrays import Floats, Integers
from explorer.model.limits import MAX_COUNT, MAX_POINTS, Refusal

# Points are converted a block at a time, because one long call would hold up the window.
_BLOCK_ROWS = 10_000
_BLOCK_BYTES = 100_000
_BETWEEN_ROWS = re.compile(rb"\]\s*,")


def require(condition: object, otherwise: str) -> None:
    if not condition:
        raise Refusal(f"it is damaged: {otherwise}.")


def encode_points(data: Dataset) -> Iterator[bytes]:
    table, roles = data.table, data.roles
    features = [table.columns[k].numbers for k in roles.features] if table and roles else []
    for first in range(0, len(data), _BLOCK_ROWS):
        block = slice(first, first + _BLOCK_ROWS)
        numbers, points, labels = data.numbers[block], data.points[block], data.labels[block]
        ends = [labels] if data.counts is None else [labels, data.counts[block]]
        rows = list(zip(*(column.tolist() for column in (numbers, *ends)), strict=True))
        # Bits are compared, since 0.0 == -0.0.
        places = _in_table(features, numbers, data.dimensions)
        moved = np.flatnonzero((places.view(np.int64) != points.view(np.int64)).any(axis=1))
        whole = (column[moved].tolist() for column in (numbers, *points.T, *ends))
        for k, row in zip(moved.tolist(), zip(*whole, strict=True), strict=True):
            rows[k] = row
        yield b",\n    " if first else b"\n    "
        yield msgspec.json.encode(rows)[1:-1].replace(b"],[", b"],\n    [")


def decode_points(
    saved: bytes, dimensions: int, features: Sequence[Floats], counted: bool
) -> tuple[Integers, Floats, Floats, Integers | None]:
    """Their numbers, coordinates, classes and counts. `features` are a table's chosen columns."""
    width = dimensions + 2 + counted
    if saved.count(b",") > width * MAX_POINTS:
        raise Refusal(f"it holds more than the limit of {MAX_POINTS:,} points.")
    blocks = [_decode_rows(piece, width, dimensions) for piece in _shorter_lists(saved)]
    rows = np.concatenate(blocks)
    whole = (rows[:, 0] % 1 == 0) & (abs(rows[:, 0]) < 2**52)
    require(whole.all() and (np.diff(rows[:, 0]) > 0).all(), "its points' numbers do not rise")
    numbers, points = rows[:, 0].astype(np.int64), rows[:, 1 : dimensions + 1].copy()
    np.copyto(points, _in_table(features, numbers, dimensions), where=np.isnan(points))
    require(not np.isnan(points).any(), "a point has no coordinates, and its table gives none")
    if not counted:
        return numbers, points, rows[:, -1], None
    counts = rows[:, -1]
    possible = (counts % 1 == 0) & (counts >= 1) & (counts <= MAX_COUNT)
    require(possible.all(), "a point's count is not a whole number from 1 up")
    return numbers, points, rows[:, -2], counts.astype(np.int64)


def _in_table(features: Sequence[Floats], numbers: Integers, dimensions: int) -> Floats:
    """Where the table puts the points with these numbers. NaN where it does not."""
    places = np.full((len(numbers), dimensions), np.nan)
    for axis, column in enumerate(features):
        inside = (numbers > 0) & (numbers <= len(column))
        places[inside, axis] = column[numbers[inside] - 1]
    return places


def _decode_rows(piece: bytes, width: int, dimensions: int) -> Floats:
    """(m, width), with NaN for the coordinates that were left out."""
    try:
        lists = msgspec.json.decode(piece, type=list[list[float]])
    except msgspec.ValidationError as error:
        raise Refusal("it is damaged: its points are not rows of numbers.") from error
    lengths = np.fromiter(map(len, lists), np.intp)
    require(
        np.isin(lengths, (width - dimensions, width)).all(), f"a point does not have {width} values"
    )
    given = np.ones((len(lists), width), np.bool_)
    given[lengths < width, 1 : dimensions + 1] = False
    rows = np.full(given.shape, np.nan)
    rows[given] = np.fromiter(chain.from_iterable(lists), np.float64)
    return rows


def _shorter_lists(rows: bytes) -> Iterator[bytes]:
    """Cut a JSON list between its rows, and give each piece the brackets that it then lacks."""
    opening, start = b"", 0
    while gap := _BETWEEN_ROWS.search(rows, start + _BLOCK_BYTES):
        yield opening + rows[start : gap.start()] + b"]]"
        opening, start = b"[", gap.end()
    yield opening + rows[start:]
