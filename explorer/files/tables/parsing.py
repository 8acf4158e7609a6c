"""A column of cells to numbers: the values of `numerals.number`, without a call for each cell."""

import math
import re
import unicodedata

import msgspec
import numpy as np

from explorer.files.tables.cells import SPACE, WIDEST_GRID, Cells
from explorer.files.tables.decimals import decimals
from explorer.files.tables.numerals import SHAPES, number
from explorer.model.arrays import Floats

FEW_CELLS = 20
JSON_NUMBERS = msgspec.json.Decoder(list[float])
# A point among decimal commas becomes a letter, so that JSON refuses it.
FROM_DECIMAL_COMMAS = bytes.maketrans(b",.", b".x")


def numbers(cells: Cells, mark: str) -> Floats:
    """`number` of every cell, each by the quickest reader that can read it."""
    values, done = decimals(cells, mark)
    if done.all():
        return values
    empty = cells.starts == cells.ends
    values[empty] = math.nan
    done |= empty
    fits_a_grid = cells.ends - cells.starts < WIDEST_GRID
    for reader in (_as_json, _by_shape):
        rows = np.flatnonzero(~done & fits_a_grid)
        if len(rows) > FEW_CELLS:
            values[rows] = reader(cells.only(rows), mark)
            done[rows] = ~np.isnan(values[rows])
    rest = np.flatnonzero(~done)
    texts = cells.texts(rest)
    known = {text: number(text, mark) for text in set(texts)}
    values[rest] = [known[text] for text in texts]
    return values


def _as_json(cells: Cells, mark: str) -> Floats:
    """Numbers with exponents, spaces or many digits, and NaN for the cells that are not read.

    Such a column is nearly a JSON array, which msgspec reads with correct rounding several times
    as fast as `float` does.
    """
    grid = cells.grid(SPACE, margin=1)
    last = grid[:, -1]
    # Words such as NA become 0, so that they do not spoil the array.
    odd = (last - ord("0") >= 10) & (last != SPACE)
    grid[odd] = SPACE
    grid[odd, -1] = ord("0")
    if mark == ",":
        grid = np.frombuffer(FROM_DECIMAL_COMMAS, np.uint8).take(grid)
    grid[:, 0] = ord(",")
    try:
        floats = JSON_NUMBERS.decode(b"[" + grid.tobytes()[1:] + b"]")
    except msgspec.DecodeError:
        floats = []
    if len(floats) != len(cells):
        return np.full(len(cells), math.nan)
    values = np.fromiter(floats, np.float64)
    # That takes out the odd cells, and also -0, which to JSON is an integer and has no sign.
    values[values == 0] = math.nan
    return values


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
