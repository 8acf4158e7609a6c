"""A column of cells to numbers: the values of `numerals.number`, without a call for each cell."""

import math
import re
import string
import unicodedata
from contextlib import suppress

import msgspec
import numpy as np
from numpy.typing import NDArray

from explorer.files.tables.cells import SPACE, WIDEST_GRID, Cells
from explorer.files.tables.numerals import SHAPES, number
from explorer.model.arrays import Floats, Mask

JSON_NUMBERS = msgspec.json.Decoder(list[float])
SWAPPED_MARKS = bytes.maketrans(b",.", b".,")
# A number may have an exponent, or the R of R$.
LETTERS = bytes(chr(byte) in string.ascii_letters and byte not in b"eErR" for byte in range(256))


def numbers(cells: Cells, mark: str) -> Floats:
    """`number` of every cell, each by the quickest reader that can read it."""
    values = np.full(len(cells), math.nan)
    lengths = cells.ends - cells.starts
    rows = np.flatnonzero((lengths > 0) & (lengths < WIDEST_GRID))
    if len(rows):
        values[rows] = found = _plain(cells.only(rows), mark)
        rows = rows[np.isnan(found)]
    if len(rows):
        rows = rows[~has_letters(cells.only(rows).grid(SPACE))]
        values[rows] = found = _by_shape(cells.only(rows), mark)
        rows = rows[np.isnan(found)]
    rows = np.concatenate([rows, np.flatnonzero(lengths >= WIDEST_GRID)])
    texts = cells.texts(rows)
    known = {text: number(text, mark) for text in set(texts)}
    values[rows] = [known[text] for text in texts]
    return values


def has_letters(grid: NDArray[np.uint8]) -> Mask:
    """Which cells are surely not numbers."""
    letters = np.frombuffer(grid.tobytes().translate(LETTERS), np.uint64)  # eight at a time
    return np.asarray(np.ascontiguousarray(letters.reshape(-1, grid.shape[1] // 8).T).any(axis=0))


def _plain(cells: Cells, mark: str) -> Floats:
    """Numbers as programs write them, and NaN for the cells that are not read."""
    grid = cells.grid(SPACE, margin=1)
    # Words such as NA stand aside as 0, so that they do not spoil the rest.
    words = (grid[:, -1] - ord("0") >= 10) & (grid[:, -1] != SPACE)
    grid[words] = list(b"0".rjust(grid.shape[1]))
    if mark == ",":
        grid = np.frombuffer(bytearray(grid).translate(SWAPPED_MARKS), np.uint8).reshape(grid.shape)
    try:
        values = _floats(grid)
    except ValueError:
        return np.full(len(cells), math.nan)
    values[words] = math.nan
    return values


def _floats(grid: NDArray[np.uint8]) -> Floats:
    """The rows are nearly a JSON array, which msgspec reads several times as fast as NumPy."""
    array = bytearray(grid)
    array[:: grid.shape[1]] = b"[" + b"," * (len(grid) - 1)
    with suppress(msgspec.DecodeError):
        if len(floats := JSON_NUMBERS.decode(array + b"]")) == len(grid):
            values = np.fromiter(floats, np.float64, len(grid))
            # To JSON, -0 is an integer and has no sign.
            zeros = np.flatnonzero(values == 0)
            values[zeros[(grid[zeros] == ord("-")).any(axis=1)]] = math.nan
            return values
    # JSON has no +1, .5 or 007. NumPy has those, but also 1_000 and inf, which are no numbers here.
    if grid.tobytes().translate(None, b"0123456789+-.eE "):
        raise ValueError("not plain numbers")
    with np.errstate(all="ignore"):
        return grid.view(f"S{grid.shape[1]}").ravel().astype(np.float64)


def _by_shape(cells: Cells, mark: str) -> Floats:
    """Amounts such as $1,234.50 or 45%, and NaN for the cells that are not read.

    Cells of one shape differ only in their digits. So if $1,111.10 is 111110 / 100, then
    $1,234.50 is 123450 / 100, and `number` need be asked only once for each shape.
    """
    grid = cells.grid(SPACE, margin=1)
    shapes = np.frombuffer(grid.tobytes().translate(SHAPES), f"V{grid.shape[1]}").tolist()
    divisors = {shape: _divisor(shape.decode(), mark) for shape in set(shapes)}
    integers = np.zeros(len(cells), np.int64)
    for digit in (grid - ord("0")).T:
        integers = np.where(digit < 10, 10 * integers + digit, integers)
    values: Floats = integers / np.array([divisors[shape] for shape in shapes])
    return values


def _divisor(shape: str, mark: str) -> float:
    """The ±10ᵏ that takes a shape's digits to its value, or NaN if no exact one does."""
    value, digits = number(shape, mark), re.sub("[^01]", "", shape)
    # An exponent, or a digit such as ², adds to the value in another way.
    simple = re.sub("[^0-9eE]", "", unicodedata.normalize("NFKC", shape)) == digits
    # A float holds 15 digits exactly, which leaves the division as the only rounding.
    if math.isnan(value) or value == 0 or not simple or len(digits) > 15:
        return math.nan
    return math.copysign(10 ** round(math.log10(int(digits) / abs(value))), value)
