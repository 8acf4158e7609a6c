"""A chosen column to a predictor and its values."""

import numpy as np

from explorer.document.table import Column, Table, spelled
from explorer.files.tables.writing import MARKED
from explorer.files.wording import quoted
from explorer.model.arrays import Floats, Mask
from explorer.model.limits import Refusal


def is_category(column: Column) -> bool:
    """Whether it can only be a category. Measurements with many a "<0.1" are still numbers."""
    if column.levels or column.kind != "text" or column.doubt:
        return bool(column.levels)
    worded = np.isnan(column.stored_numbers)
    words = int(np.count_nonzero(np.bincount(column.stored_codes[worded])[1:]))
    return len(np.unique(column.stored_numbers[~worded])) <= words > 0


def plain_name(table: Table, column: Column) -> str:
    """Its name, without the mark that this program's own CSV may have put on it."""
    if not table.verbatim:
        return column.name
    marked = MARKED.fullmatch(column.title) if column is not table.columns[-1] else None
    return marked["name"] if marked else column.title


def logarithm(table: Table, column: Column, numbers: Floats, usable: Mask) -> Floats:
    """The natural logarithm of the numbers in the usable rows."""
    if (wrong := usable & (numbers <= 0)).any():
        value = spelled(float(numbers[wrong.argmax()]))
        raise Refusal(
            f"Column {quoted(column.name)} has no logarithm on line {table.lines[wrong.argmax()]}, "
            f"where it is {value}. Use it as it is, or skip such rows (--missing={value})."
        )
    return np.log(numbers[usable])
