"""What a point's row holds besides its predictors and its class."""

import math

import numpy as np

from explorer.document.dataset import Dataset
from explorer.document.table import Column, spelled
from explorer.model.arrays import Integers, Mask
from explorer.model.notation import date_text


def other_columns(data: Dataset) -> list[Column]:
    if data.table is None or data.roles is None:
        return []
    used = {*data.roles.features, data.roles.label}
    return [column for k, column in enumerate(data.table.columns) if k not in used]


def cell_texts(data: Dataset, column: Column, rows: Integers) -> list[str]:
    """For the points in those rows of the data set. An added point has none."""
    in_table, places = _table_places(data, rows)
    written = date_text if column.kind == "date" else spelled
    return [
        "" if not known else cell if isinstance(cell, str) else written(cell)
        for known, cell in zip(in_table.tolist(), column.cells(places), strict=True)
    ]


def cell_order(data: Dataset, column: Column) -> Integers:
    """The points' rows, sorted by that column: its numbers first, then its texts."""
    in_table, places = _table_places(data, np.arange(len(data)))
    ranks = np.argsort(sorted(range(len(column.texts)), key=column.texts.__getitem__))
    numbers = np.nan_to_num(column.numbers[places], nan=math.inf)
    return np.lexsort((ranks[column.codes[places]], numbers, ~in_table))


def _table_places(data: Dataset, rows: Integers) -> tuple[Mask, Integers]:
    in_table = rows < len(data) - data.added
    return in_table, np.where(in_table, data.row_numbers[rows] - 1, 0)
